"""Is this file ours? We replace or remove a whole file only if it proves that we wrote it.

There are three proofs:

- `marked`: a mark near its start, for what nobody edits by hand, such as a model.
- `signed`: a checksum inside it, for pages, which an edit makes the editor's.
- `stamped`: a checksum in a hidden file beside it, for editable formats that have no room for one.
"""

import hashlib
import os
import re
from collections.abc import Callable
from pathlib import Path

from album_caption.errors import AlbumError
from album_caption.files import write_bytes

Proof = Callable[[Path], bool]

MARK_WITHIN_BYTES = 1000
BLANK = "album-caption:" + "0" * 16
"""Stands where a signed file's checksum will be. The checksum is of the file with this in its place."""
SIGNATURE = f"<!-- Written by album-caption, which will not replace it once you edit it. {BLANK} -->"

_CHECKSUM = re.compile(rb"album-caption:[0-9a-f]{16}")


def is_ours(path: Path, proof: Proof) -> bool:
    """Whether there is a file at `path` that has this proof. One that cannot be read is not ours."""
    try:
        return path.is_file() and proof(path)
    except OSError:
        return False


def may_write(path: Path, proof: Proof) -> bool:
    """Whether nothing is at `path`, or a file of ours."""
    return not os.path.lexists(path) or is_ours(path, proof)


def check_target(path: Path, proof: Proof, kind: str) -> None:
    """Refuse to replace anything but a file of ours. `kind` is its name in the message, such as "weights file"."""
    if not may_write(path, proof):
        raise AlbumError(f"{path} exists and is not a {kind}, so it is kept; choose another name")


def marked(mark: bytes) -> Proof:
    """The proof that a file has these bytes near its start."""

    def has_mark(path: Path) -> bool:
        with path.open("rb") as file:
            return mark in file.read(MARK_WITHIN_BYTES)

    return has_mark


def signed(path: Path) -> bool:
    """The proof that a file is as `sign` made it."""
    return is_signed(path.read_bytes())


def sign(data: bytes) -> bytes:
    """The data with its checksum in place of BLANK."""
    blank = _CHECKSUM.sub(BLANK.encode(), data)
    checksum = f"album-caption:{hashlib.sha256(blank).hexdigest()[:16]}"
    return blank.replace(BLANK.encode(), checksum.encode())


def was_signed(data: bytes) -> bool:
    """Whether the data has a checksum, be it right or wrong."""
    return bool(_CHECKSUM.search(data))


def is_signed(data: bytes) -> bool:
    """Whether the data is as `sign` made it."""
    # Git may have changed a text's line ends.
    versions = (data, data.replace(b"\r\n", b"\n"))
    return was_signed(data) and any(sign(version) == version for version in versions)


def stamped(path: Path) -> bool:
    """The proof that a file is as `write_stamped` left it."""
    return _digest(path.read_bytes()) in _stamp_of(path).read_bytes()


def write_stamped(path: Path, data: bytes) -> None:
    """Write a file and its stamp."""
    # The stamp covers the old and the new contents, so that a kill between the two writes does not look like an edit.
    old = path.read_bytes() if path.exists() else data
    write_bytes(_stamp_of(path), _digest(old) + _digest(data))
    write_bytes(path, data)


def _stamp_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.sha256")


def _digest(data: bytes) -> bytes:
    return f"{hashlib.sha256(data).hexdigest()}\n".encode()
