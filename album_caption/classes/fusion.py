"""The fusion classifier at work. It is three small matrices, so predicting needs no model library."""

from collections.abc import Mapping, Sequence

import numpy as np

from album_caption.classes.weights import Weights, word_prompt
from album_caption.language.english.lexicon import telling_lemmas
from album_caption.vectors import softmax, unit

LOGIT_SCALE = 3
"""A factor on the logits, which dropout and label smoothing leave too small. Chosen on the tuning albums."""
FEATURE_LENGTH = 8
"""The length of a side's features."""


def image_features(centred: np.ndarray) -> np.ndarray:
    return FEATURE_LENGTH * unit(centred)


def text_features(texts: Sequence[str], vectors: Mapping[str, np.ndarray], neutral: np.ndarray) -> np.ndarray:
    """Sum each text's word embeddings, less the `neutral` one. A text with no known word gives zeros."""
    sums = []
    for text in texts:
        total = np.zeros_like(neutral)
        for prompt in map(word_prompt, telling_lemmas(text)):
            if prompt in vectors:
                total = total + (vectors[prompt] - neutral)
        sums.append(total)
    return image_features(np.array(sums))


def neutral_text(weights: Weights) -> np.ndarray:
    """Compute what all texts have in common."""
    return np.mean([weights.vectors[word_prompt(thing)] for thing in weights.things], 0)


def predict(centred: np.ndarray, texts: Sequence[str], weights: Weights) -> np.ndarray:
    """Predict each photo's probabilities of the weights' classes, and last of none. A text may be empty."""
    layers = weights.classifier
    fused = np.maximum(image_features(centred) @ layers["image"].T, 0)
    if any(texts):
        words = text_features(texts, weights.vectors, neutral_text(weights))
        fused = np.maximum(fused, words @ layers["text"].T)
    return softmax(LOGIT_SCALE * (fused @ layers["head"].T + layers["bias"]))
