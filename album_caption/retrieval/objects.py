"""Photos compared by the objects in them, each weighted by its area. A video's keyframes are summed."""

from collections.abc import Sequence

import numpy as np

from album_caption.models.cached import OBJECTS
from album_caption.models.protocol import by_photo
from album_caption.models.specs import DETECTOR
from album_caption.photo import Photo
from album_caption.retrieval.index import Index, Method, Query, Rows
from album_caption.vectors import unit

AREA_POWER = 0.25
"""The power to which an area is raised, so that a table does not outweigh the cake on it.

Chosen on the validation photos of benchmarks/search.py.
"""


class Objects(Method):
    """A row has the area that each class of object covers."""

    dtype = "<f2"
    width = 91  # COCO numbers its 80 classes up to 90.
    version = (str(DETECTOR), OBJECTS.version)

    def rows(self, photos: Sequence[Photo]) -> Rows:
        return by_photo(photos, self.models.detect_objects(photos))

    def scores(self, index: Index, query: Query) -> np.ndarray:
        """Compute Dice's coefficient. By the cosine, a portrait and a far-off hiker would be one and the same."""
        examples = query.rows.astype(np.float32) ** AREA_POWER
        indexed = index.rows.astype(np.float32) ** AREA_POWER
        wanted = unit(examples.sum(0)) * np.linalg.norm(examples, axis=1).mean()
        overlap = indexed @ wanted
        dice = 2 * overlap / ((indexed**2).sum(1) + wanted @ wanted + 1e-9)
        return np.where(overlap > 0, dice, -np.inf)
