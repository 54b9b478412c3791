"""The training set of the fusion classifier: the corpus's photos, and stand-ins for the default classes it lacks."""

from collections.abc import Mapping

import numpy as np

from album_caption.classes.fusion import image_features, neutral_text, text_features
from album_caption.classes.weights import Weights
from album_caption.learn.corpus.gather import Sample
from album_caption.vectors import unit

RELATED = 0.45
"""The cosine from which a replaced default class is too near one of the corpus's to stand for no class."""
STAND_INS = 40
"""The number of made-up photos for each default class that the corpus lacks."""


def train_classifier(
    samples: Mapping[str, Sample], other_prototypes: Mapping[str, np.ndarray], weights: Weights, device: str
) -> dict[str, np.ndarray]:
    """Train the classifier and return its layers. The other classes count as themselves, or else as no class."""
    from album_caption.learn.corpus.training import train

    label_of = {name: label for label, name in enumerate(weights.classes)}
    no_class = len(label_of)
    neutral = neutral_text(weights)
    images, texts, labels = [], [], []
    for name, sample in samples.items():
        images.append(sample.vectors - weights.centre)
        texts.append(_text_versions(sample, weights, neutral))
        labels += [label_of[name]] * len(sample.texts)

    directions = [unit(vectors.mean(0)) for vectors in images]
    residuals = np.concatenate([vectors - vectors.mean(0) for vectors in images])
    words = np.array(list(weights.vectors.values())) - neutral
    rng = np.random.default_rng(0)
    for name, prototype in other_prototypes.items():
        is_related = any(unit(prototype) @ direction >= RELATED for direction in directions)
        if is_related and name not in label_of:
            continue
        # Photos vary about their prototype as the corpus's do, and toward all that words can name.
        noise = rng.choice(residuals, STAND_INS) + 0.5 * rng.choice(words, STAND_INS)
        images.append(prototype + noise * rng.choice([-1, 1], (STAND_INS, 1)))
        texts.append(np.zeros((STAND_INS, 2, len(neutral)), np.float16))
        labels += [label_of.get(name, no_class)] * STAND_INS

    features = np.concatenate([image_features(part).astype(np.float16) for part in images])
    return train(features, np.concatenate(texts), np.array(labels), no_class + 1, device).layers()


def _text_versions(sample: Sample, weights: Weights, neutral: np.ndarray) -> np.ndarray:
    """Compute the features of each photo's draft and of its own text, as (photos, 2, features)."""
    drafts = text_features([draft for draft, _ in sample.texts], weights.vectors, neutral)
    own_texts = text_features([own or draft for draft, own in sample.texts], weights.vectors, neutral)
    return np.stack([drafts, own_texts], 1).astype(np.float16)
