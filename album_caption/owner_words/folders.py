"""The folders whose names may say something about an album."""

from pathlib import Path

PARENTS = 2
"""Enough for "2019/Italy/Day 3". Further up, names are about the disk and not the photos."""
ACCOUNTS = ("home", "Users")
"""The folders in these are named for people."""


def named_folders(album: Path) -> list[Path]:
    """The album's folder and the nearest ones above it, but never a home folder or any above one's own."""
    folder, home = album.resolve(), Path.home()
    nearest = [path for path in (folder, *folder.parents[:PARENTS]) if not home.is_relative_to(path)]
    return [path for path in nearest if path == folder or path.parent.name not in ACCOUNTS]
