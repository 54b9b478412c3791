"""Arithmetic on rows of numbers that several stages share."""

import numpy as np


def unit(vectors: np.ndarray) -> np.ndarray:
    """A vector of zeros stays so."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)
