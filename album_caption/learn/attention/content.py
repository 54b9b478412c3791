"""Posts and albums as the networks see them: rows of region vectors and rows of word vectors."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence

from album_caption.captions.generation import plain_captions
from album_caption.classes.weights import load_weights
from album_caption.language.english.lexicon import FUNCTION_WORDS
from album_caption.models.protocol import Models, by_photo, text_vectors
from album_caption.models.specs import ENCODER
from album_caption.photo import Photo

T = TypeVar("T")

MAX_WORDS = 15


@dataclass(frozen=True, slots=True)
class Rows:
    """Several vectors for each item: first that of the whole, then those of its parts."""

    table: Tensor
    index: Tensor
    """(items, rows) of positions in `table`, which holds a word once however often it is used. -1 pads."""

    @classmethod
    def of(cls, table: np.ndarray, positions: Sequence[Sequence[int]]) -> "Rows":
        index = pad_sequence([torch.tensor(row) for row in positions], batch_first=True, padding_value=-1)
        return cls(torch.tensor(table, dtype=torch.float16), index)

    @property
    def whole(self) -> Tensor:
        return self.table[self.index[:, 0]].float()

    @property
    def parts(self) -> tuple[Tensor, Tensor]:
        """The vectors, and which of them are there. The whole is one too, so that no item has none."""
        vectors = self.table.index_select(0, self.index.flatten().clamp(min=0))
        return vectors.unflatten(0, self.index.shape).float(), self.index >= 0

    def __getitem__(self, items: Tensor | slice) -> "Rows":
        return Rows(self.table, self.index[items])

    def map(self, change: Callable[[Tensor], Tensor]) -> "Rows":
        return Rows(torch.cat([change(part.float()).half() for part in self.table.split(4096)]), self.index)


@dataclass(frozen=True, slots=True)
class Content:
    image: Rows
    text: Rows

    def __len__(self) -> int:
        return len(self.image.index)

    def __getitem__(self, items: Tensor | slice) -> "Content":
        return Content(self.image[items], self.text[items])

    def to(self, device: str | torch.device) -> "Content":
        return Content(*(Rows(rows.table.to(device), rows.index.to(device)) for rows in (self.image, self.text)))


def words_of(text: str) -> list[str]:
    words = dict.fromkeys(re.findall(r"[^\W_]{2,}", text.lower()))
    return [word for word in words if word not in FUNCTION_WORDS][:MAX_WORDS]


def content_of(regions: Sequence[np.ndarray], texts: Sequence[str], models: Models, centres: Tensor | None) -> Content:
    """Each word is embedded by itself, which puts it in the space of the regions and lets the cache share it.

    With no `texts` at all, for a network that reads none, the text is a mere placeholder.
    """
    image_centre, text_centre = usual_centres() if centres is None else centres.cpu()
    ends = np.cumsum([len(rows) for rows in regions]).tolist()
    image = Rows.of(np.concatenate(regions), [range(a, b) for a, b in zip([0, *ends], ends, strict=False)])
    known: dict[str, int] = {}
    positions = [[known.setdefault(part, len(known)) for part in (text, *words_of(text))] for text in texts]
    text = (
        Rows.of(text_vectors(list(known), models), positions)
        if texts
        else Rows(image.table[:1], image.index[:, :1] * 0)
    )
    return Content(
        image.map(lambda table: normalize(table - image_centre, dim=-1)),
        text.map(lambda table: normalize(table - text_centre, dim=-1)),
    )


@cache
def usual_centres() -> Tensor:
    """What all photos have in common, and all texts. Without it, unrelated ones have a cosine near 0.

    A network keeps a copy of its own, as the default weights may change with a release.
    """
    weights = load_weights(None, str(ENCODER))
    return torch.tensor(np.array([weights.centre, np.mean(list(weights.vectors.values()), 0)]))


def texts_or_drafts(items: Sequence[tuple[Photo, str]], models: Models) -> list[str]:
    """Each text, or where it is empty the photo's draft caption."""
    bare = [photo for photo, text in items if not text]
    drafts, _ = by_photo(bare, plain_captions(bare, models, is_rough=True))
    return [text or drafts.get(photo, "") for photo, text in items]


def spread(items: Sequence[T], count: int) -> list[T]:
    """At most `count` of the items, evenly spaced."""
    count = min(count, len(items))
    return [items[(2 * step + 1) * len(items) // (2 * count)] for step in range(count)]
