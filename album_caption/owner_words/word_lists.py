"""The lists of resources/folder_words.toml."""

import tomllib
from functools import cache
from typing import Any

from album_caption.bundled import RESOURCES
from album_caption.spelling import fold


def is_listed(word: str, *lists: str) -> bool:
    return any(fold(word) in _words(name) for name in lists)


def proper_spelling(words: str) -> str | None:
    return next((name for name in _table()["spellings"] if fold(name) == fold(words)), None)


def month_called(word: str) -> int | None:
    """The month's number, from 1."""
    return _months().get(fold(word))


@cache
def _words(name: str) -> frozenset[str]:
    listed = _table()[name]
    return frozenset(map(fold, listed.split() if isinstance(listed, str) else listed))


@cache
def _months() -> dict[str, int]:
    return {fold(name): number for number, names in enumerate(_table()["months"], 1) for name in names.split()}


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "folder_words.toml").read_text(encoding="utf-8"))
