"""Finding a name in what people type as a folder's name or a tag: "AnaTom", "Anas wedding", "anawedding"."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate

from album_caption.language.english.lexicon import readings, spelled
from album_caption.spelling import UNSPACED, fold

TELLING_LETTERS = 5
"""A name this long counts anywhere inside a longer word, as in "lisbonbirthday"."""
JOINED_LETTERS = 3
"""A name this long counts only at either end of one."""
LONGEST_NAME = 12
"""In words."""

# Digits part words, and so does a capital after a small letter.
WORD = re.compile(r"[^\W\d_](?:(?!(?<=[a-z])[A-Z])[^\W\d_]|[\u0300-\u036f])*")


class NameFinder:
    def __init__(self, names: Collection[str], whole_names: Collection[str] = ()) -> None:
        """Any word of one of the `names` counts, but only all of one of the `whole_names`."""
        words = {fold(word) for name in names for word in re.split(r"[\s-]", name) if len(word) > 1}
        self._words = words - {"", "the", "and", "of"}
        self._wholes = {fold(name) for name in (*names, *whole_names)} - {""}
        self._unspaced = [name for name in self._words | self._wholes if len(name) > 1 and name >= UNSPACED]

    def is_in(self, text: str) -> bool:
        if not self._wholes:
            return False
        # In an unspaced script a name may run over a space.
        if any(name in fold(text) for name in self._unspaced):
            return True
        # McKay is one word as typed, and two by its capitals.
        for typed in (WORD.findall(text), re.split(r"[\W\d_]+", unicodedata.normalize("NFC", text))):
            words = [fold(word) for word in typed if word]
            if any(holds(word, self._words) for word in words) or not self._wholes.isdisjoint(_runs(words)):
                return True
        return False


def holds(word: str, names: Collection[str]) -> bool:
    """Whether a word is or contains one of the names. All are folded. Christmas is English, and not about Chris."""
    for name in (name for name in names if name in word):
        if word in (name, f"{name}s"):
            return True
        is_joined = len(name) >= JOINED_LETTERS and (word.startswith(name) or word.endswith(name))
        if (is_joined or len(name) >= TELLING_LETTERS) and not readings(word) and spelled(word) == word:
            return True
    return False


def _runs(words: Sequence[str]) -> Iterator[str]:
    """Every run of neighbouring words that could be one name, joined."""
    for start in range(len(words)):
        yield from accumulate(words[start : start + LONGEST_NAME])
