"""Which of the weights' listed things a photo shows. The encoder tells a wombat from a ferret; drafts may not."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from album_caption.classes.weights import Weights, word_prompt
from album_caption.language.english.lexicon import thing_word
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.photo import Photo
from album_caption.photos.prefetch import chunks

# A thing's cosine with the photo less the corpus's mean, and its lead over the next thing.
# Both pairs were read off the tuning half of the albums.
SEEN, SEEN_LEAD = 0.075, 0.008
CERTAIN, CERTAIN_LEAD = 0.1, 0.015
THEME_PHOTOS, THEME_SHARE = 2, 0.02
"""A theme is a thing seen in this many photos, and this share of them. A certain sighting counts twice."""

_EXCLUSIVE_GROUPS = frozenset(("animals", "water", "food", "devices", "rides"))


@dataclass(frozen=True, slots=True)
class ThingLabel:
    phrase: str
    """As a sentence names it: "koalas", "a lake"."""
    is_certain: bool
    mistaken_for: frozenset[str]
    """The words of its group, which a caption without the right word probably means it by."""

    @property
    def word(self) -> str:
        return thing_word(self.phrase)


def thing_vectors(weights: Weights) -> dict[str, np.ndarray]:
    """The things' embeddings under the prompts of their plain words."""
    return {word_prompt(thing_word(phrase)): weights.vectors[word_prompt(phrase)] for phrase in weights.things}


def label_things(photos: Sequence[Photo], embeddings: Embeddings, weights: Weights) -> dict[Photo, ThingLabel]:
    """The one thing that each photo clearly shows, if there is one."""
    phrases = list(weights.things)
    vectors = np.array([weights.vectors[word_prompt(phrase)] for phrase in phrases])
    groups = {
        group: frozenset(thing_word(phrase) for phrase in phrases if weights.things[phrase] == group)
        for group in _EXCLUSIVE_GROUPS
    }
    sightings = {}
    for part in chunks(photos if len(phrases) > 1 else (), 1024):
        for photo, scores in zip(part, (vectors_of(part, embeddings) - weights.centre) @ vectors.T, strict=True):
            second, best = np.partition(scores, -2)[-2:]
            if best >= SEEN and best - second >= SEEN_LEAD:
                phrase = phrases[scores.argmax()]
                # One dish looks much like another, so food has to be seen twice.
                is_certain = (
                    bool(best >= CERTAIN and best - second >= CERTAIN_LEAD) and weights.things[phrase] != "food"
                )
                sightings[photo] = ThingLabel(phrase, is_certain, groups.get(weights.things[phrase], frozenset()))
    return sightings
