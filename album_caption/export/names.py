"""What our files are called."""

import hashlib
import os
import re
from pathlib import Path

from album_caption.album import Album

IN_ALBUM = "album-caption"


def out_name(folder: Path, shown: str | None = None) -> str:
    """Under --out: the folder's name, or what may be `shown` of it, and a hash."""
    # Hugo, sigal and undo pass over a name that starts with a dot.
    name = (folder.resolve().name if shown is None else shown).lstrip(".")
    return f"{name[:50] or 'album'}-{path_hash(folder)}"


def path_hash(folder: Path) -> str:
    """Two albums may have one name, but not one path."""
    return hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:6]


def trip_part(album: Album) -> str:
    return "-" + re.sub(r"[^\w-]+", "-", album.events[0].id)[:50]
