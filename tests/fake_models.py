"""`Models` that need no download. A photo shows what `making.save(..., shows=...)` put into its EXIF block.

That is a prompt of the class weights, such as "a wedding", or `subjects(...)` for tags of the subject lists or
the name of a landmark.
"""

import zlib
from collections import Counter
from functools import cache

import numpy as np
from PIL import Image
from PIL.ExifTags import Base

from album_caption.errors import UnreadableError
from album_caption.models.embeddings import GRID, Embedding
from album_caption.models.requests import Sentence
from album_caption.photos.media import read_photo_frames
from album_caption.places import landmarks
from album_caption.places.landmark_list import load_landmarks
from album_caption.subjects.detection import EMBEDDINGS, load_detector
from album_caption.subjects.qualities import PROBES
from album_caption.subjects.vocabulary import load_vocabulary
from album_caption.vectors import unit
from tests.making import ANY_TEXT, WEIGHTS

SUBJECTS = "subjects: "
SIDEWAYS = "on its side"
"""Among a photo's subjects, this lays it on its side."""


def subjects(*tags):
    return SUBJECTS + ", ".join(tags)


class FakeModels:
    def __init__(self):
        self.computed = Counter()
        """How many items each method was given."""
        self.faces = {}
        """The faces to find, by the file's name."""
        self.says = None
        """A function from a caption job to its sentence, in place of the true one."""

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
            if shows.startswith(SUBJECTS):
                first = load_vocabulary().get(_tags(shows)[0])
                shows = (first.one or first.phrase) if first else "a large building"
            return Sentence(f"{shows.capitalize()} on a fine day.", -1.0)

        if self.says:
            return (Sentence(self.says(job), -1.0) for job in jobs)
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


def _tags(shows):
    return shows.removeprefix(SUBJECTS).split(", ")


def _subjects_vector(photo, tags):
    detector = load_detector()
    if tags[0] not in detector.columns:
        texts, unused = _landmark_vectors()
        return unit(texts[tags[0]] + 1.5 * unit(_random(photo.fingerprint)[: len(unused)] @ unused))
    own = sum(detector.meanings[detector.columns[tag]] for tag in tags if tag != SIDEWAYS)
    turned = 0.3 * _direction(PROBES, "sideways") * (SIDEWAYS in tags)
    return unit(0.8 * _direction(EMBEDDINGS, "mean_photo") + 0.25 * own + turned + 0.4 * _random(photo.fingerprint))


@cache
def _landmark_vectors():
    """By name; and the directions that they use least, in which views can differ and still show the same."""
    with np.load(landmarks.EMBEDDINGS) as stored:
        texts = unit(stored["vectors"].astype(np.float32))
    by_name = {landmark.name: text for landmark, text in zip(load_landmarks(), texts, strict=False)}
    return by_name, np.linalg.eigh(texts.T @ texts).eigenvectors.T[:50]


@cache
def _direction(file, name):
    with np.load(file) as arrays:
        return unit(arrays[name].astype(np.float32))


def _photo_vector(photo, shows):
    if shows.startswith(SUBJECTS):
        return _subjects_vector(photo, _tags(shows)).astype("<f2")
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
