"""What a file was before we wrote it, where it cannot tell that itself. Records lie in a hidden folder beside it.

A caption in a .txt file has no room for a mark, and a sidecar that was merged has lost its exact layout.
A record is one line of JSON, and then the earlier bytes.
"""

import hashlib
import json
import os
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from album_caption.errors import UnreadableError
from album_caption.files import TEMPORARY, write_bytes

FOLDER = ".album-caption"
SUFFIX = ".undo"
VERSION = 1


@dataclass(frozen=True, slots=True)
class Record:
    before: bytes | None


def keep(path: Path, versions: list[bytes | None], before: bytes | None, owner_of: Path | None) -> None:
    """Record that while the file is one of these `versions`, all but `before` is ours."""
    checksums = [_checksum(version) for version in versions if version is not None]
    head = json.dumps({"version": VERSION, "checksums": checksums, "existed": before is not None})
    # The copy is as private as the file.
    write_bytes(place_of(path), f"{head}\n".encode() + (before or b""), like=path, owner_of=owner_of)


def recall(path: Path, present: bytes) -> Record | None:
    """The file's record. None if it has none, or has been edited since."""
    place = place_of(path)
    if not place.is_file():
        return None
    line, _, before = place.read_bytes().partition(b"\n")
    with suppress(ValueError, TypeError, KeyError):
        head = json.loads(line)
        if head["version"] == VERSION:
            if _checksum(present) not in head["checksums"]:
                return None
            return Record(before if head["existed"] else None)
    raise UnreadableError(f"its record {place} is damaged, or from a newer version")


def forget(path: Path) -> None:
    place_of(path).unlink(missing_ok=True)
    with suppress(OSError):  # Other records are left.
        (path.parent / FOLDER).rmdir()


def forget_all(folder: Path, but: list[Path]) -> None:
    """Remove a folder's records, also those of files that were edited or deleted, and half-written ones."""
    records = folder / FOLDER
    if not records.is_dir() or records.is_symlink():
        return
    kept = set(map(place_of, but))
    for place in [*records.glob(f"*{SUFFIX}"), *records.glob(TEMPORARY)]:
        if place not in kept:
            place.unlink()
    with suppress(OSError):  # Some were kept.
        records.rmdir()


def place_of(path: Path) -> Path:
    """Where a file's record is."""
    folder = path.parent / FOLDER
    if folder.is_symlink():
        raise UnreadableError(f"{folder} is a link")
    # A copy to or from a Mac may change how a name's accents are stored.
    return folder / (_checksum(os.fsencode(unicodedata.normalize("NFC", path.name))) + SUFFIX)


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]
