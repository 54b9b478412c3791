"""A key photo's keywords: words from drafts around it, weighed by the class and checked against the photo."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from album_caption.album import Keyword
from album_caption.classes import AlbumClass, word_prompt
from album_caption.english.lexicon import telling_lemmas

MAX_KEYWORDS = 6
UNLISTED = 0.15
"""The weight of a word that is not in the class's table."""
CLASS_ALONE = 0.5
"""The evidence for a word of the class's table that no draft has, where the photo's own draft gives 1."""
# How much more a photo must resemble a word than the corpus's mean photo does, in cosine. These were
# read off the tuning half of the caption set, where one word in fifty passes 0.05.
PLAUSIBLE, SUPPORTED, EVIDENT = 0.015, 0.04, 0.055


@dataclass(frozen=True, slots=True, eq=False)
class Evidence:
    """What is known of one key photo when its words are chosen."""

    draft: str
    neighbours: Sequence[tuple[str, float]]
    """Their drafts, and their nearness."""
    album_class: AlbumClass | None
    fits_class: bool
    """Whether the photo itself looks like the occasion, so that its caption may name it."""
    rival_words: frozenset[str]
    """The names of other occasions."""
    look: np.ndarray
    """The photo's embedding less the corpus's mean."""
    vectors: Mapping[str, np.ndarray]

    def support(self, word: str) -> float | None:
        """None for a word that has no embedding."""
        vector = self.vectors.get(word_prompt(word))
        return None if vector is None else float(self.look @ vector)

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

    weights = {}
    for word in dict.fromkeys([*mentions, *evidence.table]):
        bar = SUPPORTED if word in mentions else EVIDENT
        is_backed = word in own or (evidence.support(word) or 0) >= bar
        if is_backed and word not in evidence.rival_words:
            weights[word] = (
                max(UNLISTED, evidence.table.get(word, 0)) * mentions.get(word, CLASS_ALONE) ** 0.5
            )
    top = max([1.0, *weights.values()])
    weights |= {word: top for word in owners if word in own or (evidence.support(word) or 0) >= SUPPORTED}
    best = sorted(weights.items(), key=lambda item: (-item[1], item[0] not in owners))[:MAX_KEYWORDS]
    return tuple(Keyword(word, round(weight / top, 2)) for word, weight in best)
