"""Faces into people by average linkage, a block at a time, so that no matrix grows with the library."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

SAME_PERSON = 0.56
"""The root-mean-square distance between two groups' faces under which they are one person."""
BLOCK = 2000
PASSES = 6
"""A library of many blocks is cut again this often, differently, so that groups parted by a cut still meet."""


def group(encodings: np.ndarray, photos: np.ndarray, labels: np.ndarray, kept: set[int]) -> np.ndarray:
    """Each face's label after joining the groups that `labels` gives. Two `kept` labels are never joined.

    `photos` numbers each face's photo. A joined group has its kept label, or else its lowest.
    """
    labels = labels.copy()
    for seed in range(PASSES if len(labels) else 0):
        _, members = np.unique(labels, return_inverse=True)
        shares = _shares(members)
        blocks = list(_blocks(shares @ encodings, np.arange(shares.shape[0]), np.random.default_rng(seed)))
        for block in blocks:
            faces = shares[block].indices
            labels[faces] = _join(encodings[faces], photos[faces], labels[faces], kept)
        if len(blocks) == 1:
            break
    return labels


def _shares(members: np.ndarray) -> sparse.csr_array:
    """The matrix that averages faces by group."""
    weights = (1 / np.bincount(members)[members]).astype(np.float32)
    return sparse.csr_array((weights, (members, np.arange(len(members)))))


def _blocks(centres: np.ndarray, groups: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
    if len(groups) <= BLOCK:
        yield groups
        return
    from sklearn.cluster import KMeans

    sample = centres[rng.choice(groups, BLOCK, replace=False)]
    one, other = KMeans(2, n_init=1, max_iter=3, init="random", random_state=0).fit(sample).cluster_centers_
    for half in np.array_split(groups[np.argsort(centres[groups] @ (one - other))], 2):
        yield from _blocks(centres, half, rng)


def _join(encodings: np.ndarray, photos: np.ndarray, labels: np.ndarray, kept: set[int]) -> np.ndarray:
    """Join all groups that are each other's nearest, round after round."""
    labels, squares = labels.copy(), (encodings**2).sum(1)
    in_photo = sparse.csr_array((np.ones(len(photos)), (np.arange(len(photos)), photos)))
    live = np.arange(len(labels))
    while len(live):
        names, members = np.unique(labels[live], return_inverse=True)
        shares = _shares(members)
        centres, spread = shares @ encodings[live], shares @ squares[live]
        apart = spread[:, None] + spread - 2 * centres @ centres.T
        # Faces in one photo are different people, siblings above all; a rare mirror weighs little in a large group.
        present = shares @ in_photo[live]
        together, sizes = (present @ present.T).tocoo(), np.bincount(members)
        apart[together.row, together.col] += together.data * np.maximum(sizes[together.row], sizes[together.col])
        is_kept = np.isin(names, list(kept))
        apart[np.ix_(is_kept, is_kept)] = np.inf
        np.fill_diagonal(apart, np.inf)

        nearest, each = apart.argmin(1), np.arange(len(names))
        is_close = apart[each, nearest] < SAME_PERSON**2
        gives_way = (nearest[nearest] == each) & is_close & (is_kept[nearest] | (~is_kept & (nearest < each)))
        if not gives_way.any():
            break
        labels[live] = np.where(gives_way, names[nearest], names)[members]
        # A join never brings a group nearer to a third, so one with nobody close is finished.
        live = live[is_close[members]]
    return labels
