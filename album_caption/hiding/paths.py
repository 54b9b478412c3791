"""From what the owner typed to paths on the disk, in any letter case and with either kind of slash."""

import os
import unicodedata
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path

from album_caption.errors import AlbumError
from album_caption.photos.scan import scan


class PathLookup:
    """Each folder is listed once, so make a new one when files may have changed."""

    def __init__(self) -> None:
        self.real_folder = cache(_real_path)
        self.above = cache(self._above)
        self._entries = cache(_entries_by_name)
        self._photos_below = cache(_photos_by_name)

    def real(self, path: Path) -> Path:
        """The one spelling of a file's path, however its folder was reached."""
        return self.real_folder(path.parent) / path.name

    def named(self, folder: Path, typed: str) -> list[Path]:
        """What is at this path from the folder, or else the photos of this name at any depth."""
        parts = split(typed)
        paths = self.at(folder, parts)
        if not paths and len(parts) == 1:
            return self._photos_below(folder).get(plain(parts[0]), [])
        return paths

    def names_like(self, folder: Path, typed: str) -> list[str]:
        """The folder's photos at any depth: by their paths if that is how `typed` is given, or else by their names."""
        paths = [path for same_name in self._photos_below(folder).values() for path in same_name]
        if len(split(typed)) > 1:
            return [path.relative_to(folder).as_posix() for path in paths]
        return [path.name for path in paths]

    def at(self, folder: Path, parts: tuple[str, ...]) -> list[Path]:
        """What is at this path. There are several if their names differ in case alone, and none is as typed."""
        paths = [folder]
        for part in parts:
            paths = [child for path in paths for child in self._children(path, part)]
        return paths

    def _above(self, folder: Path) -> frozenset[Path]:
        """The real paths of the folder and of all that hold it, as it was reached and where it really is."""
        reached = Path(os.path.abspath(folder))  # noqa: PTH100
        folders = set()
        for way in (folder, *reached.parents):
            real = self.real_folder(way)
            if real not in folders:
                folders.update([real, *real.parents])
        return frozenset(folders)

    def _children(self, folder: Path, name: str) -> list[Path]:
        # The listing comes first: a disk that ignores case would accept any spelling.
        entries = self._entries(folder).get(plain(name), [])
        if entries and name not in entries:
            return [folder / entry for entry in entries]
        return [folder / name] if os.path.lexists(folder / name) else []


def path_from(folder: Path, typed: str) -> str:
    """A path that was typed from the album or from the working folder, as it is reached from the album."""
    if not Path(typed).is_absolute() and (os.path.lexists(folder / typed) or not os.path.lexists(typed)):
        return typed
    # As typed first, since the album may hold a link to a folder elsewhere.
    way = os.path.relpath(typed, folder)
    if way.startswith("..") or not os.path.lexists(folder / way):
        way = os.path.relpath(_real_path(Path(typed).parent) / Path(typed).name, _real_path(folder))
    return Path(way).as_posix()


def split(typed: str) -> tuple[str, ...]:
    return Path(typed.replace("\\", "/")).parts


def plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _entries_by_name(folder: Path) -> dict[str, list[str]]:
    entries = defaultdict(list)
    with suppress(OSError):
        for path in sorted(folder.iterdir()):
            entries[plain(path.name)].append(path.name)
    return entries


def _photos_by_name(folder: Path) -> dict[str, list[Path]]:
    photos = defaultdict(list)
    with suppress(AlbumError):
        for item in scan(folder):
            path = folder / item.file
            photos[plain(path.name)].append(path)
    return photos
