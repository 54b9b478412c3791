"""`Models` that need no download. A photo shows what `making.save(..., shows=...)` put into its EXIF block."""

import zlib
from collections import Counter

import numpy as np
from PIL import Image
from PIL.ExifTags import Base

from album_caption.errors import UnreadableError
from album_caption.models.embeddings import GRID, Embedding
from album_caption.models.requests import Sentence
from album_caption.photos.media import read_photo_frames
from album_caption.vectors import unit
from tests.making import ANY_TEXT, WEIGHTS


class FakeModels:
    def __init__(self):
        self.computed = Counter()
        """How many items each method was given."""
        self.faces = {}
        """The faces to find, by the file's name."""

    def embed_photos(self, photos):
        def embed(photo, shows):
            outline = np.random.default_rng(_seed(photo.fingerprint)).uniform(0.3, 0.7, 64)
            return Embedding(_photo_vector(photo, shows), 50.0, outline.astype("<f2"))

        return self._each("embed_photos", photos, embed)

    def embed_regions(self, photos):
        return self._each("embed_regions", photos, lambda *seen: np.tile(_photo_vector(*seen), (1 + GRID**2, 1)))

    def embed_texts(self, texts):
        self.computed["embed_texts"] += len(texts)
        return (_text_vector(text).astype("<f2") for text in texts)

    embed_queries = embed_texts

    def caption(self, jobs, settings):
        def caption(photo, shows):
            return Sentence(f"{shows.capitalize()} on a sunny day.", -1.0)

        return self._each("caption", [job.photo for job in jobs], caption)

    def find_faces(self, photos, search):
        return self._each("find_faces", photos, lambda photo, _: self.faces.get(photo.path.name, ()))

    def detect_objects(self, photos):
        return self._each("detect_objects", photos, lambda _, shows: np.eye(91, dtype="<f2")[_seed(shows) % 91])

    def training_device(self):
        return "cpu"

    def parallelism(self):
        return 1

    def _each(self, method, photos, result):
        self.computed[method] += len(photos)
        for photo in photos:
            try:
                read_photo_frames(photo, 8)
            except UnreadableError as error:
                yield error
            else:
                yield result(photo, _shows(photo))


def _shows(photo):
    try:
        with Image.open(photo.path) as image:
            return image.getexif().get(Base.Software, "a lake")
    except OSError:  # A video or a RAW file.
        return "a lake"


def _photo_vector(photo, shows):
    own = _text_vector(f"a photo of {shows}") - ANY_TEXT
    return unit(WEIGHTS.centre + 0.7 * own + 0.45 * _random(photo.fingerprint)).astype("<f2")


def _text_vector(text):
    """The real embedding where the default weights have it."""
    for prompt in (text, f"a photo of {text}"):
        if prompt in WEIGHTS.vectors:
            return WEIGHTS.vectors[prompt]
    return unit(ANY_TEXT + 0.5 * _random(text.removeprefix("a photo of ")))


def _random(text):
    return unit(np.random.default_rng(_seed(text)).normal(size=len(ANY_TEXT)))


def _seed(text):
    return zlib.crc32(text.encode())
