"""Finding the photos under a folder, and the sidecars of each, without opening any file."""

import os
import stat
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from album_caption.errors import AlbumError, first_line
from album_caption.photo import SkipKind, Skipped
from album_caption.photos.export_names import fold, words_for
from album_caption.photos.kinds import MEDIA, extension
from album_caption.photos.packages import check_outside_packages, enclosing_package, package_advice
from album_caption.photos.sidecars import Listing, Sidecars, cached_lister

MAX_DEPTH = 100

_LITTER_STARTS = (".", "@", "synofile_thumb_", "synophoto_thumb_")
_LITTER_FOLDERS = frozenset(
    (
        "#recycle", "#snapshot", "$recycle.bin", "system volume information", "lost+found", "__macosx",
        "thumbnails", "lightroom catalog", "recently deleted", "trash", "recycler", "network trash folder",
    )
)  # fmt: skip
_LIGHTROOM_PREVIEWS = (".lrdata", ".lrcat-data")
_ARCHIVES = (".zip", ".tgz", ".tar", ".tar.gz", ".7z", ".rar")
# Windows' OFFLINE, RECALL_ON_OPEN and RECALL_ON_DATA_ACCESS attributes, and macOS' SF_DATALESS flag.
_WINDOWS_PLACEHOLDER = 0x1000 | 0x40000 | 0x400000
_MACOS_PLACEHOLDER = 0x40000000
_PLACEHOLDER = "a cloud placeholder that is not downloaded"


@dataclass(frozen=True, slots=True)
class Found:
    """A file, known by its size and times."""

    path: str
    file: str
    size: int
    modified: int
    changed: int = 0
    """A number that changes with any edit, even one that puts the size and the modification time back."""
    sidecars: tuple["Found", ...] = ()
    """The one that counts most is first."""
    lost_sidecars: tuple[Skipped, ...] = ()
    """Those that are listed in the folder but cannot be opened."""
    album_files: tuple["Found", ...] = ()
    """The files that `read_album_notes` looks at in its folder, so that a change to them shows in a scan."""

    @property
    def state(self) -> tuple[int, int, int]:
        """What differs once the file has been edited or replaced."""
        return self.size, self.modified, self.changed


def scan(
    folder: Path, exclude: Sequence[str] = (), prefix: str = "", inside: str | None = None
) -> Iterator[Found | Skipped]:
    """Yield every photo at any depth, named by `prefix` and its path from `folder`.

    `inside` is the folder's own path in a larger one, which `exclude` may refer to. Subfolders are then left out.
    """
    check_folder(folder)
    patterns = _patterns(exclude)
    list_folder = cached_lister()
    root = folder.resolve()
    waiting = deque([(root, "")])
    # A link to a folder above would pull in every album beside this one.
    seen = set(map(str, root.parents))
    while waiting:
        path, within = waiting.popleft()
        try:
            entries = _unseen_entries(path, within, seen)
        except OSError as error:
            if not within:
                raise AlbumError(f"cannot read {folder}: {first_line(error)}") from error
            yield Skipped(prefix + within, first_line(error))
            continue
        finder = _Finder(path, list_folder)
        subfolders = []
        for entry in entries:
            name, file = entry.name.lower(), within + entry.name
            if patterns and _matches(patterns, name, file, (inside or "") + file):
                continue
            if name.endswith(".icloud") and extension(name.removesuffix(".icloud")) in MEDIA:
                yield Skipped(prefix + within + entry.name[: -len(".icloud")].lstrip("."), _PLACEHOLDER)
            elif name.startswith(_LITTER_STARTS):
                continue
            elif not _is_folder(entry):
                if extension(name) in MEDIA:
                    yield finder.photo(entry.name, prefix + file)
                elif name.endswith(_ARCHIVES):
                    yield Skipped(prefix + file, "an archive; unpack it to use the photos in it", SkipKind.CONTAINER)
            elif _is_litter_folder(path, name):
                continue
            elif advice := _package_advice(entry):
                yield Skipped(f"{prefix}{file}/", advice, SkipKind.CONTAINER)
            elif inside is not None:
                continue
            elif entry.is_symlink():
                # Links wait at the back, so that a folder reached in two ways is read under its real name.
                waiting.append((path / entry.name, f"{file}/"))
            else:
                subfolders.append((path / entry.name, f"{file}/"))
        waiting.extendleft(reversed(subfolders))


def scan_paths(paths: Sequence[Path], exclude: Sequence[str] = ()) -> Iterator[Found | Skipped]:
    """Yield the given files and the photos in the given folders, each named as reached from its argument."""
    list_folder = cached_lister()
    finders: dict[Path, _Finder] = {}
    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112
            yield from scan(path, exclude, "" if path == Path() else f"{path.as_posix().rstrip('/')}/")
        elif os.path.lexists(path):
            if path.parent not in finders:
                finders[path.parent] = _Finder(path.parent.absolute(), list_folder)
            yield finders[path.parent].photo(path.name, path.as_posix())
        else:
            raise AlbumError(f"no such file or folder: {path}")


def excluded(files: Iterable[Path], folder: Path, exclude: Sequence[str]) -> set[Path]:
    """Return those that a `scan` of the folder would leave out, by their own path or that of a folder above them."""
    patterns = _patterns(exclude)

    def is_excluded(file: Path) -> bool:
        way = Path(os.path.relpath(file, folder))
        return any(_matches(patterns, part.name, part.as_posix()) for part in (way, *way.parents[:-1]))

    return set(filter(is_excluded, files)) if patterns else set()


def check_folder(folder: Path) -> None:
    """Raise an AlbumError unless it is a folder that may be read as an album."""
    if not os.path.lexists(folder):
        raise AlbumError(f"no such folder: {folder}")
    if not os.path.isdir(folder):  # noqa: PTH112
        advice = "; unpack it first" if folder.name.lower().endswith(_ARCHIVES) else ""
        raise AlbumError(f"not a folder: {folder}{advice}")
    check_outside_packages(folder)


def find(path: str, file: str) -> Found | Skipped:
    """Return the file's state, or why it cannot be opened."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError as error:
        return Skipped(file, first_line(error))
    if not stat.S_ISREG(status.st_mode):
        return Skipped(file, "not a regular file")
    attributes = getattr(status, "st_file_attributes", 0)
    if attributes & _WINDOWS_PLACEHOLDER or getattr(status, "st_flags", 0) & _MACOS_PLACEHOLDER:
        return Skipped(file, _PLACEHOLDER)
    # Windows gives the time of creation as ctime. Editors there replace the file, which changes its number.
    # Elsewhere the number is left out, as memory cards and network drives make up new ones at each mount.
    changed = status.st_ino if os.name == "nt" else status.st_ctime_ns
    return Found(path, file, status.st_size, status.st_mtime_ns, changed)


class _Finder:
    """Finds the files of one folder together with their sidecars."""

    def __init__(self, folder: Path, list_folder: Callable[[Path], Listing]) -> None:
        self._folder = folder
        self._sidecars = Sidecars(folder, list_folder)
        album_files = (find(str(path), path.name) for path in self._sidecars.of_album())
        self._album_files = tuple(file for file in album_files if isinstance(file, Found))

    def photo(self, name: str, file: str) -> Found | Skipped:
        found = find(os.path.join(self._folder, name), file)  # noqa: PTH118
        if isinstance(found, Skipped):
            return found
        if not found.size:
            return Skipped(file, "an empty file")
        if extension(name) not in MEDIA:
            return found
        sidecars, lost = [], []
        for path in self._sidecars.of_photo(name):
            way = path.name if path.parent == self._folder else Path(os.path.relpath(path, self._folder)).as_posix()
            sidecar = find(str(path), file.removesuffix(name) + way)
            if isinstance(sidecar, Skipped):
                lost.append(sidecar)
            elif sidecar.size:
                sidecars.append(sidecar)
        return replace(found, sidecars=tuple(sidecars), lost_sidecars=tuple(lost), album_files=self._album_files)


def _unseen_entries(folder: Path, within: str, seen: set[str]) -> list[os.DirEntry[str]]:
    """Return the folder's entries by name, or none if it was read before by another way."""
    real = os.path.realpath(folder)
    if real in seen:
        return []
    seen.add(real)
    if within.count("/") > MAX_DEPTH:
        raise OSError(f"nested deeper than the limit of {MAX_DEPTH} folders")
    with os.scandir(folder) as listing:
        return sorted(listing, key=lambda entry: entry.name)


def _is_litter_folder(parent: Path, name: str) -> bool:
    if name in _LITTER_FOLDERS or name.endswith(_LIGHTROOM_PREVIEWS):
        return True
    # Outside a Takeout, a word such as "Bin" or "Kuka" may well name an album.
    return parent.parent.name.lower().startswith("takeout") and fold(name) in words_for("trash")


def _package_advice(entry: os.DirEntry[str]) -> str | None:
    folder = Path(entry.path)
    if entry.is_symlink():
        folder = enclosing_package(folder) or folder
    return package_advice(folder)


def _patterns(exclude: Sequence[str]) -> list[str]:
    return [fold(pattern).replace("\\", "/").removeprefix("./").rstrip("/") for pattern in exclude]


def _matches(patterns: Sequence[str], *spellings: str) -> bool:
    return any(fnmatchcase(fold(spelling), pattern) for pattern in patterns for spelling in spellings)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link that leads to itself.
        return False
