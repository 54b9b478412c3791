"""Which of the weights' listed things a photo shows, for a library's interests."""

from collections.abc import Sequence

import numpy as np

from album_caption.classes.weights import Weights, word_prompt
from album_caption.language.english.lexicon import thing_word
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.photo import Photo
from album_caption.photos.prefetch import chunks

SEEN, SEEN_LEAD = 0.075, 0.008
"""A thing's cosine with the photo less the corpus's mean, and its lead over the next. Read off the tuning albums."""


def thing_vectors(weights: Weights) -> dict[str, np.ndarray]:
    """The things' embeddings under the prompts of their plain words."""
    return {word_prompt(thing_word(phrase)): weights.vectors[word_prompt(phrase)] for phrase in weights.things}


def label_things(photos: Sequence[Photo], embeddings: Embeddings, weights: Weights) -> dict[Photo, str]:
    """The one thing that each photo clearly shows, if there is one, as a sentence names it: "koalas", "a lake"."""
    phrases = list(weights.things)
    if len(phrases) < 2:
        return {}
    vectors = np.array([weights.vectors[word_prompt(phrase)] for phrase in phrases])
    labels = {}
    for part in chunks(photos, 1024):
        for photo, scores in zip(part, (vectors_of(part, embeddings) - weights.centre) @ vectors.T, strict=True):
            second, best = np.partition(scores, -2)[-2:]
            if best >= SEEN and best - second >= SEEN_LEAD:
                labels[photo] = phrases[scores.argmax()]
    return labels
