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
"""The most words of a text that attention looks at."""
ROWS_AT_ONCE = 4096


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
        """The vectors, and the mask of those that are not padding. The whole is one too, so each item has one."""
        vectors = self.table.index_select(0, self.index.flatten().clamp(min=0))
        return vectors.unflatten(0, self.index.shape).float(), self.index >= 0

    def __getitem__(self, items: Tensor | slice) -> "Rows":
        return Rows(self.table, self.index[items])

    def map(self, change: Callable[[Tensor], Tensor]) -> "Rows":
        """Apply a function to every vector."""
        batches = [change(batch.float()).half() for batch in self.table.split(ROWS_AT_ONCE)]
        return Rows(torch.cat(batches), self.index)

    def to(self, device: str | torch.device) -> "Rows":
        return Rows(self.table.to(device), self.index.to(device))


@dataclass(frozen=True, slots=True)
class Content:
    """The images and the texts of some posts or albums."""

    image: Rows
    text: Rows

    def __len__(self) -> int:
        return len(self.image.index)

    def __getitem__(self, items: Tensor | slice) -> "Content":
        return Content(self.image[items], self.text[items])

    def to(self, device: str | torch.device) -> "Content":
        return Content(self.image.to(device), self.text.to(device))


def words_of(text: str) -> list[str]:
    """List a text's distinct content words."""
    words = dict.fromkeys(re.findall(r"[^\W_]{2,}", text.lower()))
    return [word for word in words if word not in FUNCTION_WORDS][:MAX_WORDS]


def content_of(regions: Sequence[np.ndarray], texts: Sequence[str], models: Models, centres: Tensor | None) -> Content:
    """Gather the items' regions, embed their texts, and centre both.

    With no `texts` at all, for a network that reads none, the text is a mere placeholder.
    """
    if centres is None:
        centres = usual_centres()
    image_centre, text_centre = centres.cpu()
    image = _region_rows(regions)
    text = Rows(image.table[:1], torch.zeros_like(image.index[:, :1]))
    if texts:
        text = _word_rows(texts, models)
    return Content(
        image.map(lambda table: normalize(table - image_centre, dim=-1)),
        text.map(lambda table: normalize(table - text_centre, dim=-1)),
    )


def _region_rows(regions: Sequence[np.ndarray]) -> Rows:
    positions = []
    start = 0
    for rows in regions:
        positions.append(range(start, start + len(rows)))
        start += len(rows)
    return Rows.of(np.concatenate(regions), positions)


def _word_rows(texts: Sequence[str], models: Models) -> Rows:
    """Embed each text, and each word by itself. That puts words in the regions' space and lets the cache share them."""
    vocabulary: dict[str, int] = {}
    positions = []
    for text in texts:
        parts = [text, *words_of(text)]
        positions.append([vocabulary.setdefault(part, len(vocabulary)) for part in parts])
    return Rows.of(text_vectors(list(vocabulary), models), positions)


@cache
def usual_centres() -> Tensor:
    """Return the mean photo and the mean text. With them taken off, unrelated vectors have a cosine near 0.

    A network keeps a copy of its own, as the default weights may change with a release.
    """
    weights = load_weights(None, str(ENCODER))
    mean_text = np.mean(list(weights.vectors.values()), 0)
    return torch.tensor(np.array([weights.centre, mean_text]))


def texts_or_drafts(items: Sequence[tuple[Photo, str]], models: Models) -> list[str]:
    """Return each text, or where it is empty the photo's draft caption."""
    textless = [photo for photo, text in items if not text]
    drafts, _ = by_photo(textless, plain_captions(textless, models, is_rough=True))
    return [text or drafts.get(photo, "") for photo, text in items]


def sample_evenly(items: Sequence[T], count: int) -> list[T]:
    """Sample at most `count` of the items, evenly spaced."""
    count = min(count, len(items))
    return [items[(2 * step + 1) * len(items) // (2 * count)] for step in range(count)]
