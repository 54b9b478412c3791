"""The SQLite cache of results that can be computed again. Many processes may share it."""

import hashlib
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from album_caption import serialization
from album_caption.errors import AlbumCaptionError, UnreadableError, first_line

T = TypeVar("T")
R = TypeVar("R")

DAY = 86400
LOCK_SECONDS = 60
KEYS_PER_QUERY = 500
ITEMS_AT_ONCE = 20_000
"""How many results are held in memory together."""
COMMIT_SECONDS = 1.0
"""The most work that a killed run loses."""

_SCHEMA = """
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS results (
    kind TEXT, key BLOB, value BLOB NOT NULL, used INTEGER NOT NULL, PRIMARY KEY (kind, key)
);
"""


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


def record_kind(name: str, version: int, record: type[R]) -> Kind[R]:
    """A kind whose results are records of this type."""
    return Kind(name, version, serialization.pack, partial(serialization.unpack, record))


def _checksum(value: bytes | memoryview) -> bytes:
    return zlib.crc32(value).to_bytes(4)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("ALBUM_CAPTION_CACHE") or user_cache_path("album-caption")).expanduser()


class Cache:
    """Values by kind and key. Each call has its own connection, so any thread may use it."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or cache_folder()) / "results.sqlite"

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
        """
        for start in range(0, len(items), ITEMS_AT_ONCE):
            part = items[start : start + ITEMS_AT_ONCE]
            keys = [digest(kind.version, key_of(item)) for item in part]
            stored = self.get(kind.name, keys)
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
        pending: dict[bytes, bytes] = {}
        last_key, last_commit = next(reversed(items)), time.monotonic()
        try:
            for key, result in zip(items, compute(list(items.values())), strict=True):
                if not isinstance(result, UnreadableError):
                    pending[key] = kind.pack(result)
                if key == last_key or time.monotonic() - last_commit > COMMIT_SECONDS:
                    self.put(kind.name, pending)
                    pending, last_commit = {}, time.monotonic()
                yield result
        finally:
            self.put(kind.name, pending)

    def get(self, kind: str, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        wanted, today = list(keys), int(time.time()) // DAY

        def read(db: sqlite3.Connection) -> dict[bytes, bytes]:
            rows = []
            for start in range(0, len(wanted), KEYS_PER_QUERY):
                part = wanted[start : start + KEYS_PER_QUERY]
                marks = ",".join("?" * len(part))
                query = f"SELECT key, CAST(value AS BLOB), used FROM results WHERE kind = ? AND key IN ({marks})"
                rows += db.execute(query, [kind, *part]).fetchall()
            if stale := [(today, kind, key) for key, _, used in rows if used < today]:
                db.executemany("UPDATE results SET used = ? WHERE kind = ? AND key = ?", stale)
            # SQLite notices damage to its structure, but not inside a value.
            return {key: value[4:] for key, value, _ in rows if value[:4] == _checksum(memoryview(value)[4:])}

        return self._run(read) if wanted else {}

    def put(self, kind: str, values: Mapping[bytes, bytes]) -> None:
        rows = [(kind, key, _checksum(value) + value, int(time.time()) // DAY) for key, value in values.items()]
        if rows:
            self._run(lambda db: db.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)", rows))

    def counts(self) -> dict[str, int]:
        return self._run(lambda db: dict(db.execute("SELECT kind, count(*) FROM results GROUP BY kind")))

    def prune(self, days: int) -> int:
        """Delete what was not used in the last `days` days, give the space back, and say how many went."""
        last_day = int(time.time()) // DAY - days
        count = self._run(lambda db: db.execute("DELETE FROM results WHERE used <= ?", [last_day]).rowcount)
        self._run(lambda db: db.execute("VACUUM"))
        return count

    def erase(self, *kinds: str) -> None:
        """Delete all results of these kinds, and leave no trace of them in the file."""
        self._run(lambda db: db.executemany("DELETE FROM results WHERE kind = ?", [[kind] for kind in kinds]))
        self._run(lambda db: db.execute("VACUUM"))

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
            raise AlbumCaptionError(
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
