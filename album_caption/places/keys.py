"""The form in which names of places are compared, so that "sao_paulo" finds São Paulo."""

import re
import unicodedata
from typing import NamedTuple

from album_caption.spelling import UNSPACED

_HAN = "\u3400-\u9fff"
_KATAKANA = "\u30a1-\u30fa\u30fc"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0970-\u0eff\u3099\u309a"
_LETTERS = rf"(?:[^\W\d_{_HAN}{_KATAKANA}]|[{_MARKS}])+"
# Chinese and Japanese have no spaces, so each character counts as a word.
_WORD = re.compile(rf"[{_HAN}]|[{_KATAKANA}][{_KATAKANA}\u3099\u309a]*|{_LETTERS}(?:['\u2019\u2018]{_LETTERS})*")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")

_UNACCENTED = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "\u0131": "i"}
_DROPPED = [*map(chr, range(0x300, 0x370)), "'", "\u2018", "\u2019", "\u02bb"]
_FOLDING = str.maketrans({**_UNACCENTED, **dict.fromkeys(_DROPPED, "")})
_SHORT_FORMS = {"saint": "st", "sankt": "st", "mount": "mt", "fort": "ft"}


class Word(NamedTuple):
    key: str
    start: int
    end: int
    has_capital: bool


def split_words(text: str) -> list[Word]:
    """The words of a text, without case or accents. "NewYork2019" has two."""
    words = []
    for match in _WORD.finditer(text):
        start = match.start()
        for part in _HUMP.split(match.group()):
            key = unicodedata.normalize("NFKD", part).casefold().translate(_FOLDING)
            if key:
                words.append(Word(_SHORT_FORMS.get(key, key), start, start + len(part), part[0].isupper()))
            start += len(part)
    return words


def key_of(name: str) -> str:
    return " ".join(word.key for word in split_words(name))


def is_short(key: str) -> bool:
    """Whether it has too few letters to tell a place from a word. Two Chinese characters are enough."""
    if key >= UNSPACED:
        return len(key) < 2
    return len(key) <= 4
