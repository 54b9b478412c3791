"""Which photos are takes of one view: near-duplicates, the shots of a burst, and blurred or shrunken copies."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from album_caption.album import Merit
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.photo import Photo
from album_caption.vectors import unit

DUPLICATE = 0.93
"""The cosine from which two photos are near-duplicates."""
BURST_SECONDS, BURST_ALIKE = 2, 0.82
"""A burst goes on while each shot follows the last within this time, and is this like it."""
SAME_OUTLINE, COPY_ALIKE = 0.985, 0.45
"""Blur changes an embedding a great deal but not an outline, so this correlation marks a copy even at this cosine."""
RESAVED = 0.9995
AS_SHARP = 0.8
"""Of the sharpest take. Compression adds as much false sharpness as this allows for."""
SHARP_FOR_VIEWER = 0.5
"""A take with the viewer may be this much softer than one without."""


class Takes:
    def __init__(self, photos: Sequence[Photo], embeddings: Embeddings) -> None:
        self._photos, self._embeddings = photos, embeddings
        self.vectors = vectors_of(photos, embeddings)
        outlines = np.array([embeddings[photo].outline for photo in photos], dtype=np.float32)
        outlines -= outlines.mean(1, keepdims=True)
        self._outlines = unit(outlines)
        times = np.array([np.nan if p.instant is None or p.has_day_only else p.instant for p in photos])
        alike = np.einsum("ij,ij->i", self.vectors[1:], self.vectors[:-1])
        self._bursts = np.cumsum([0, *~((np.abs(np.diff(times)) <= BURST_SECONDS) & (alike >= BURST_ALIKE))])

    def of(self, index: int) -> np.ndarray:
        """Which photos are takes of this one's view, itself included."""
        alike = self.vectors @ self.vectors[index]
        is_copy = (self._outlines @ self._outlines[index] >= SAME_OUTLINE) & (alike >= COPY_ALIKE)
        return (alike >= DUPLICATE) | is_copy | (self._bursts == self._bursts[index])

    def best(self, takes: Sequence[int], merits: Mapping[int, Merit]) -> int:
        """The owner's favourite; the viewer's take; a sharp, well-lit one; the original before its copies."""
        sharpest = max(self._embeddings[self._photos[index]].sharpness for index in takes)

        def worth(index: int) -> tuple[float, ...]:
            photo, merit = self._photos[index], merits[index]
            sharpness, pixels = self._embeddings[photo].sharpness, math.prod(photo.metadata.size or (0,))
            shows_viewer = merit.viewer > 0.5 and sharpness >= SHARP_FOR_VIEWER * sharpest
            looks_good = (shows_viewer, sharpness >= AS_SHARP * sharpest, merit.exposed > 0.7)
            return (merit.liked, *looks_good, pixels, photo.taken is not None, -len(photo.path.name), sharpness)

        best = max(takes, key=worth)
        # A copy that was only saved again differs in nothing but its file's age.
        same = (index for index in takes if self._outlines[index] @ self._outlines[best] >= RESAVED or index == best)
        same = (
            i for i in same if worth(i)[:-1] == worth(best)[:-1] and self._photos[i].taken == self._photos[best].taken
        )
        return min(same, key=lambda index: (_modified(self._photos[index]), index != best))


def _modified(photo: Photo) -> float:
    try:
        return photo.path.stat().st_mtime
    except OSError:
        return math.inf
