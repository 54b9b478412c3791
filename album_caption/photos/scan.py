"""Finding the photos under a folder, and the sidecars of each, without opening any file."""

import os
import stat
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from album_caption.errors import AlbumError, first_line
from album_caption.photo import Skipped
from album_caption.photos import takeout
from album_caption.photos.kinds import MEDIA, extension

MAX_DEPTH = 100

_LITTER_STARTS = (".", "@", "synofile_thumb_", "synophoto_thumb_")
_LITTER_FOLDERS = frozenset(
    (
        "#recycle", "#snapshot", "$recycle.bin", "system volume information", "lost+found", "__macosx",
        "thumbnails", "lightroom catalog", "recently deleted", "trash", "recycler", "network trash folder",
    )
)  # fmt: skip
# Windows' OFFLINE, RECALL_ON_OPEN and RECALL_ON_DATA_ACCESS attributes, and macOS' SF_DATALESS flag.
_WINDOWS_PLACEHOLDER, _MACOS_PLACEHOLDER = 0x1000 | 0x40000 | 0x400000, 0x40000000
_PLACEHOLDER = "a cloud placeholder that is not downloaded"


@dataclass(frozen=True, slots=True)
class Found:
    """A file, known by its size and time."""

    path: str
    file: str
    size: int
    modified: int
    sidecars: tuple["Found", ...] = ()


def scan(
    folder: Path, exclude: Sequence[str] = (), prefix: str = "", inside: str | None = None
) -> Iterator[Found | Skipped]:
    """Every photo at any depth, named by `prefix` and its path from `folder`.

    `inside` is the folder's own path in a larger one, which `exclude` may refer to. Subfolders are then left out.
    """
    check_folder(folder)
    patterns = _patterns(exclude)
    # Links wait at the back, so that a folder reached in two ways is read under its real name.
    root = folder.resolve()
    # A link to a folder above would pull in every album beside this one.
    waiting, seen = deque([(str(root), "")]), set(map(str, root.parents))
    while waiting:
        path, within = waiting.popleft()
        try:
            if (real := os.path.realpath(path)) in seen:
                continue
            seen.add(real)
            if within.count("/") > MAX_DEPTH:
                raise OSError(f"nested deeper than the limit of {MAX_DEPTH} folders")
            with os.scandir(path) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            if not within:
                raise AlbumError(f"cannot read {folder}: {first_line(error)}") from error
            yield Skipped(prefix + within, first_line(error))
            continue
        names = {entry.name.lower(): entry.name for entry in entries}
        below: list[tuple[str, str]] = []
        for entry in entries:
            name, file = entry.name.lower(), within + entry.name
            if patterns and _matches(patterns, name, file, (inside or "") + file):
                continue
            if name.endswith(".icloud") and extension(name.removesuffix(".icloud")) in MEDIA:
                yield Skipped(prefix + within + entry.name[: -len(".icloud")].lstrip("."), _PLACEHOLDER)
            elif name.startswith(_LITTER_STARTS):
                continue
            elif _is_folder(entry):
                if inside is None and name not in _LITTER_FOLDERS and not name.endswith(".lrdata"):
                    (waiting if entry.is_symlink() else below).append((entry.path, f"{file}/"))
            elif extension(name) in MEDIA:
                yield find(entry.path, prefix + file, names)
        waiting.extendleft(reversed(below))


def scan_paths(paths: Sequence[Path], exclude: Sequence[str] = ()) -> Iterator[Found | Skipped]:
    """The given files and the photos in the given folders, each named as reached from its argument."""
    listings: dict[Path, dict[str, str]] = {}
    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112
            yield from scan(path, exclude, "" if path == Path() else f"{path.as_posix().rstrip('/')}/")
        elif os.path.lexists(path):
            if path.parent not in listings:
                listings[path.parent] = {name.lower(): name for name in _listing(path.parent)}
            yield find(str(path.absolute()), path.as_posix(), listings[path.parent])
        else:
            raise AlbumError(f"no such file or folder: {path}")


def excluded(files: Iterable[Path], folder: Path, exclude: Sequence[str]) -> set[Path]:
    """Those that a `scan` of the folder would leave out, by their own path or that of a folder above them."""
    patterns = _patterns(exclude)

    def is_excluded(file: Path) -> bool:
        way = Path(os.path.relpath(file, folder))
        return any(_matches(patterns, part.name, part.as_posix()) for part in (way, *way.parents[:-1]))

    return set(filter(is_excluded, files)) if patterns else set()


def _patterns(exclude: Sequence[str]) -> list[str]:
    return [pattern.lower().replace("\\", "/").removeprefix("./").rstrip("/") for pattern in exclude]


def _matches(patterns: Sequence[str], *spellings: str) -> bool:
    return any(fnmatchcase(spelling.lower(), pattern) for pattern in patterns for spelling in spellings)


def check_folder(folder: Path) -> None:
    if not os.path.isdir(folder):  # noqa: PTH112
        raise AlbumError(f"{'not a folder' if os.path.lexists(folder) else 'no such folder'}: {folder}")


def find(path: str, file: str, siblings: dict[str, str]) -> Found | Skipped:
    """The file with its sidecars. `siblings` maps the lower-case names in its folder to the real ones."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError as error:
        return Skipped(file, first_line(error))
    if not stat.S_ISREG(status.st_mode):
        return Skipped(file, "not a regular file")
    attributes, flags = getattr(status, "st_file_attributes", 0), getattr(status, "st_flags", 0)
    if attributes & _WINDOWS_PLACEHOLDER or flags & _MACOS_PLACEHOLDER:
        return Skipped(file, _PLACEHOLDER)
    if not status.st_size:
        return Skipped(file, "an empty file")

    name, sidecars = os.path.basename(path), []  # noqa: PTH119
    if siblings and extension(name) in MEDIA:
        lower = name.lower()
        for candidates in ((f"{lower}.xmp", f"{lower.rpartition('.')[0]}.xmp"), takeout.json_names(lower)):
            if other := next((siblings[c] for c in candidates if c in siblings), None):
                sidecars.append(find(path.removesuffix(name) + other, file.removesuffix(name) + other, {}))
    present = tuple(sidecar for sidecar in sidecars if isinstance(sidecar, Found))
    return Found(path, file, status.st_size, status.st_mtime_ns, present)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link that leads to itself.
        return False


def _listing(folder: Path) -> list[str]:
    try:
        return [path.name for path in folder.iterdir()]
    except OSError:  # A file can be readable in a folder that is not.
        return []
