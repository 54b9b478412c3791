"""Photos and fake models for the tests of learning. A photo shows what its file's name says, as in dog_3.jpg."""

import json
import zlib

import numpy as np
from PIL import Image

from album_caption import Session
from album_caption.progress import NoteKeeper, Progress
from tests.fake_models import FakeModels
from tests.making import ANY_TEXT, WEIGHTS, save


class WordModels(FakeModels):
    """A text's embedding is the sum of its words', so that texts with a word in common are alike."""

    def embed_texts(self, texts):
        for text in texts:
            text = text.lower().removeprefix("a photo of ")
            unknown = ANY_TEXT + sum(_dice(word).normal(size=len(ANY_TEXT)) / 60 for word in text.split())
            yield WEIGHTS.vectors.get(f"a photo of {text}", unknown).astype("<f2")


def fake_session():
    return Session(NoteKeeper(Progress()), WordModels())


def shoot(path):
    """The pixels depend on the name alone, so that what is learned is the same in any folder."""
    pixels = _dice(path.name).integers(0, 255, (24, 32, 3), dtype=np.uint8)
    return save(path, Image.fromarray(pixels), shows=path.name.partition("_")[0])


def posts_file(path, posts):
    """`posts` are (file, tags) or (file, tags, text). The photos are made too."""
    for post in posts:
        shoot(path.parent / post[0])
    path.write_text("\n".join(json.dumps(dict(zip(("file", "tags", "text"), post, strict=False))) for post in posts))
    return path


def _dice(text):
    return np.random.default_rng(zlib.crc32(text.encode()))
