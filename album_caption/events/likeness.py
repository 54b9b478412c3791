"""Finding the most alike of many embeddings, in a time that grows only with their number."""

import numpy as np

CELLS = 256
PROBES = 6
"""How many of the cells are searched for each query."""
MOST_COMPARED = 2048
"""Up to this many vectors are searched exactly. A fuller cell is thinned to as many."""
ROUNDS = 2
QUERIES_AT_ONCE = 1024


def nearest(queries: np.ndarray, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each query's most alike vector, by its row, and their cosine. All are unit vectors."""
    if min(len(vectors), len(queries)) <= MOST_COMPARED:
        return _exact(queries, vectors)
    centres, cell_of = _cells(vectors)
    probed = np.argpartition(-(queries @ centres.T), PROBES, axis=1)[:, :PROBES]
    rows = np.zeros(len(queries), int)
    cosines = np.full(len(queries), -1.0)
    for cell in np.unique(cell_of):
        members = np.flatnonzero(cell_of == cell)
        members = members[:: -(-len(members) // MOST_COMPARED)]
        asking = np.flatnonzero((probed == cell).any(axis=1))
        found, likeness = _exact(queries[asking], vectors[members])
        is_better = likeness > cosines[asking]
        rows[asking[is_better]] = members[found[is_better]]
        cosines[asking[is_better]] = likeness[is_better]
    return rows, cosines


def _cells(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the centres and each vector's cell, after a few rounds of k-means from evenly spaced vectors."""
    centres = vectors[np.linspace(0, len(vectors) - 1, CELLS, dtype=int)]
    cell_of = _exact(vectors, centres)[0]
    for _ in range(ROUNDS):
        for cell in np.unique(cell_of):
            total = vectors[cell_of == cell].sum(axis=0)
            centres[cell] = total / np.linalg.norm(total)
        cell_of = _exact(vectors, centres)[0]
    return centres, cell_of


def _exact(queries: np.ndarray, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rows = np.zeros(len(queries), int)
    cosines = np.zeros(len(queries))
    for start in range(0, len(queries), QUERIES_AT_ONCE):
        part = slice(start, start + QUERIES_AT_ONCE)
        likeness = queries[part] @ vectors.T
        rows[part] = likeness.argmax(axis=1)
        cosines[part] = likeness.max(axis=1)
    return rows, cosines
