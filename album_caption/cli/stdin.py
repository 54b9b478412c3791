"""Folders named on standard input."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from album_caption.errors import AlbumCaptionError, UsageError

STDIN = Path("-")
LONGEST_NAME = 100_000


def folders_named(arguments: Sequence[Path], null: bool) -> Iterator[Path]:
    if null and STDIN not in arguments:
        raise UsageError("-0 is for names on stdin; give - as the folder")
    return (folder for argument in arguments for folder in (_read(null) if argument == STDIN else [argument]))


def _read(null: bool) -> Iterator[Path]:
    """Each name as soon as it has come. Python's own stdin cannot be left waiting on a thread when the program ends."""
    ending, rest = b"\0" if null else b"\n", b""
    while (data := os.read(0, 65536)) or rest:
        if not null and b"\0" in data:
            raise UsageError("stdin holds NUL bytes: add -0 for the output of find -print0, or save the list as UTF-8")
        *names, rest = (rest + (data or ending)).split(ending)
        if len(rest) > LONGEST_NAME:
            raise AlbumCaptionError(f"a name on stdin is longer than the limit of {LONGEST_NAME} bytes")
        for name in map(os.fsdecode, names):
            # A list made by hand or on Windows has carriage returns, quotes and a byte order mark.
            tidy = name if null or os.path.isdir(name) else name.strip('\ufeff \t\r"')  # noqa: PTH112
            yield from [Path(tidy)] if tidy else ()
