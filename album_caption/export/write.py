"""Putting a format's file in place, but never over what a person wrote or edited."""

import hashlib
import os
import re
from collections.abc import Callable
from pathlib import Path

from album_caption.album import Album
from album_caption.errors import AlbumError, first_line
from album_caption.export import json_format, markdown
from album_caption.files import write_text

WRITERS: dict[str, tuple[str, Callable[[Album, str, str], str]]] = {
    "markdown": (".md", markdown.render),
    "json": (".json", json_format.render),
}

# A file of ours carries the hash that it has with this in the hash's place.
_BLANK = "album-caption:" + "0" * 16
_CHECKSUM = re.compile(r"album-caption:[0-9a-f]{16}")


def write_album(album: Album, format_name: str, out: Path | None = None, *, by_trip: bool = False) -> Path:
    suffix, render = WRITERS[format_name]
    folder, stem, link_base = album.folder.resolve(), "album-caption", ""
    if out:
        # Two albums may have one name, but not one path.
        stem = f"{folder.name[:50]}-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:6]}"
        link_base = f"{Path(os.path.relpath(folder, out.resolve())).as_posix()}/"
    if by_trip:
        stem += "-" + re.sub(r"[^\w-]+", "-", album.events[0].id)[:50]
    path = (out or album.folder) / f"{stem}{suffix}"
    text = _signed(render(album, _BLANK, link_base))
    present = _read(path)
    if present is not None and not (_CHECKSUM.search(present) and _signed(present) == present):
        raise AlbumError(f"{path} was written or edited by someone else, so it is kept; move it, or use --out")
    if present != text:
        write_text(path, text)
    return path


def _signed(text: str) -> str:
    # As write_text would store it, so that a name that is not UTF-8 reads back the same.
    blank = _CHECKSUM.sub(_BLANK, text).encode(errors="backslashreplace")
    return blank.decode().replace(_BLANK, f"album-caption:{hashlib.sha256(blank).hexdigest()[:16]}")


def _read(path: Path) -> str | None:
    try:
        return path.read_text(encoding="utf-8", errors="replace") if os.path.lexists(path) else None
    except OSError as error:
        raise AlbumError(f"cannot check {path} before replacing it: {first_line(error)}") from error
