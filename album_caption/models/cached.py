"""Models whose results are kept, so that each is computed once however its photo is moved or copied."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from album_caption.cache import Cache, Kind, digest, record_kind
from album_caption.errors import AlbumCaptionError, UnreadableError
from album_caption.models.embeddings import GRID, Embedding
from album_caption.models.faces import Face, Search
from album_caption.models.protocol import Models
from album_caption.models.requests import CaptionJob, DecodeSettings, Sentence
from album_caption.models.specs import DETECTOR, ENCODER, captioner_identity
from album_caption.options import MachineOptions
from album_caption.photo import Photo
from album_caption.photos.kinds import PIXELS_VERSION

R = TypeVar("R")

NOT_A_NUMBER = "the model gave a result that is not a number; try --precise or --device cpu"


def _array_kind(name: str, version: int, *shape: int) -> Kind[np.ndarray]:
    return Kind(name, version, np.ndarray.tobytes, lambda data: np.frombuffer(data, "<f2").reshape(shape))


EMBEDDING = Kind("embedding", 1, Embedding.to_bytes, Embedding.from_bytes)
REGIONS = _array_kind("regions", 1, 1 + GRID**2, -1)
TEXT = _array_kind("text", 1, -1)
OBJECTS = _array_kind("objects", 1, -1)
CAPTION = record_kind("caption", 1, Sentence)
FACES = record_kind("faces", 1, tuple[Face, ...])
ENCODED_FACES = record_kind("encodings", 1, tuple[Face, ...])
"""Faces with the encodings that recognise them."""


class CachedModels:
    def __init__(self, models: Models, machine: MachineOptions, cache: Cache) -> None:
        self._models, self._cache, self._machine = models, cache, machine
        self._encoder = (str(ENCODER), machine.speed == "precise")

    def embed_photos(self, photos: Sequence[Photo]) -> Iterator[Embedding | UnreadableError]:
        return self._of_photos(EMBEDDING, self._encoder, photos, self._models.embed_photos)

    def embed_regions(self, photos: Sequence[Photo]) -> Iterator[np.ndarray | UnreadableError]:
        return self._of_photos(REGIONS, self._encoder, photos, self._models.embed_regions)

    def embed_texts(self, texts: Sequence[str]) -> Iterator[np.ndarray]:
        return self._of_texts(texts, self._models.embed_texts)

    def embed_queries(self, texts: Sequence[str]) -> Iterator[np.ndarray]:
        return self._of_texts(texts, self._models.embed_queries)

    def caption(self, jobs: Sequence[CaptionJob], settings: DecodeSettings) -> Iterator[Sentence | UnreadableError]:
        setup = digest(captioner_identity(self._machine.model), self._machine.speed, settings, PIXELS_VERSION)
        return self._cache.get_or_compute(
            CAPTION,
            jobs,
            key_of=lambda job: (setup, job.photo.fingerprint, job.request),
            compute=lambda new: map(_checked, self._models.caption(new, settings)),
        )

    def find_faces(self, photos: Sequence[Photo], search: Search) -> Iterator[tuple[Face, ...] | UnreadableError]:
        kind = ENCODED_FACES if search.encodes else FACES
        return self._of_photos(kind, search, photos, lambda new: self._models.find_faces(new, search))

    def detect_objects(self, photos: Sequence[Photo]) -> Iterator[np.ndarray | UnreadableError]:
        return self._of_photos(OBJECTS, str(DETECTOR), photos, self._models.detect_objects)

    def training_device(self) -> str:
        return self._models.training_device()

    def parallelism(self) -> int:
        return self._models.parallelism()

    def _of_photos(
        self,
        kind: Kind[R],
        setup: object,
        photos: Sequence[Photo],
        compute: Callable[[list[Photo]], Iterable[R | UnreadableError]],
    ) -> Iterator[R | UnreadableError]:
        """Each photo's result. `setup` is whatever it depends on besides the pixels."""
        return self._cache.get_or_compute(
            kind,
            photos,
            key_of=lambda photo: (setup, PIXELS_VERSION, photo.fingerprint),
            compute=lambda new: map(_checked, compute(new)),
        )

    def _of_texts(
        self, texts: Sequence[str], compute: Callable[[list[str]], Iterable[np.ndarray]]
    ) -> Iterator[np.ndarray]:
        for vector in self._cache.get_or_compute(
            TEXT, texts, key_of=lambda text: (str(ENCODER), text), compute=lambda new: map(_checked, compute(new))
        ):
            if isinstance(vector, UnreadableError):
                raise AlbumCaptionError(str(vector))
            yield vector


def _checked(result: R | UnreadableError) -> R | UnreadableError:
    """The result, or a failure in its place if it holds NaN or infinity, as after an overflow in half precision."""
    match result:
        case Embedding(vector=numbers) | (np.ndarray() as numbers):
            is_finite = bool(np.isfinite(numbers).all())
        case Sentence(likelihood=likelihood):
            is_finite = math.isfinite(likelihood)
        case _:
            is_finite = True
    return result if is_finite else UnreadableError(NOT_A_NUMBER)
