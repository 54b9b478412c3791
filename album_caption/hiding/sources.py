"""Which folders' settings bear on some photos."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from album_caption.hiding.paths import PathLookup
from album_caption.hiding.seen import trace_of
from album_caption.settings import SETTINGS_FILE


@dataclass(frozen=True, slots=True)
class Whereabouts:
    """Where some files are on the disk."""

    folders: set[Path]
    """The real paths of all folders that hold one of them, at any depth and by any link."""
    traces: set[str]


def whereabouts_of(root: Path, files: Iterable[str], paths: PathLookup) -> Whereabouts:
    """`files` are paths from the root."""
    parents, traces = {""}, set()
    for file in files:
        parents.add(file.rpartition("/")[0])
        with suppress(OSError):
            status = os.lstat(f"{root}/{file}")
            if stat.S_ISLNK(status.st_mode):
                target = Path(os.path.realpath(root / file))
                parents.add(str(target.parent))
                status = target.stat()
            traces.add(trace_of(status))
    folders = {above for parent in parents for above in paths.above(root / parent)}
    return Whereabouts(folders, traces)


def with_settings(folders: Iterable[Path]) -> set[Path]:
    return {folder for folder in folders if os.path.lexists(folder / SETTINGS_FILE)}


def folders_below(root: Path) -> Iterator[Path]:
    """Also those without photos: a folder whose photos were all moved out still hides them."""
    for folder, subfolders, _ in os.walk(root):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "@"))]
        yield Path(folder)
