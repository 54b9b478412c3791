"""Stand-ins for the pretrained models: a photo shows what its file's name says, as in dog_3.jpg."""

import json
import zlib
from types import SimpleNamespace

import numpy as np
import torch

from album_caption import Session
from album_caption.models.embeddings import Embedding
from album_caption.models.requests import Sentence
from album_caption.progress import Progress
from tests.making import ANY_TEXT, WEIGHTS, save


class Notes(Progress):
    def __init__(self):
        self.notes = []

    def note(self, message):
        self.notes.append(message)


class Imagined(Session):
    """A session that is its own models."""

    loader = SimpleNamespace(hardware=SimpleNamespace(device=torch.device("cpu")))

    def __init__(self):
        super().__init__(Notes())
        self.looked_at = set()

    def models(self, options):
        return self

    def look(self, photos):
        self.looked_at.update(photos)
        return {photo: _look(photo) for photo in photos}, []

    def regions(self, photos):
        return {photo: np.tile(seen.vector, (10, 1)) for photo, seen in self.look(photos)[0].items()}, []

    def write(self, jobs, rough):
        return ([Sentence(_shown(photo), -1.0)] for photo, _ in jobs)

    def embed_texts(self, texts):
        return np.array([_meaning(text.lower().removeprefix("a photo of ")) for text in texts], dtype=np.float32)


def _shown(photo):
    return photo.path.name.partition("_")[0]


def _look(photo):
    return Embedding(
        WEIGHTS.centre + _meaning(_shown(photo)) - ANY_TEXT + _noise(photo.path.name) / 2, 50.0, np.zeros(64)
    )


def _noise(text):
    return np.random.default_rng(zlib.crc32(text.encode())).normal(size=len(ANY_TEXT)) / 60


def _meaning(text):
    return WEIGHTS.vectors.get(f"a photo of {text}", ANY_TEXT + sum(map(_noise, text.split())))


def posts_file(path, posts):
    """`posts` are (file, tags) or (file, tags, text). The photos are made too."""
    for post in posts:
        save(path.parent / post[0])
    path.write_text("\n".join(json.dumps(dict(zip(("file", "tags", "text"), post, strict=False))) for post in posts))
    return path
