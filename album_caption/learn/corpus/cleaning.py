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
MIN_PHOTOS = 10
"""The number of photos from which a class can show what is usual in it."""
OUTLIER = 0.25
"""The share of the class's median similarity under which a photo is an outlier."""
RIVALLED_OUTLIER = 0.55
"""The same for a photo that is twice as similar to a default class."""
MAX_OUTLIERS = 0.3
"""The largest share of a class that is dropped as outliers."""


def clean_class(
    photos: Sequence[Photo], embeddings: Embeddings, defaults: Weights
) -> tuple[list[Photo], list[Skipped]]:
    """Drop the copies and the outliers of one class's photos."""
    if not photos:
        return [], []
    vectors = vectors_of(photos, embeddings)
    originals = np.concatenate([_first_alike(vectors, start) for start in range(0, len(photos), BLOCK)])
    distinct = []
    skipped = []
    for index, original in enumerate(originals):
        if original == index:
            distinct.append(index)
        else:
            skipped.append(Skipped.twin(photos[index].file, photos[original].file))

    kept = []
    for index, is_outlier in zip(distinct, _outliers(vectors[distinct] - defaults.centre, defaults), strict=True):
        if is_outlier:
            skipped.append(Skipped(photos[index].file, "off-topic: unlike the rest of its class"))
        else:
            kept.append(photos[index])
    return kept, skipped


def _first_alike(vectors: np.ndarray, start: int) -> np.ndarray:
    """Find, for each photo of a block, the first that is the same, which may be itself."""
    block = vectors[start : start + BLOCK]
    first = np.arange(start, start + len(block))
    for earlier in range(0, start + 1, BLOCK):
        is_same = block @ vectors[earlier : earlier + BLOCK].T >= COPY
        first = np.where(is_same.any(1), np.minimum(first, earlier + is_same.argmax(1)), first)
    return first


def _outliers(centred: np.ndarray, defaults: Weights) -> np.ndarray:
    """Mark the photos that are far less like the rest of the class than is usual in it."""
    if len(centred) < MIN_PHOTOS:
        return np.zeros(len(centred), dtype=bool)
    to_own = (unit(centred) * unit(centred.sum(0) - centred)).sum(1)
    prototypes = unit(np.array(list(defaults.prototypes.values())))
    to_rival = (unit(centred) @ prototypes.T).max(1, initial=0)
    usual = np.median(to_own)
    is_far = to_own < OUTLIER * usual
    is_rivalled = (to_own < RIVALLED_OUTLIER * usual) & (to_rival > 2 * to_own)
    return (is_far | is_rivalled) & (to_own < np.quantile(to_own, MAX_OUTLIERS))
