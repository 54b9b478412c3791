"""Photos compared by their embeddings, with each other and with a text."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from album_caption.classes.weights import WIDTH, load_weights
from album_caption.models.cached import EMBEDDING
from album_caption.models.protocol import by_photo
from album_caption.models.specs import ENCODER
from album_caption.photo import Photo
from album_caption.retrieval.index import Index, Method, Query, Rows
from album_caption.vectors import unit

ROWS_AT_ONCE = 256
"""Few enough that their float32 copy stays in the processor's cache."""
SHORTLIST = 400
# These four were chosen on the validation queries of benchmarks/search.py.
SHRINKAGE = 2.0
"""Whitening leaves alone the directions in which the shortlist's summed squares are well below this."""
EXPANSION = 2
"""The nearest photos that each one is blended with."""
CROWD, CROWD_PENALTY = 5, 0.5
"""A photo's likeness to its nearest CROWD counts this much against it: some photos are near everything."""


class Meaning(Method):
    dtype, width = "<f2", WIDTH
    version = (str(ENCODER), EMBEDDING.version)

    @cached_property
    def centre(self) -> np.ndarray:
        return load_weights(None, str(ENCODER)).centre

    def rows(self, photos: Sequence[Photo]) -> Rows:
        embeddings, skipped = by_photo(photos, self.models.embed_photos(photos))
        return {photo: embedding.vector for photo, embedding in embeddings.items()}, skipped

    def scores(self, index: Index, query: Query) -> np.ndarray:
        """Cosines, once what all photos have in common is taken off both sides."""
        wanted, centre = self._wanted(query), self.centre
        along, common = products(index.rows, np.stack([wanted, centre], 1)).T
        return (along - centre @ wanted) / np.sqrt(1 - 2 * common + centre @ centre)

    def refined(self, index: Index, query: Query) -> np.ndarray:
        scores = self.scores(index, query)
        order = np.argsort(-scores)
        order = order[~np.isin(order, query.own)]
        near, far = order[:SHORTLIST], order[SHORTLIST:]
        # Copies would crowd each other, and be each other's only neighbours.
        _, firsts, copies = np.unique([index.fingerprints[n] for n in near], return_index=True, return_inverse=True)
        if len(firsts):
            scores[near] = rerank(self._wanted(query), unit(index.rows[near[firsts]] - self.centre))[copies]
        if len(far):
            scores[far] += scores[near].min() - scores[far[0]] - 1e-3
        return scores

    def _wanted(self, query: Query) -> np.ndarray:
        return unit(unit(query.rows - self.centre).mean(0))


def rerank(wanted: np.ndarray, shortlist: np.ndarray) -> np.ndarray:
    """Score photos by what sets each apart from the others on the list, and by the company that it keeps."""
    vectors = np.vstack([wanted, shortlist])
    likeness = vectors @ vectors.T
    # The products of the whitened vectors, found without forming them.
    likeness = _cosines(np.linalg.solve(likeness + SHRINKAGE * np.eye(len(vectors)), likeness))
    # The margin keeps a query and its copy together, whatever the rounding.
    nearest = np.sort(likeness)[:, -EXPANSION - 1 :][:, :1] - 1e-5
    blend = np.where(likeness >= nearest, likeness.clip(0), 0)
    likeness = _cosines(blend @ likeness @ blend.T)
    crowding = CROWD_PENALTY * np.sort(likeness)[:, -CROWD - 1 : -1].sum(1) / CROWD
    return ((likeness[0] - crowding) / (1 - crowding))[1:]


def products(rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """NumPy has no fast product for float16."""
    starts = range(0, len(rows), ROWS_AT_ONCE)
    return np.concatenate([rows[start : start + ROWS_AT_ONCE].astype(np.float32) @ vectors for start in starts])


def _cosines(inner: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.diag(inner))
    return inner / lengths / lengths[:, None]
