"""From a score for each indexed photo to the best photos, videos or albums."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from album_caption.photos.kinds import VIDEO, extension
from album_caption.retrieval.index import Index

Ranked = Iterator[tuple[str, float]]
"""Paths in the library with their scores, the best first."""


def rank_files(index: Index, scores: np.ndarray, kind: str, own: Sequence[int] = ()) -> Ranked:
    """`kind` is "photos", "videos" or "files". `own` are the query's positions, which are left out."""
    left_out = set(own)
    for position in _best_first(scores):
        file = index.files[position]
        if position not in left_out and kind in ("files", "videos" if extension(file) in VIDEO else "photos"):
            yield file, float(scores[position])


def rank_albums(index: Index, scores: np.ndarray, power: float, own: Sequence[int] = ()) -> Ranked:
    """By the mean of the best n ** power of an album's n photos: one stray cannot win, and size alone cannot."""
    means = np.full(len(index.albums), -np.inf)
    for number, (start, end) in enumerate(pairwise(index.bounds)):
        best = np.sort(scores[start:end])[-round((end - start) ** power) :]
        if np.isfinite(best[-1]):
            means[number] = np.nan_to_num(best, neginf=0).mean()
    means[np.searchsorted(index.bounds, own, side="right") - 1] = -np.inf
    return ((index.albums[number], float(means[number])) for number in _best_first(means))


def _best_first(scores: np.ndarray) -> np.ndarray:
    return np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()]
