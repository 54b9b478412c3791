"""The fusion classifier at work. It is three small matrices, so predicting needs no model library."""

from collections.abc import Mapping, Sequence

import numpy as np

from album_caption.classes.weights import Weights, word_prompt
from album_caption.language.english.lexicon import telling_lemmas
from album_caption.vectors import softmax, unit

SIDES = ("image", "text")
BOLDNESS = 3
"""Dropout and label smoothing leave the scores too timid for an album's vote. Chosen on the tuning albums."""
SCALE = 8
"""The length of a side's features."""


def image_features(centred: np.ndarray) -> np.ndarray:
    return SCALE * unit(centred)


def text_features(texts: Sequence[str], vectors: Mapping[str, np.ndarray], neutral: np.ndarray) -> np.ndarray:
    """The sum of the words' embeddings, each less the `neutral` one. A text with no known word gives zeros."""
    known = ([vectors[p] - neutral for p in map(word_prompt, telling_lemmas(text)) if p in vectors] for text in texts)
    return image_features(np.array([sum(words, np.zeros_like(neutral)) for words in known]))


def neutral_text(weights: Weights) -> np.ndarray:
    """What all texts have in common."""
    return np.mean([weights.vectors[word_prompt(thing)] for thing in weights.things], 0)


def predict(centred: np.ndarray, texts: Sequence[str], weights: Weights) -> np.ndarray:
    """Each photo's probabilities of the weights' classes, and last of none of them. A text may be empty."""
    layers = weights.classifier
    fused = np.maximum(image_features(centred) @ layers["image"].T, 0)
    if any(texts):
        fused = np.maximum(fused, text_features(texts, weights.vectors, neutral_text(weights)) @ layers["text"].T)
    return softmax(BOLDNESS * (fused @ layers["head"].T + layers["bias"]))
