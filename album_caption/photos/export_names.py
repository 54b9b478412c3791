"""The names that photo services give to files and folders, in any language. The words are in exports.toml."""

import re
import tomllib
import unicodedata
from functools import cache

from album_caption.bundled import RESOURCES

LONGEST_STEM = 46
"""Takeout cuts a file's name to about this many characters before it adds a copy's number and the extension."""

COPY_NUMBER = re.compile(r"\(\d+\)$")


def fold(name: str) -> str:
    """Return the name as it is compared. Unpacking on macOS decomposes accents, and Google uses no-break spaces."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFC", name).replace("\xa0", " ").lower()


@cache
def words_for(kind: str) -> frozenset[str]:
    return frozenset(fold(word) for word in _table()[kind])


def without_edit_suffix(stem: str) -> str:
    """Return the folded stem of the original, given that of an edited copy. Any other stem stays as it is."""
    original = _edit_suffix().sub("", stem)
    if original != stem or len(stem) < LONGEST_STEM:
        return original
    # The cut may have gone through the suffix.
    start, _, end = stem.rpartition("-")
    if start and any(word.startswith(end) for word in words_for("edited")):
        return start
    return stem


def is_untitled(name: str) -> bool:
    """Whether the name is "Untitled" or "Untitled(3)", in any language."""
    return _without_number(name) in words_for("untitled")


def is_automatic_name(name: str) -> bool:
    """Whether a service gave a folder this name, as with "Untitled" and "Photos from 2019"."""
    plain = _without_number(name)
    is_year_folder = re.sub(r"\d{4}", "#", plain).rstrip("._") in words_for("years")
    return is_year_folder or is_untitled(name) or plain in words_for("special")


def _without_number(name: str) -> str:
    return COPY_NUMBER.sub("", fold(name).strip()).strip()


@cache
def _edit_suffix() -> re.Pattern[str]:
    words = "|".join(map(re.escape, sorted(words_for("edited"))))
    return re.compile(rf"(?<=.)[-_ ](?:{words})(?:-\d+$|(?=\(\d+\)$)|$)")


@cache
def _table() -> dict[str, list[str]]:
    return tomllib.loads((RESOURCES / "exports.toml").read_text(encoding="utf-8"))
