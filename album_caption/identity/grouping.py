"""Faces into people by average linkage, a block at a time, so that no matrix grows with the library."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

SAME_PERSON = 0.56
"""The root-mean-square distance between two groups' faces under which they are one person."""
BLOCK = 2000
"""The most groups that are compared with each other at once."""
PASSES = 6
"""How often a large library is cut into blocks, each time differently, so that groups parted by a cut still meet."""


def group(encodings: np.ndarray, photos: np.ndarray, labels: np.ndarray, kept: set[int]) -> np.ndarray:
    """Join the groups that `labels` gives, and return each face's new label.

    `photos` numbers each face's photo. Two `kept` labels are never joined. A joined group has its kept label, or
    else its lowest.
    """
    labels = labels.copy()
    if not len(labels):
        return labels
    for seed in range(PASSES):
        _, members = np.unique(labels, return_inverse=True)
        averaging = _averaging_matrix(members)
        blocks = list(_blocks(averaging @ encodings, np.arange(averaging.shape[0]), np.random.default_rng(seed)))
        for block in blocks:
            faces = averaging[block].indices
            labels[faces] = _join(encodings[faces], photos[faces], labels[faces], kept)
        if len(blocks) == 1:
            break
    return labels


def _averaging_matrix(members: np.ndarray) -> sparse.csr_array:
    """Make the matrix that averages faces by group."""
    weights = (1 / np.bincount(members)[members]).astype(np.float32)
    return sparse.csr_array((weights, (members, np.arange(len(members)))))


def _blocks(centres: np.ndarray, groups: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Halve the groups along their widest spread, until each part fits a block."""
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
    labels = labels.copy()
    squares = (encodings**2).sum(1)
    in_photo = sparse.csr_array((np.ones(len(photos)), (np.arange(len(photos)), photos)))
    active = np.arange(len(labels))
    while len(active):
        groups, members = np.unique(labels[active], return_inverse=True)
        distances = _squared_distances(members, encodings[active], squares[active], in_photo[active])
        is_kept = np.isin(groups, list(kept))
        distances[np.ix_(is_kept, is_kept)] = np.inf
        np.fill_diagonal(distances, np.inf)

        each = np.arange(len(groups))
        nearest = distances.argmin(1)
        is_close = distances[each, nearest] < SAME_PERSON**2
        is_mutual = nearest[nearest] == each
        gives_up_label = is_kept[nearest] | (~is_kept & (nearest < each))
        joins = is_mutual & is_close & gives_up_label
        if not joins.any():
            break
        labels[active] = np.where(joins, groups[nearest], groups)[members]
        # A join never brings a group nearer to a third, so one with nobody close is finished.
        active = active[is_close[members]]
    return labels


def _squared_distances(
    members: np.ndarray, encodings: np.ndarray, squares: np.ndarray, in_photo: sparse.csr_array
) -> np.ndarray:
    """Compute the mean squared distance between each two groups' faces, plus a penalty for sharing photos."""
    averaging = _averaging_matrix(members)
    centres = averaging @ encodings
    mean_squares = averaging @ squares
    distances = mean_squares[:, None] + mean_squares - 2 * centres @ centres.T

    # Faces in one photo are different people, siblings above all; a rare mirror weighs little in a large group.
    presence = averaging @ in_photo
    shared = (presence @ presence.T).tocoo()
    sizes = np.bincount(members)
    distances[shared.row, shared.col] += shared.data * np.maximum(sizes[shared.row], sizes[shared.col])
    return distances
