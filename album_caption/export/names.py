"""What our files are called. Under --out that is NAME-HASH, then a part for the trip, then the format's suffix."""

import hashlib
import os
import re
from pathlib import Path

from album_caption.album import Album
from album_caption.export.job import WritingOptions
from album_caption.export.writers import Format
from album_caption.story.audience import Audience

IN_ALBUM = "album-caption"
NAMELESS = "album"
HASH_DIGITS = 6
LONGEST_PART = 50
TRIP_PART = r"-(?:\d{8}-\d{6}(?:-\d+)?|undated[\w-]*)"
"""The pattern of what `trip_part` gives."""


def destination(album: Album, audience: Audience, kind: Format, options: WritingOptions) -> Path:
    """The format's file for this album, or the folder for its files."""
    ending = trip_part(album, kind, options) + kind.suffix
    if options.out:
        return options.out / f"{out_name(album.folder, audience)}{ending}"
    if kind.is_per_photo:
        return album.folder
    return album.folder / f"{IN_ALBUM}{ending}"


def out_name(folder: Path, audience: Audience) -> str:
    """The folder's name, if the audience may read it, and a hash."""
    name = folder.resolve().name
    if not audience.may_read(name):
        name = nameless(folder)
    # Hugo, sigal and undo pass over a name that starts with a dot.
    name = name.lstrip(".")[:LONGEST_PART] or NAMELESS
    return f"{name}-{path_hash(folder)}"


def nameless(folder: Path) -> str:
    """What stands for a name that is withheld. It has more of the hash, since many albums may have no other name."""
    return f"{NAMELESS}-{_digest(folder.resolve())[-HASH_DIGITS:]}"


def path_hash(path: Path) -> str:
    """Two albums may have one name, but not one path."""
    return _digest(path.resolve())[:HASH_DIGITS]


def trip_part(album: Album, kind: Format, options: WritingOptions) -> str:
    """What tells the trips of one folder apart, where each has its own file or gallery."""
    shares_folder = kind.is_per_photo and not kind.is_published
    if not options.by_trip or shares_folder or not album.events:
        return ""
    first = album.events[0]
    if kind.is_published and not first.start:
        # An undated event's id is its folder's name, which may be a person's or the home town's.
        return f"-undated-{path_hash(album.folder / first.id)}"
    return "-" + re.sub(r"[^\w-]+", "-", first.id)[:LONGEST_PART]


def with_suffix(file: str, suffix: str) -> str:
    return file.rpartition(".")[0] + suffix


def _digest(path: Path) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()
