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
"""So that a table does not hide the cake on it. Chosen on the validation photos of benchmarks/search.py."""


class Objects(Method):
    # COCO numbers its 80 classes up to 90.
    dtype, width = "<f2", 91
    version = (str(DETECTOR), OBJECTS.version)

    def rows(self, photos: Sequence[Photo]) -> Rows:
        return by_photo(photos, self.models.detect_objects(photos))

    def scores(self, index: Index, query: Query) -> np.ndarray:
        """Dice's coefficient. By the cosine, a portrait and a far-off hiker would be one and the same."""
        asked, known = (rows.astype(np.float32) ** AREA_POWER for rows in (query.rows, index.rows))
        wanted = unit(asked.sum(0)) * np.linalg.norm(asked, axis=1).mean()
        shared = known @ wanted
        return np.where(shared > 0, 2 * shared / ((known**2).sum(1) + wanted @ wanted + 1e-9), -np.inf)
