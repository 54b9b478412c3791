"""A call of the models as a record, for the wrappers that send it to another thread or machine."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from album_caption.errors import UnreadableError
from album_caption.models.embeddings import Embedding
from album_caption.models.faces import Face, Search
from album_caption.models.protocol import Models
from album_caption.models.requests import CaptionJob, DecodeSettings, Sentence
from album_caption.photo import Photo


@dataclass(frozen=True, slots=True)
class Call:
    """A method of `Models` with all its arguments but the items. Equal calls can share a batch."""

    method: str
    arguments: tuple[object, ...] = ()

    def run(self, models: Models, items: Sequence[Any]) -> Iterator[Any]:
        results: Iterator[Any] = getattr(models, self.method)(items, *self.arguments)
        return results


class ForwardingModels(ABC):
    """`Models` that pass the work of every method to `forward`."""

    @abstractmethod
    def forward(self, call: Call, items: Sequence[Any]) -> Iterator[Any]: ...

    def embed_photos(self, photos: Sequence[Photo]) -> Iterator[Embedding | UnreadableError]:
        return self.forward(Call("embed_photos"), photos)

    def embed_regions(self, photos: Sequence[Photo]) -> Iterator[np.ndarray | UnreadableError]:
        return self.forward(Call("embed_regions"), photos)

    def embed_texts(self, texts: Sequence[str]) -> Iterator[np.ndarray]:
        return self.forward(Call("embed_texts"), texts)

    def embed_queries(self, texts: Sequence[str]) -> Iterator[np.ndarray]:
        return self.forward(Call("embed_queries"), texts)

    def caption(self, jobs: Sequence[CaptionJob], settings: DecodeSettings) -> Iterator[Sentence | UnreadableError]:
        return self.forward(Call("caption", (settings,)), jobs)

    def find_faces(self, photos: Sequence[Photo], search: Search) -> Iterator[tuple[Face, ...] | UnreadableError]:
        return self.forward(Call("find_faces", (search,)), photos)

    def detect_objects(self, photos: Sequence[Photo]) -> Iterator[np.ndarray | UnreadableError]:
        return self.forward(Call("detect_objects"), photos)
