"""SIFT points, their visual words, and how many of them two photos share in one arrangement."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from PIL import Image

SIDE = 512
"""The longer side at which points are found, in pixels."""
POINTS = 512
"""The most points that are kept of a photo."""
CONTRAST = 0.01
"""SIFT's contrast threshold: a quarter of OpenCV's default, so that hazy and dark photos have points too."""
HALF_WORDS = 256
"""The number of centres for each half of a descriptor. A word is the pair of the nearest ones."""
RATIO = 0.85
"""Lowe's ratio: a match must be nearer than this share of the distance to the second best."""
TOLERANCE = 5.0
"""How far a point may lie from where the fitted turn, scale and shift put it, in pixels."""

POINT = np.dtype([("word", "<u2"), ("place", "<f2", 2), ("signature", "u1", 16)])
"""One keypoint. Its signature has a bit for each of the descriptor's 128 numbers."""


def describe_points(image: Image.Image, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Find the places and RootSIFT descriptors of the strongest points."""
    import cv2

    grey = image.convert("L")
    grey.thumbnail((SIDE, SIDE))
    detector = cv2.SIFT.create(4 * count, contrastThreshold=CONTRAST)
    points, descriptors = detector.detectAndCompute(np.asarray(grey), None)
    if not points:
        return np.empty((0, 2)), np.empty((0, 128), np.float32)
    # Large points outlast shrinking and blur.
    best = np.argsort([-point.response * point.size for point in points], kind="stable")[:count]
    shares = descriptors[best] / descriptors[best].sum(1, keepdims=True).clip(1)
    return np.array([points[n].pt for n in best]), np.sqrt(shares)


def learn_vocabulary(images: Sequence[Image.Image]) -> np.ndarray:
    """Learn the centres for both halves of a descriptor, by k-means."""
    import faiss

    def learn() -> np.ndarray:
        quantiser = _quantiser()
        quantiser.train(np.concatenate([describe_points(image, 4 * POINTS)[1] for image in images]))
        return faiss.vector_to_array(quantiser.centroids)

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(learn).result()


def find_points(images: Sequence[Image.Image], vocabulary: np.ndarray) -> np.ndarray:
    """Find the POINT records of a photo or of a video's keyframes. Call it on a worker thread: see `_quantiser`."""
    import faiss

    places, descriptors = zip(*[describe_points(image, POINTS // len(images)) for image in images], strict=True)
    all_descriptors = np.concatenate(descriptors)
    quantiser = _quantiser()
    faiss.copy_array_to_vector(vocabulary, quantiser.centroids)
    mean_descriptor = vocabulary.reshape(2, HALF_WORDS, -1).mean(1).ravel()
    points = np.empty(len(all_descriptors), POINT)
    points["word"] = quantiser.compute_codes(all_descriptors).view("<u2")[:, 0]
    points["place"] = np.concatenate(places)
    points["signature"] = np.packbits(all_descriptors > mean_descriptor, axis=1)
    return points


def _quantiser() -> Any:
    import faiss

    # On macOS, FAISS's threads crash beside those of torch's own OpenMP runtime. The limit holds for the calling
    # thread alone, so on a worker it does not slow torch where the two share a runtime.
    faiss.omp_set_num_threads(1)
    quantiser = faiss.ProductQuantizer(128, 2, 8)
    quantiser.cp.min_points_per_centroid = 1
    return quantiser


def count_inliers(one: np.ndarray, other: np.ndarray) -> int:
    """Count the points that match, and that one turn, scale and shift carry from one photo to the other."""
    import cv2

    if min(len(one), len(other)) < 2:
        return 0
    ours = np.ascontiguousarray(one["signature"])
    theirs = np.ascontiguousarray(other["signature"])
    distances, nearest = cv2.batchDistance(ours, theirs, cv2.CV_32S, normType=cv2.NORM_HAMMING, K=2)
    is_clear = distances[:, 0] < RATIO * distances[:, 1]
    sources = one["place"][is_clear].astype(np.float32)
    targets = other["place"].astype(np.float32)[nearest[is_clear, 0].astype(int)]
    # Many points matched to one place would all fit a scale of zero.
    _, distinct = np.unique(targets.view(np.complex64), return_index=True)
    if len(distinct) < 3:
        return 0
    _, is_inlier = cv2.estimateAffinePartial2D(sources[distinct], targets[distinct], ransacReprojThreshold=TOLERANCE)
    return int(is_inlier.sum())
