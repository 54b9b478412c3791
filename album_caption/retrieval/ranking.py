"""From a score for each indexed photo to the best photos, videos or albums."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from album_caption.photos.kinds import VIDEO, extension
from album_caption.retrieval.index import Index
from album_caption.retrieval.matches import Kind

Ranked = Iterator[tuple[str, float]]
"""Paths in the library with their scores, the best first."""


def rank_files(index: Index, scores: np.ndarray, kind: Kind, own: Sequence[int] = ()) -> Ranked:
    """Rank the files of this kind. `own` are the query's positions, which are left out."""
    left_out = set(own)
    for position in _best_first(scores):
        file = index.files[position]
        is_video = extension(file) in VIDEO
        is_wanted = kind == "files" or is_video == (kind == "videos")
        if is_wanted and position not in left_out:
            yield file, float(scores[position])


def rank_albums(index: Index, scores: np.ndarray, power: float, own: Sequence[int] = ()) -> Ranked:
    """Rank albums by the mean of the best n ** power of their n photos, so that neither a stray nor size wins."""
    means = np.full(len(index.albums), -np.inf)
    for number, (start, end) in enumerate(pairwise(index.bounds)):
        count = round((end - start) ** power)
        best = np.sort(scores[start:end])[-count:]
        if np.isfinite(best[-1]):
            means[number] = np.nan_to_num(best, neginf=0).mean()
    own_albums = np.searchsorted(index.bounds, own, side="right") - 1
    means[own_albums] = -np.inf
    for number in _best_first(means):
        yield index.albums[number], float(means[number])


def _best_first(scores: np.ndarray) -> np.ndarray:
    """Order the positions by score, without those at minus infinity."""
    order = np.argsort(-scores, kind="stable")
    return order[: np.isfinite(scores).sum()]
