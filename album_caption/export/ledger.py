"""Which photos each published page and gallery shows, so that it can be found again when one is hidden or gone.

Paths give away names, so the ledger is kept in the user's data folder and never beside what is published.
"""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from album_caption.errors import first_line
from album_caption.files import data_folder
from album_caption.progress import Progress

FILE_NAME = "published-1.sqlite"
"""The number is the version of its format."""

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS shown (output BLOB, site BLOB, is_under_out INTEGER, source BLOB, drive BLOB);
    CREATE INDEX IF NOT EXISTS shown_by_output ON shown (output);
    CREATE INDEX IF NOT EXISTS shown_by_site ON shown (site);
    CREATE INDEX IF NOT EXISTS shown_by_source ON shown (source);
"""


@dataclass(frozen=True, slots=True)
class Entry:
    """That an output was made from a source: a page or gallery from a photo, an index or copy from a page."""

    output: Path
    is_under_out: bool
    source: Path
    drive: Path
    """Where the source's file system was mounted."""

    @property
    def is_source_gone(self) -> bool:
        """Whether the source was deleted or renamed. One on a drive that is unplugged is only away."""
        try:
            self.source.lstat()
        except (FileNotFoundError, NotADirectoryError):
            return os.path.ismount(self.drive)
        except OSError:
            return False
        return False


class Ledger:
    def __init__(self, progress: Progress, *, dry_run: bool) -> None:
        self._progress = progress
        self._dry_run = dry_run
        self._has_complained = False

    def record(self, output: Path, sources: Iterable[Path], *, is_under_out: bool) -> None:
        """Note what an output is made from now. One without sources is forgotten."""
        if self._dry_run:
            return
        output = real(output)
        drives: dict[Path, Path] = {}
        rows = []
        for source in map(real, sources):
            if source.parent not in drives:
                drives[source.parent] = next(filter(os.path.ismount, source.parents), Path(source.anchor))
            rows.append(
                (bytes(output), bytes(output.parent), is_under_out, bytes(source), bytes(drives[source.parent]))
            )
        with self._connection(creates=bool(rows)) as database:
            database.execute("DELETE FROM shown WHERE output = ?", [bytes(output)])
            database.executemany("INSERT INTO shown VALUES (?, ?, ?, ?, ?)", rows)

    def forget(self, output: Path) -> None:
        self.record(output, [], is_under_out=False)

    def outputs_in(self, site: Path) -> list[Entry]:
        return self._select("site = ?", bytes(site.resolve()))

    def made_from(self, source: Path) -> list[Entry]:
        return self._select("source = ?", bytes(real(source)))

    def made_from_any_in(self, folder: Path) -> list[Entry]:
        start = bytes(folder.resolve()).rstrip(os.sep.encode())
        after_separator = bytes([ord(os.sep) + 1])
        return self._select("source > ? AND source < ?", start + os.sep.encode(), start + after_separator)

    def _select(self, condition: str, *values: bytes) -> list[Entry]:
        entries = []
        with self._connection(creates=False) as database:
            query = f"SELECT output, is_under_out, source, drive FROM shown WHERE {condition}"
            for output, is_under_out, source, drive in database.execute(query, values):
                entries.append(Entry(_path(output), bool(is_under_out), _path(source), _path(drive)))
        return entries

    @contextmanager
    def _connection(self, *, creates: bool) -> Iterator[sqlite3.Connection]:
        """One transaction. A ledger that cannot be used does not keep a page from being written."""
        try:
            database = _open(creates)
        except (OSError, sqlite3.Error) as error:
            self._complain(error)
            database = _empty()
        try:
            with closing(database), database:
                yield database
        except sqlite3.Error as error:
            self._complain(error)

    def _complain(self, error: Exception) -> None:
        if not self._has_complained:
            self._has_complained = True
            self._progress.note(
                f"cannot use {data_folder() / FILE_NAME}: {first_line(error)}; "
                "after hiding a photo, repeat each call that published it"
            )


def real(path: Path) -> Path:
    """The path with the links in its folder followed. The file itself may be a link, or missing."""
    return Path(os.path.realpath(path.parent), path.name)


def _open(creates: bool) -> sqlite3.Connection:
    path = data_folder() / FILE_NAME
    if not path.exists():
        if not creates:
            return _empty()
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
    database = sqlite3.connect(path, timeout=30)
    database.executescript(_SCHEMA)
    return database


def _empty() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:")
    database.executescript(_SCHEMA)
    return database


def _path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))
