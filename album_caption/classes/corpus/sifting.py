"""Dropping what a search brings along: copies of one photo, and photos of something else."""

from collections.abc import Sequence

import numpy as np

from album_caption.classes.weights import Weights
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.photo import Photo, Skipped
from album_caption.vectors import unit

COPY = 0.97
"""The cosine from which two photos are one."""
BLOCK = 1000
ENOUGH = 10
"""With fewer photos, a class cannot show what is usual in it."""
STRAY, RIVALLED = 0.25, 0.55
"""Shares of the class's usual likeness: for any stray, and for one that is twice as like a default class."""
MOST_STRAYS = 0.3


def sift(photos: Sequence[Photo], embeddings: Embeddings, defaults: Weights) -> tuple[list[Photo], list[Skipped]]:
    """One class's photos without its copies and strays."""
    vectors = vectors_of(photos, embeddings)
    originals = np.concatenate([_first_alike(vectors, start) for start in range(0, len(photos), BLOCK)])
    skipped = [Skipped.twin(photos[i].file, photos[first].file) for i, first in enumerate(originals) if first < i]
    left = np.flatnonzero(originals == np.arange(len(photos)))
    is_stray = _strays(vectors[left] - defaults.centre, defaults)
    skipped += [Skipped(photos[index].file, "off-topic: unlike the rest of its class") for index in left[is_stray]]
    return [photos[index] for index in left[~is_stray]], skipped


def _first_alike(vectors: np.ndarray, start: int) -> np.ndarray:
    """For each photo of a block, the first that is the same, which may be itself."""
    block = vectors[start : start + BLOCK]
    first = np.arange(start, start + len(block))
    for earlier in range(0, start + 1, BLOCK):
        is_same = block @ vectors[earlier : earlier + BLOCK].T >= COPY
        first = np.where(is_same.any(1), np.minimum(first, earlier + is_same.argmax(1)), first)
    return first


def _strays(centred: np.ndarray, defaults: Weights) -> np.ndarray:
    if len(centred) < ENOUGH:
        return np.zeros(len(centred), dtype=bool)
    own = (unit(centred) * unit(centred.sum(0) - centred)).sum(1)
    rival = (unit(centred) @ unit(np.array([*defaults.prototypes.values(), centred[0] * 0])).T).max(1)
    usual = np.median(own)
    is_stray = (own < STRAY * usual) | ((own < RIVALLED * usual) & (rival > 2 * own))
    return is_stray & (own < np.quantile(own, MOST_STRAYS))
