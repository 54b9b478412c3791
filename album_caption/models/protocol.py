"""What the rest of the program may ask of the models."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol, TypeVar

import numpy as np

from album_caption.errors import UnreadableError
from album_caption.models.embeddings import Embedding
from album_caption.models.faces import Face, Search
from album_caption.models.requests import CaptionJob, DecodeSettings, Sentence
from album_caption.photo import Photo, Skipped

R = TypeVar("R")


class Models(Protocol):
    """Each method yields one result for each item, in order. A photo that cannot be decoded gives its error.

    `LocalModels` and `ClusterModels` compute the results. `CachedModels` and `SharedModels` wrap any `Models`.
    """

    def embed_photos(self, photos: Sequence[Photo]) -> Iterator[Embedding | UnreadableError]: ...

    def embed_regions(self, photos: Sequence[Photo]) -> Iterator[np.ndarray | UnreadableError]:
        """Rows of unit vectors: one for the whole photo, then one for each cell of a grid."""

    def embed_texts(self, texts: Sequence[str]) -> Iterator[np.ndarray]:
        """Unit vectors in the space of the photos' embeddings."""

    def embed_queries(self, texts: Sequence[str]) -> Iterator[np.ndarray]:
        """As `embed_texts`, but quicker for one or two texts and slower for many."""

    def caption(self, jobs: Sequence[CaptionJob], settings: DecodeSettings) -> Iterator[Sentence | UnreadableError]: ...

    def find_faces(self, photos: Sequence[Photo], search: Search) -> Iterator[tuple[Face, ...] | UnreadableError]: ...

    def detect_objects(self, photos: Sequence[Photo]) -> Iterator[np.ndarray | UnreadableError]:
        """How much of the photo each of COCO's classes of object covers."""

    def training_device(self) -> str:
        """The torch device on which to train and run the user's own small networks."""

    def parallelism(self) -> int:
        """How many CPU-sized batches the hardware that is in use so far can take at once."""


def by_photo(photos: Sequence[Photo], results: Iterable[R | UnreadableError]) -> tuple[dict[Photo, R], list[Skipped]]:
    """Sort a method's results into those of the readable photos, and the other photos."""
    readable, skipped = {}, []
    for photo, result in zip(photos, results, strict=True):
        if isinstance(result, UnreadableError):
            skipped.append(Skipped(photo.file, str(result)))
        else:
            readable[photo] = result
    return readable, skipped


def text_vectors(texts: Sequence[str], models: Models) -> np.ndarray:
    """The texts' embeddings as the rows of one matrix."""
    return np.array(list(models.embed_texts(texts)), dtype=np.float32)
