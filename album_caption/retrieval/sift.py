"""SIFT points, their visual words, and how many of them two photos share in one arrangement."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from PIL import Image

SIDE = 512
"""The longer side at which points are found, in pixels."""
POINTS = 512
CONTRAST = 0.01
"""A quarter of OpenCV's default, so that hazy and dark photos have points too. The strongest are kept."""
HALF_WORDS = 256
"""A word is a pair: the nearest of this many centres for each half of the descriptor."""
RATIO = 0.85
"""A point's match counts if it is nearer than this share of the distance to the second best."""
TOLERANCE = 5.0
"""How far a point may lie from where the fitted turn, scale and shift put it, in pixels."""

POINT = np.dtype([("word", "<u2"), ("place", "<f2", 2), ("signature", "u1", 16)])
"""The signature has a bit for each of the descriptor's 128 numbers."""


def describe_points(image: Image.Image, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The places and RootSIFT descriptors of the strongest points."""
    import cv2

    grey = image.convert("L")
    grey.thumbnail((SIDE, SIDE))
    points, descriptors = cv2.SIFT.create(4 * count, contrastThreshold=CONTRAST).detectAndCompute(
        np.asarray(grey), None
    )
    if not points:
        return np.empty((0, 2)), np.empty((0, 128), np.float32)
    # Large points outlast shrinking and blur.
    best = np.argsort([-point.response * point.size for point in points], kind="stable")[:count]
    shares = descriptors[best] / descriptors[best].sum(1, keepdims=True).clip(1)
    return np.array([points[n].pt for n in best]), np.sqrt(shares)


def learn_vocabulary(images: Sequence[Image.Image]) -> np.ndarray:
    """The centres for both halves of a descriptor, from k-means."""
    import faiss

    def learn() -> np.ndarray:
        quantiser = _quantiser()
        quantiser.train(np.concatenate([describe_points(image, 4 * POINTS)[1] for image in images]))
        return faiss.vector_to_array(quantiser.centroids)

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(learn).result()


def find_points(images: Sequence[Image.Image], vocabulary: np.ndarray) -> np.ndarray:
    """POINT records for a photo, or for a video's keyframes. Call it on a worker thread: see `_quantiser`."""
    import faiss

    found = [describe_points(image, POINTS // len(images)) for image in images]
    places, descriptors = (np.concatenate(parts) for parts in zip(*found, strict=True))
    quantiser = _quantiser()
    faiss.copy_array_to_vector(vocabulary, quantiser.centroids)
    points = np.empty(len(places), POINT)
    points["word"], points["place"] = quantiser.compute_codes(descriptors).view("<u2")[:, 0], places
    usual = vocabulary.reshape(2, HALF_WORDS, -1).mean(1).ravel()
    points["signature"] = np.packbits(descriptors > usual, axis=1)
    return points


def _quantiser() -> Any:
    import faiss

    # On macOS, FAISS's threads crash beside those of torch's own OpenMP runtime. The limit holds for the calling
    # thread alone, so on a worker it does not slow torch where the two share a runtime.
    faiss.omp_set_num_threads(1)
    quantiser = faiss.ProductQuantizer(128, 2, 8)
    quantiser.cp.min_points_per_centroid = 1
    return quantiser


def count_shared(one: np.ndarray, other: np.ndarray) -> int:
    """The places that match, and that one turn, scale and shift carry from one photo to the other."""
    import cv2

    if min(len(one), len(other)) < 2:
        return 0
    ours, theirs = (np.ascontiguousarray(points["signature"]) for points in (one, other))
    distances, nearest = cv2.batchDistance(ours, theirs, cv2.CV_32S, normType=cv2.NORM_HAMMING, K=2)
    clear = distances[:, 0] < RATIO * distances[:, 1]
    sources = one["place"][clear].astype(np.float32)
    targets = other["place"].astype(np.float32)[nearest[clear, 0].astype(int)]
    # Many points matched to one place would all fit a scale of zero.
    _, distinct = np.unique(targets.view(np.complex64), return_index=True)
    if len(distinct) < 3:
        return 0
    _, fitting = cv2.estimateAffinePartial2D(sources[distinct], targets[distinct], ransacReprojThreshold=TOLERANCE)
    return int(fitting.sum())
