"""Finding a name in what people type as a folder's name or a tag: "AnaTom", "Anas wedding", "anawedding".

A mention is missed only where it cannot be told from plain English, since dropping a title costs less than a leak.
"""

import calendar
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from album_caption.language.english.lexicon import FUNCTION_WORDS, readings, spelled
from album_caption.spelling import UNSPACED, fold

TELLING_LETTERS = 5
"""A name this long counts anywhere inside a longer word, as in "lisbonbirthday"."""
JOINED_LETTERS = 3
"""A name this long counts at either end of one."""
TOWN_WORD_LETTERS = 4
"""A shorter word of a town's name, such as San or Los, is shared by too many towns to tell of one."""
LONGEST_NAME = 12
"""In words."""

# Digits part words, and so does a capital after a small letter.
WORD = re.compile(r"[^\W\d_](?:(?!(?<=[a-z])[A-Z])[^\W\d_]|[\u0300-\u036f\u0900-\u0963\u0970-\u0eff\u3099\u309a])*")
_NAME_SEPARATOR = re.compile(r"[\s\d\-\u2010-\u2015_.,;&+/()\"\u00b7\u30fb]+")
_APOSTROPHE = re.compile(r"['`\u00b4\u2018\u2019\u02bb\u02bc]")
# Unicode does not take these for a letter with an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "\u0131": "i"})
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_CALENDAR = frozenset(name.lower() for name in (*calendar.month_name, *calendar.day_name))
_BEFORE_A_PLACE = frozenset(["in", "at", "near", "around", "from"])


@dataclass(frozen=True, slots=True)
class _Phrase:
    """A word of a text, or several in a row, joined and folded."""

    key: str
    is_one_word: bool
    has_capital: bool
    word_before: str


class PeopleFinder:
    """Finds a person by any word of their name."""

    def __init__(self, names: Iterable[str]) -> None:
        self._keys: set[str] = set()
        self._later_words: set[str] = set()
        for name in names:
            words = _main_words(name)
            # The given name comes first, unless a comma says otherwise.
            given = words if "," in name else words[:1]
            self._keys |= _spellings([name, *given])
            self._later_words |= _spellings(words)
            # Brien, of O'Brien.
            endings = [_APOSTROPHE.split(word)[-1] for word in words]
            self._later_words |= _spellings(ending for ending in endings if ending[:1].isupper())
        self._all = self._keys | self._later_words

    def is_in(self, text: str) -> bool:
        if _has_unspaced(text, self._all):
            return True
        for phrase in _phrases(text):
            if _is_one_of(phrase, self._keys) or _holds(phrase, self._all):
                return True
            # Ana Park is in "Dinner with the Parks", but not in "A day in the park".
            may_be_name = phrase.has_capital or text.islower()
            if _is_one_of(phrase, self._later_words) and (may_be_name or not is_ordinary(phrase.key)):
                return True
        return False


class TownFinder:
    """Finds a town by any telling word of its name, and by the whole of any other name that it or its parts have."""

    def __init__(self, names: Iterable[str], other_names: Iterable[str]) -> None:
        self._keys: set[str] = set()
        self._words: set[str] = set()
        for name in names:
            words = _main_words(name)
            self._keys |= _spellings([name, *map(" ".join, pairwise(words))])
            self._words |= _spellings(word for word in words if len(word) >= TOWN_WORD_LETTERS)
        self._other_keys = _spellings(name.removeprefix("The ") for name in other_names)
        self._joinable = self._keys | {key for key in self._other_keys if len(key) >= TELLING_LETTERS} | self._words

    def is_in(self, text: str) -> bool:
        if _has_unspaced(text, self._keys | self._other_keys):
            return True
        for phrase in _phrases(text):
            if _is_one_of(phrase, self._keys):
                return True
            # Berlin has a district called Wedding, and "New Year" says nothing of New York.
            is_place = phrase.has_capital and phrase.word_before in _BEFORE_A_PLACE
            if phrase.key in self._other_keys and (is_place or not is_ordinary(phrase.key)):
                return True
            inside = [key for key in self._joinable if phrase.is_one_word and key in phrase.key]
            telling = {key for key in inside if key in self._keys or not is_ordinary(key)}
            if _is_one_of(phrase, telling & self._words) or _holds(phrase, telling):
                return True
        return False


def words_of(text: str) -> list[str]:
    """Folded."""
    return [_fold(word) for word in WORD.findall(text)]


def without_plain_words(text: str) -> str:
    """The text without its plain English in lower case, but for the little words that may lead up to a name."""

    def kept(found: re.Match[str]) -> str:
        word = found[0]
        return "," if word not in FUNCTION_WORDS and word.islower() and is_ordinary(word) else word

    return WORD.sub(kept, text)


def is_ordinary(word: str) -> bool:
    """Whether a folded word is plain English. Christmas is, and so is not about Chris."""
    return word in FUNCTION_WORDS or word in _CALENDAR or spelled(word) != word or bool(readings(word))


def _main_words(name: str) -> list[str]:
    """The words of a name, without initials and without particles such as "van" and "upon"."""
    words = [word for word in _NAME_SEPARATOR.split(name) if len(word) > 1 and _fold(word) not in ("the", "and", "of")]
    if any(word[0].isupper() for word in words):
        # "Ana lima" is careless typing: a particle does not come last.
        return [word for word in words if not word.islower() or word in (words[0], words[-1])]
    return words


def _spellings(names: Iterable[str]) -> set[str]:
    """Each name folded, and as it is typed without its accents: Müller is Muller and Mueller."""
    keys = set()
    for name in names:
        spelt_out = unicodedata.normalize("NFC", name).lower().translate(_SPELT_OUT)
        keys.update([_fold(name), _fold(spelt_out)])
    return {key for key in keys if len(key) > 1 or key >= UNSPACED}


@lru_cache(maxsize=100_000)
def _fold(text: str) -> str:
    return fold(_APOSTROPHE.sub("", text)).translate(_PLAIN_LETTERS)


def _phrases(text: str) -> Iterator[_Phrase]:
    """Every run of neighbouring words that could be one name. McKay and O'Brien are two words each."""
    words = WORD.findall(_APOSTROPHE.sub(" ", text))
    keys = [_fold(word) for word in words]
    for start, word in enumerate(words):
        before = keys[start - 1] if start else ""
        yield _Phrase(keys[start], True, word[0].isupper(), before)
        for end in range(start + 2, min(start + LONGEST_NAME, len(words)) + 1):
            # "An apple" does not hold Ana, and "an a" spells her by chance.
            if not FUNCTION_WORDS.issuperset(keys[start:end]):
                yield _Phrase("".join(keys[start:end]), False, word[0].isupper(), before)


def _is_one_of(phrase: _Phrase, keys: set[str]) -> bool:
    """Also as a plural or a possessive."""
    return phrase.key in keys or phrase.key.removesuffix("s") in keys


def _holds(phrase: _Phrase, keys: Iterable[str]) -> bool:
    """Whether it is one word that was run together from one of the names and something else."""
    if not phrase.is_one_word:
        return False
    word = phrase.key
    for key in keys:
        if key in word and key != word:
            is_at_an_end = len(key) >= JOINED_LETTERS and (word.startswith(key) or word.endswith(key))
            if is_at_an_end or len(key) >= TELLING_LETTERS:
                return not (is_ordinary(word) or _is_known_place(word))
    return False


def _is_known_place(word: str) -> bool:
    """Havana is not about Ana."""
    from album_caption.places.lookup import population_of

    return population_of(word) > 0


def _has_unspaced(text: str, keys: Iterable[str]) -> bool:
    """In a script without spaces, a name may stand anywhere, and may run over a space."""
    folded = _fold(text)
    if folded.isascii():
        return False
    return any(key >= UNSPACED and key in folded for key in keys)
