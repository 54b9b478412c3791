"""Finding a library's album from the way a person, Windows or a spreadsheet writes its path."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from album_caption.errors import AlbumError, UsageError


class AlbumNames:
    def __init__(self, names: Sequence[str]) -> None:
        self._exact = set(names)
        self._by_loose_form: dict[str, list[str]] = defaultdict(list)
        for name in names:
            self._by_loose_form[loose_form(name)].append(name)

    def find(self, text: str) -> str | None:
        """Find the one album that the text can mean."""
        if text in self._exact:
            return text
        matches = self._by_loose_form.get(loose_form(text), [])
        if len(matches) == 1:
            return matches[0]
        if _posix(text) in matches:
            return _posix(text)
        return None


def loose_form(text: str) -> str:
    """Drop the differences of case, spacing, slashes and number format."""
    words = unicodedata.normalize("NFKC", text).split()
    plain = _posix(" ".join(words)).casefold()
    # A spreadsheet takes the folder 007 for a number, and may save it as 7 or 7.0.
    if number := re.fullmatch(r"0*(\d+)(?:[.,]0{1,2})?", plain):
        return number[1]
    return plain


def find_liked(library: Path, albums: Sequence[str], liked: Sequence[str | os.PathLike[str]]) -> set[str]:
    """Find the liked albums. Each is a path in the library, or from the working folder as a shell completes it."""
    if not liked:
        raise UsageError("name at least one liked album")
    root = library.resolve()
    names = AlbumNames(albums)
    found = set()
    for album in liked:
        text = os.fspath(album)
        name = None
        path = Path(text).resolve()
        if path.is_relative_to(root):
            name = names.find(str(path.relative_to(root)))
        name = name or names.find(text) or _find_linked(root, albums, text)
        if not name:
            raise AlbumError(f"{library} has no album {text}; {_advice(text, albums)}")
        found.add(name)
    return found


def _find_linked(root: Path, albums: Sequence[str], text: str) -> str | None:
    """Find the album that is the same folder through a link."""
    targets = (Path(text).resolve(), (root / text).resolve())
    for name in albums:
        if (root / name).resolve() in targets:
            return name
    return None


def _advice(text: str, albums: Sequence[str]) -> str:
    if close := get_close_matches(text, albums, 1):
        return f"did you mean {close[0]}?"
    return "an album is a folder with photos in it"


def _posix(text: str) -> str:
    return Path(text.replace("\\", "/")).as_posix()
