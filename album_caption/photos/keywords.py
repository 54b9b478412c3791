"""Keywords, of which some programs write a whole list into one item."""

import re
from collections.abc import Iterable, Sequence

# A comma between digits is part of a number.
_COMMA = re.compile(r"[,\uff0c\u3001](?!(?<=\d,)\d{3}\b)")
_SEMICOLON = re.compile(r"[;\uff1b]")
_SPACED_COMMA = re.compile(r",\s")


def split_keywords(items: Sequence[str]) -> tuple[str, ...]:
    """Return the keywords of one field, with "harbour,holiday" split and "Washington, D.C." left whole."""
    parts = [part.strip() for item in items for part in _SEMICOLON.split(item) if part.strip()]
    keywords = []
    for part in parts:
        words = [word.strip() for word in _COMMA.split(part)]
        is_name = len(words) == 2 and all(word[:1].isupper() for word in words)
        # Beside other items, the program has shown that it knows how to write a list.
        if _SPACED_COMMA.search(part) and (is_name or len(parts) > 1):
            keywords.append(part)
        else:
            keywords += words
    return unique_keywords(keywords)


def unique_keywords(keywords: Iterable[str]) -> tuple[str, ...]:
    """Return each keyword once, in its first spelling."""
    first: dict[str, str] = {}
    for keyword in keywords:
        if keyword:
            first.setdefault(keyword.casefold(), keyword)
    return tuple(first.values())
