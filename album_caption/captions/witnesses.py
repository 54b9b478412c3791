"""Checking a caption's words against the photo's other captions and against its embedding."""

from collections import Counter
from collections.abc import Sequence

from album_caption.captions.keywords import PLAUSIBLE, WEAK, Evidence
from album_caption.language.english.lexicon import NUMBERS, PEOPLE, content_lemmas, split_words, telling_lemmas

SEXES = frozenset(("man", "woman", "boy", "girl", "lady"))
ROLES = PEOPLE - SEXES - {"person", "people", "group", "crowd", "child", "baby"}
MOST = 0.75
"""The share of a photo's captions that must agree on a word which its embedding does not support."""


class Witnesses:
    """Asked in different words, the captioner keeps what it sees and varies what it guesses."""

    def __init__(self, texts: Sequence[str], evidence: Evidence) -> None:
        self._count, self._evidence = len(texts), evidence
        self.mentions = Counter(word for text in texts for word in {*content_lemmas(text), *_counts(text)})
        self._in_draft = set(content_lemmas(evidence.draft))
        self._nearby = {word for draft, _ in evidence.neighbours for word in telling_lemmas(draft)}

    def trust(self, word: str) -> float:
        """How far the other captions, the neighbours and the photo agree with a word, from 0 to 1."""
        agreement = (self.mentions[word] - 1) / max(1, self._count - 1)
        return min(1.0, agreement + 0.3 * (word in self._nearby) + 0.3 * self._evidence.shows(word))

    def doubts(self, text: str) -> tuple[str, ...]:
        """The lemmas of a caption that may be false. A caption without rivals has none."""
        if self._count == 1:
            return ()
        claims = [word for word in content_lemmas(text) if word in PEOPLE or telling_lemmas(word)]
        return tuple(word for word in (*claims, *_counts(text)) if not self._is_sound(word))

    def _is_sound(self, word: str) -> bool:
        evidence, share = self._evidence, self.mentions[word] / self._count
        if word in evidence.rival_words:
            return False
        if word in evidence.confirmed or word in evidence.occasion_words:
            return True
        if word in evidence.ruled_out:
            return False
        if word in NUMBERS:
            return share >= MOST and word in NUMBERS[:3]
        if word in ROLES:
            # The boost and the occasion in the prompt suggest roles, so only the draft is a witness.
            return word in self._in_draft and (share >= MOST or evidence.shows(word))
        if word in PEOPLE:
            return word not in SEXES or share >= 0.5
        if word in evidence.table and word not in self._in_draft and not evidence.shows(word):
            return False
        support = evidence.support(word)
        if support is None:
            return share >= MOST
        is_seconded = self.mentions[word] > 1 or word in self._nearby
        if evidence.shows(word):
            return is_seconded or word in self._in_draft
        return (share >= MOST and support >= PLAUSIBLE) or (is_seconded and support >= WEAK)


def _counts(text: str) -> set[str]:
    return set(split_words(text)) & set(NUMBERS[1:])
