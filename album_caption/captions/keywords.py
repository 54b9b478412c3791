"""A key photo's keywords: words from drafts around it, weighed by the class and checked against the photo."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from album_caption.album import Keyword
from album_caption.classes.weights import AlbumClass, word_prompt
from album_caption.language.english.lexicon import PEOPLE, telling_lemmas

MAX_KEYWORDS = 6
UNLISTED = 0.15
"""The weight of a word that is not in the class's table."""
OCCASION = 0.7
"""The least weight of the class's own name, for a photo that votes for the class."""
CONFIRMED = 0.6
"""The least weight of a subject or landmark that the photo surely shows."""
# How much more a photo must resemble a word than the corpus's mean photo does, in cosine. These were
# read off the tuning half of the caption set, where one word in fifty passes 0.05.
PLAUSIBLE, WEAK, SUPPORTED = 0.0, 0.024, 0.04


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    """What is known of one key photo when its words are chosen."""

    draft: str
    neighbours: Sequence[tuple[str, float]]
    """Their drafts, and their nearness."""
    album_class: AlbumClass | None
    fits_class: bool
    """Whether the photo could be from the occasion, so that the prompt may name it."""
    name_words: Sequence[str]
    """The words of the class's name, if the photo itself votes for that class."""
    rival_words: frozenset[str]
    """Words to avoid: the names of other occasions, and the draft's wrong name for what the photo shows."""
    subjects: Sequence[str]
    """The nouns for what the photo surely shows."""
    confirmed: frozenset[str]
    """The lemmas of those subjects and of their broader terms."""
    embedding: np.ndarray
    """The photo's embedding less the corpus's mean."""
    vectors: Mapping[str, np.ndarray]
    ruled_out: frozenset[str] = frozenset()
    """The subjects that the embedding speaks against."""

    def support(self, word: str) -> float | None:
        """How much more the photo resembles the word than photos in general do. None if it has no embedding."""
        vector = self.vectors.get(word_prompt(word))
        return None if vector is None else float(self.embedding @ vector)

    def shows(self, word: str) -> bool:
        return word in self.confirmed or (self.support(word) or 0) >= SUPPORTED

    def is_plausible_guess(self, word: str) -> bool:
        """Whether a word that the draft lacks may be boosted. Any guest at a wedding resembles "bride"."""
        return word in self.confirmed if word in PEOPLE else self.shows(word)

    @property
    def table(self) -> Mapping[str, float]:
        return self.album_class.table if self.album_class else {}

    @property
    def occasion_words(self) -> list[str]:
        """The words that name the occasion itself, which no single photo has to show."""
        return telling_lemmas(self.album_class.occasion) if self.album_class and self.fits_class else []


def weigh_keywords(evidence: Evidence, owners: Sequence[str] = ()) -> tuple[Keyword, ...]:
    """Best first, with weights from 1 downwards. `owners` are the words that the user asked for."""
    own = telling_lemmas(evidence.draft)
    mentions: dict[str, float] = defaultdict(float, dict.fromkeys(own, 1.0))
    for draft, nearness in evidence.neighbours:
        for word in telling_lemmas(draft):
            mentions[word] += nearness

    weights = {
        word: max(UNLISTED, evidence.table.get(word, 0)) * amount**0.5
        for word, amount in mentions.items()
        if word not in evidence.rival_words and (word in own or evidence.is_plausible_guess(word))
    }
    weights |= {word: max(OCCASION, weights.get(word, 0)) for word in evidence.name_words}
    weights |= {word: max(CONFIRMED, weights.get(word, 0)) for word in evidence.subjects}
    top = max([1.0, *weights.values()])
    weights |= {word: top for word in owners if word in own or evidence.shows(word)}
    best = sorted(weights.items(), key=lambda item: (-item[1], item[0] not in owners))[:MAX_KEYWORDS]
    return tuple(Keyword(word, round(weight / top, 2)) for word, weight in best)
