"""Edits of files that are wholly ours. They are signed, so that one which a person has edited is left alone."""

from collections.abc import Callable
from pathlib import Path

from album_caption import ownership
from album_caption.errors import UnreadableError
from album_caption.export.edits import Edit


def text_file(path: Path, text: str) -> Edit:
    """Write this text, which holds `ownership.BLANK`."""
    # A file's name need not be UTF-8.
    return replacement(path, lambda present: ownership.sign(text.encode(errors="backslashreplace")))


def replacement(path: Path, make: Callable[[bytes | None], bytes]) -> Edit:
    """Write the signed bytes that `make` gives. It is handed our earlier file, if there is one."""

    def add(theirs: bytes | None, present: bytes | None) -> bytes:
        if theirs is not None:
            raise UnreadableError("it was written or edited by someone else, so it is kept; move it, or use --out")
        return make(present)

    return Edit(path, _strip, add, is_needed=True)


def removal(path: Path) -> Edit:
    """Remove the file if it is ours, and say so if it was ours until a person edited it."""
    return Edit(path, strip_or_refuse)


def strip_or_refuse(data: bytes) -> bytes | None:
    if ownership.is_signed(data):
        return None
    if ownership.was_signed(data):
        raise UnreadableError("it was edited since")
    return data


def _strip(data: bytes) -> bytes | None:
    return None if ownership.is_signed(data) else data
