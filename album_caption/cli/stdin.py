"""Folders named on standard input."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from album_caption.errors import AlbumCaptionError, UsageError

STDIN = Path("-")
LONGEST_NAME = 100_000


def folders_named(arguments: Sequence[Path], null: bool) -> Iterator[Path]:
    """The folders among the arguments, with those from stdin in place of a dash."""
    if null and STDIN not in arguments:
        raise UsageError("-0 is for names on stdin; give - as the folder")
    return chain.from_iterable(_read(null) if argument == STDIN else [argument] for argument in arguments)


def _read(null: bool) -> Iterator[Path]:
    """Each name as soon as it has come."""
    ending, unfinished = b"\0" if null else b"\n", b""
    # Python's own stdin cannot be left waiting on a thread when the program ends.
    while (data := os.read(0, 65536)) or unfinished:
        if not null and b"\0" in data:
            raise UsageError("stdin holds NUL bytes: add -0 for the output of find -print0, or save the list as UTF-8")
        *names, unfinished = (unfinished + (data or ending)).split(ending)
        if len(unfinished) > LONGEST_NAME:
            raise AlbumCaptionError(f"a name on stdin is longer than the limit of {LONGEST_NAME} bytes")
        for name in map(os.fsdecode, names):
            if tidy := name if null else _tidied(name):
                yield Path(tidy)


def _tidied(name: str) -> str:
    """A list made by hand or on Windows has carriage returns, quotes and a byte order mark."""
    if os.path.isdir(name):  # noqa: PTH112
        return name
    return name.strip('\ufeff \t\r"')
