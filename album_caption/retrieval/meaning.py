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
"""The rows in one matrix product: few enough that their float32 copy stays in the processor's cache."""
SHORTLIST = 400
"""The number of best photos that are reranked."""

# These four were chosen on the validation queries of benchmarks/search.py.
SHRINKAGE = 2.0
"""The regulariser of the whitening. Directions in which the shortlist's summed squares are well below it stay."""
EXPANSION = 2
"""The number of nearest photos that each one is blended with, as in query expansion."""
HUB_NEIGHBOURS = 5
"""The number of nearest photos that measure a photo's hubness: some photos are near everything."""
HUB_PENALTY = 0.5
"""How much a photo's hubness counts against it."""


class Meaning(Method):
    """A row is the photo's embedding."""

    dtype = "<f2"
    width = WIDTH
    version = (str(ENCODER), EMBEDDING.version)

    @cached_property
    def centre(self) -> np.ndarray:
        """What all photos have in common."""
        return load_weights(None, str(ENCODER)).centre

    def rows(self, photos: Sequence[Photo]) -> Rows:
        embeddings, skipped = by_photo(photos, self.models.embed_photos(photos))
        return {photo: embedding.vector for photo, embedding in embeddings.items()}, skipped

    def scores(self, index: Index, query: Query) -> np.ndarray:
        """Compute the cosines of the centred embeddings, without making a centred copy of the index."""
        wanted = self._query_vector(query)
        with_query, with_centre = dot_products(index.rows, np.stack([wanted, self.centre], 1)).T
        centred_lengths = np.sqrt(1 - 2 * with_centre + self.centre @ self.centre)
        return (with_query - self.centre @ wanted) / centred_lengths

    def reranked_scores(self, index: Index, query: Query) -> np.ndarray:
        scores = self.scores(index, query)
        order = np.argsort(-scores)
        order = order[~np.isin(order, query.own)]
        shortlist, rest = order[:SHORTLIST], order[SHORTLIST:]
        if len(shortlist):
            # Copies are reranked as one photo, or they would be each other's only neighbours.
            fingerprints = [index.fingerprints[position] for position in shortlist]
            _, originals, original_of = np.unique(fingerprints, return_index=True, return_inverse=True)
            vectors = unit(index.rows[shortlist[originals]] - self.centre)
            scores[shortlist] = rerank(self._query_vector(query), vectors)[original_of]
        if len(rest):
            # The rest keep their order, just below the shortlist.
            scores[rest] += scores[shortlist].min() - scores[rest[0]] - 1e-3
        return scores

    def _query_vector(self, query: Query) -> np.ndarray:
        centred = unit(query.rows - self.centre)
        return unit(centred.mean(0))


def rerank(query: np.ndarray, shortlist: np.ndarray) -> np.ndarray:
    """Score the shortlist again: whiten it, blend each photo with its neighbours, and mark down the hubs."""
    vectors = np.vstack([query, shortlist])
    gram = vectors @ vectors.T

    # This gives the products of the whitened vectors without forming them.
    whitened = _to_cosines(np.linalg.solve(gram + SHRINKAGE * np.eye(len(vectors)), gram))

    # The margin keeps a query and its copy together, whatever the rounding.
    cutoff = np.sort(whitened)[:, -EXPANSION - 1 :][:, :1] - 1e-5
    blend = np.where(whitened >= cutoff, whitened.clip(0), 0)
    expanded = _to_cosines(blend @ whitened @ blend.T)

    neighbours = np.sort(expanded)[:, -HUB_NEIGHBOURS - 1 : -1]
    penalty = HUB_PENALTY * neighbours.sum(1) / HUB_NEIGHBOURS
    scores = (expanded[0] - penalty) / (1 - penalty)
    return scores[1:]


def dot_products(rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Compute `rows @ vectors` in float32, since NumPy has no fast product for float16."""
    parts = []
    for start in range(0, len(rows), ROWS_AT_ONCE):
        parts.append(rows[start : start + ROWS_AT_ONCE].astype(np.float32) @ vectors)
    return np.concatenate(parts)


def _to_cosines(gram: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.diag(gram))
    return gram / lengths / lengths[:, None]
