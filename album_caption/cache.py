"""The SQLite cache of results that can be computed again. Many processes may share it."""

import hashlib
import os
import sqlite3
import time
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Lock, Timer
from typing import Generic, TypeVar

from album_caption import serialization
from album_caption.errors import AlbumCaptionError, UnreadableError, first_line
from album_caption.progress import Progress

T = TypeVar("T")
R = TypeVar("R")

DAY = 86400
LOCK_SECONDS = 60
KEYS_PER_QUERY = 500
ITEMS_AT_ONCE = 20_000
"""How many results are held in memory together."""
COMMIT_SECONDS = 1.0
"""The longest that a finished result waits to be written, and so the most that a killed run loses."""

_SCHEMA = """
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS results (
    kind TEXT, key BLOB, value BLOB NOT NULL, used INTEGER NOT NULL, PRIMARY KEY (kind, key)
);
"""
_MARK_USED = "UPDATE results SET used = ? WHERE kind = ? AND key = ?"
# A journal and a temporary file both need free space. Without them a crash may damage the cache, which is then rebuilt.
_WITHOUT_DISK_SPACE = "PRAGMA journal_mode = OFF; PRAGMA temp_store = MEMORY;"

reported_failures: set[Path] = set()
"""The caches of which the user has been told that they cannot be used, so that a command says it once."""


class CacheError(AlbumCaptionError):
    """The cache cannot be read or written."""


def digest(*parts: object) -> bytes:
    """A key for whatever the parts' `repr` shows."""
    return hashlib.blake2b(ascii(parts).encode(), digest_size=16).digest()


@dataclass(frozen=True, slots=True)
class Kind(Generic[R]):
    """One kind of cached result, and how it becomes bytes."""

    name: str
    version: int
    """Raise it when the same input comes to give another result. tests/test_cache_versions.py checks that."""
    pack: Callable[[R], bytes]
    unpack: Callable[[bytes], R]

    @property
    def label(self) -> str:
        """What its entries are stored under."""
        return f"{self.name}/{self.version}"


def _name_and_version(label: str) -> tuple[str, int | None]:
    """Split a stored label. Those of release 0.2 have no version."""
    name, _, version = label.partition("/")
    return name, int(version) if version.isdecimal() else None


def record_kind(name: str, version: int, record: type[R]) -> Kind[R]:
    """A kind whose results are records of this type."""
    return Kind(name, version, serialization.pack, partial(serialization.unpack, record))


def _checksum(value: bytes | memoryview) -> bytes:
    return zlib.crc32(value).to_bytes(4)


def _today() -> int:
    return int(time.time()) // DAY


def _superseded(labels: Collection[str]) -> list[str]:
    """The labels that have no version, or a lower one than another label of their kind."""
    newest = Counter[str]()
    for name, version in map(_name_and_version, labels):
        newest[name] = max(newest[name], version or 0)
    current = {f"{name}/{version}" for name, version in newest.items()}
    return [label for label in labels if label not in current]


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("ALBUM_CAPTION_CACHE") or user_cache_path("album-caption")).expanduser()


class _WriteBuffer:
    """Gathers results into one transaction, which is written on time even while a model works on its next batch."""

    def __init__(self, write: Callable[[dict[bytes, bytes]], None]) -> None:
        self._write, self._lock = write, Lock()
        self._values: dict[bytes, bytes] = {}
        self._timer: Timer | None = None

    def add(self, key: bytes, value: bytes) -> None:
        with self._lock:
            self._values[key] = value
            if self._timer is None:
                self._timer = Timer(COMMIT_SECONDS, self.flush)
                self._timer.daemon = True
                self._timer.start()

    def flush(self) -> None:
        with self._lock:
            if self._timer is not None:
                self._timer.cancel()
                self._write(self._values)
                self._values, self._timer = {}, None


class Cache:
    """Values by kind and key. Each call has its own connection, so any thread may use it."""

    def __init__(self, folder: Path | None = None, progress: Progress | None = None) -> None:
        self.path = (folder or cache_folder()) / "results.sqlite"
        self._progress = progress or Progress()

    def get_or_compute(
        self,
        kind: Kind[R],
        items: Sequence[T],
        key_of: Callable[[T], object],
        compute: Callable[[list[T]], Iterable[R | UnreadableError]],
        is_current: Callable[[T, R], bool] = lambda item, result: True,
    ) -> Iterator[R | UnreadableError]:
        """Yield each item's result in order, as soon as it is ready. Only what the cache lacks is computed.

        `compute` yields one result for each item that it is given. A result that is no longer `is_current` is
        replaced under the same key. A failure is not kept: the drive may come back, or a missing extra be installed.
        A cache that is read-only, full or out of reach stops nothing.
        """
        for start in range(0, len(items), ITEMS_AT_ONCE):
            part = items[start : start + ITEMS_AT_ONCE]
            keys = [digest(key_of(item)) for item in part]
            stored = self._get_if_possible(kind.label, keys)
            results: dict[bytes, R | UnreadableError] = {}
            missing: dict[bytes, T] = {}
            for key, item in zip(keys, part, strict=True):
                if key in stored and is_current(item, result := kind.unpack(stored.pop(key))):
                    results[key] = result
                elif key not in results:
                    missing.setdefault(key, item)
            with closing(self._compute_and_keep(kind, missing, compute)) as computed:
                for key in keys:
                    if key not in results:
                        results[key] = next(computed)
                    yield results[key]

    def _compute_and_keep(
        self, kind: Kind[R], items: dict[bytes, T], compute: Callable[[list[T]], Iterable[R | UnreadableError]]
    ) -> Generator[R | UnreadableError]:
        buffer = _WriteBuffer(partial(self._put_if_possible, kind.label))
        last_key = next(reversed(items))
        try:
            for key, result in zip(items, compute(list(items.values())), strict=True):
                if not isinstance(result, UnreadableError):
                    buffer.add(key, kind.pack(result))
                if key == last_key:
                    buffer.flush()
                yield result
        finally:
            buffer.flush()

    def _get_if_possible(self, label: str, keys: list[bytes]) -> dict[bytes, bytes]:
        try:
            return self.get(label, keys)
        except CacheError as error:
            self._report_once(error)
            return {}

    def _put_if_possible(self, label: str, values: Mapping[bytes, bytes]) -> None:
        try:
            self.put(label, values)
        except CacheError as error:
            self._report_once(error)

    def _report_once(self, error: CacheError) -> None:
        if self.path not in reported_failures:
            reported_failures.add(self.path)
            self._progress.note(f"results are not kept: {error}")

    def get(self, label: str, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """The values that are stored under these keys. They count as used today."""
        wanted, today = list(keys), _today()

        def read(db: sqlite3.Connection) -> list[tuple[bytes, bytes, int]]:
            rows = []
            for start in range(0, len(wanted), KEYS_PER_QUERY):
                part = wanted[start : start + KEYS_PER_QUERY]
                marks = ",".join("?" * len(part))
                query = f"SELECT key, CAST(value AS BLOB), used FROM results WHERE kind = ? AND key IN ({marks})"
                rows += db.execute(query, [label, *part]).fetchall()
            return rows

        rows = self._run(read) if wanted else []
        if newly_used := [(today, label, key) for key, _, used in rows if used < today]:
            with suppress(CacheError):  # A read-only cache still answers.
                self._run(lambda db: db.executemany(_MARK_USED, newly_used))
        # SQLite notices damage to its structure, but not inside a value.
        return {key: value[4:] for key, value, _ in rows if value[:4] == _checksum(memoryview(value)[4:])}

    def put(self, label: str, values: Mapping[bytes, bytes]) -> None:
        today = _today()
        rows = [(label, key, _checksum(value) + value, today) for key, value in values.items()]
        if rows:
            self._run(lambda db: db.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)", rows))

    def counts(self) -> dict[str, int]:
        """The number of entries of each kind, by its name."""
        counts = Counter[str]()
        for label, count in self._counts_by_label().items():
            name, _ = _name_and_version(label)
            counts[name] += count
        return dict(counts)

    def prune(self, days: int) -> int:
        """Delete what is superseded or was not used in the last `days` days, and say how many entries went."""
        return self._delete(_superseded(self._counts_by_label()), used_until=_today() - days)

    def erase(self, *names: str) -> None:
        """Delete all results of the kinds with these names, whatever their version, and leave no trace of them."""
        self._delete([label for label in self._counts_by_label() if _name_and_version(label)[0] in names])

    def _counts_by_label(self) -> dict[str, int]:
        return self._run(lambda db: dict(db.execute("SELECT kind, count(*) FROM results GROUP BY kind")))

    def _delete(self, labels: list[str], used_until: int = -1) -> int:
        """Delete the entries with these labels or last used by that day, and give their space back."""
        query = f"DELETE FROM results WHERE used <= ? OR kind IN ({','.join('?' * len(labels))})"
        count = self._run_despite_full_disk(lambda db: db.execute(query, [used_until, *labels]).rowcount)
        self._run_despite_full_disk(lambda db: db.execute("VACUUM"))
        return count

    def _run_despite_full_disk(self, work: Callable[[sqlite3.Connection], T]) -> T:
        def without_disk_space(db: sqlite3.Connection) -> T:
            db.executescript(_WITHOUT_DISK_SPACE)
            return work(db)

        try:
            return self._run(work)
        except CacheError:
            return self._run(without_disk_space)

    def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            try:
                return self._transaction(work)
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                    raise
                for suffix in ("", "-journal"):
                    Path(f"{self.path}{suffix}").unlink(missing_ok=True)
                return self._transaction(work)
        except (sqlite3.Error, OSError) as error:
            raise CacheError(
                f"cannot use the cache {self.path}: {first_line(error)}; ALBUM_CAPTION_CACHE moves it"
            ) from error

    def _transaction(self, work: Callable[[sqlite3.Connection], T]) -> T:
        # The cache holds captions and positions, so it is for its owner's eyes only.
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite would make the file world-readable. Opening one that exists would drop this process's locks.
        if not self.path.exists():
            self.path.touch(mode=0o600)
        with closing(sqlite3.connect(self.path, timeout=LOCK_SECONDS, isolation_level="IMMEDIATE")) as db, db:
            db.executescript(_SCHEMA)
            return work(db)
