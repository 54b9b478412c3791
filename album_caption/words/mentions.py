"""Finding a name in what people type as a folder's name or a tag: "AnaTom", "Anas wedding", "anawedding"."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from album_caption.english.lexicon import readings, spelled
from album_caption.photos.gazetteer import UNSPACED, plain

TELLING_LETTERS = 5
"""A name this long counts anywhere inside a longer word, as in "lisbonbirthday"."""
JOINED_LETTERS = 3
"""A name this long counts only at either end of one."""

# Digits part words, and so does a capital after a small letter.
WORD = re.compile(r"[^\W\d_](?:(?!(?<=[a-z])[A-Z])[^\W\d_]|[\u0300-\u036f])*")


def holds(word: str, names: Collection[str]) -> bool:
    """Both are `plain`. An English word holds no shorter name: Christmas is not about Chris."""
    for name in (name for name in names if name in word):
        if word in (name, f"{name}s") or name >= UNSPACED:
            return True
        is_joined = len(name) >= JOINED_LETTERS and (word.startswith(name) or word.endswith(name))
        if (is_joined or len(name) >= TELLING_LETTERS) and not readings(word) and spelled(word) == word:
            return True
    return False


def unless_named(text: str | None, names: Sequence[str] | None) -> str | None:
    """The text, if it holds no word of any of these names."""
    if not text or not names:
        return text or None
    parts = {plain(part) for name in names for part in re.split(r"[\s-]", name) if len(part) > 1}
    parts -= {"", "the", "and", "of"}
    # McKay is one word as typed, and two by its capitals.
    words = map(plain, [*WORD.findall(text), *re.split(r"[\W\d_]+", unicodedata.normalize("NFC", text))])
    # In an unspaced script a name may run over a space.
    is_inside = holds(plain(text), [part for part in parts if part >= UNSPACED])
    return None if is_inside or any(holds(word, parts) for word in words) else text
