"""What this machine has seen of the photos that a folder's settings name, and that the settings do not hold.

That is the ids of a name that was typed by hand, and a trace by which a hidden file leads back to those settings
after it is moved out of their folder. Only `--remember` may write into an album, and the cache may be deleted, so
these are kept with the user's data.
"""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from album_caption.cache import digest
from album_caption.errors import AlbumError
from album_caption.files import write_bytes
from album_caption.identity.database import register_path
from album_caption.settings import PhotoRef, Settings


@dataclass(slots=True)
class _Record:
    """Both tables are by the name in the settings."""

    folder: str
    ids: dict[str, list[str]] = field(default_factory=dict)
    traces: dict[str, list[str]] = field(default_factory=dict)
    version: int = 1


class Seen:
    def __init__(self, folder: Path, settings: Settings) -> None:
        """`folder` is the real path of the one that has the settings."""
        self._path = _records_folder() / f"{digest(str(folder)).hex()}.json"
        self._stored = settings
        self._record = _read(self._path) or _Record(str(folder))

    @property
    def settings(self) -> Settings:
        """The folder's settings, with the ids that were seen."""
        ids = {ref.name: ref.ids.union(self._record.ids.get(ref.name, ())) for ref in self._stored.refs}
        return replace(self._stored, ids=ids)

    def keep(self, refs: Iterable[PhotoRef], hidden_paths: dict[str, list[Path]]) -> None:
        """Keep these ids and the traces of these files. Forget whatever the settings no longer name."""
        record = _Record(self._record.folder)
        for ref in refs:
            if new := ref.ids - self._stored.ref(ref.name).ids:
                record.ids[ref.name] = sorted(new)
        for name in self._stored.options.hide or ():
            # Some of its files may have been moved away.
            traces = {*self._record.traces.get(name, ()), *_traces(hidden_paths.get(name, ()))}
            if traces:
                record.traces[name] = sorted(traces)
        if record != self._record:
            write_bytes(self._path, json.dumps(asdict(record)).encode(), mode=0o600)
            self._record = record


def trace_of(status: os.stat_result) -> str:
    """What a file keeps when it is moved on its disk, and a copy does not."""
    return f"{status.st_ino}-{status.st_size}-{status.st_mtime_ns}"


def folders_that_hid(traces: set[str]) -> Iterator[Path]:
    """The folders whose settings were seen to hide a file with one of these traces."""
    for path in _records_folder().glob("*.json"):
        record = _read(path)
        if record and any(not traces.isdisjoint(seen) for seen in record.traces.values()):
            yield Path(record.folder)


def _traces(paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        with suppress(OSError):
            yield trace_of(path.stat())


def _records_folder() -> Path:
    return register_path().with_name("seen")


def _read(path: Path) -> _Record | None:
    try:
        return _Record(**json.loads(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, TypeError) as error:
        raise AlbumError(f"cannot read {path}, which follows renamed photos; restore it, or delete it") from error
