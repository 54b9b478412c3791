"""Lists, articles and capitals."""

import zlib
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def series(phrases: Sequence[str]) -> str:
    """ "A, B and C". A comma marks the last joint where it could be read as part of a phrase."""
    if len(phrases) < 2:
        return "".join(phrases)
    is_ambiguous = " of the " in phrases[-2] or any(" and " in phrase for phrase in phrases[-2:])
    joint = ", and " if is_ambiguous else " and "
    return ", ".join(phrases[:-1]) + joint + phrases[-1]


def from_to(phrases: Sequence[str]) -> str:
    """ "From A and B to C", for two phrases or more."""
    half = (len(phrases) + 1) // 2
    return f"from {series(phrases[:half])} to {series(phrases[half:])}"


def with_article(words: str) -> str:
    """For our own words, none of which starts with a silent h or a long u."""
    return f"{'an' if words[0].lower() in 'aeiou' else 'a'} {words}"


def without_article(phrase: str) -> str:
    first, _, rest = phrase.partition(" ")
    return rest if first in ("a", "an", "the") else phrase


def sentence(*parts: str) -> str:
    """The parts that are not empty as one sentence, or nothing if all are."""
    text = " ".join(filter(None, parts)).replace(" ,", ",").strip(" ,")
    return text and f"{text[0].upper()}{text[1:]}."


def pick(seed: int, choices: Sequence[T]) -> T:
    """One of several equally good wordings. A seed gives unrelated picks from different lists."""
    return choices[zlib.crc32(f"{seed} {choices}".encode()) % len(choices)]
