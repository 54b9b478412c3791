"""The SQLite cache of results that can be computed again. Many processes may share it."""

import hashlib
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import TypeVar

from album_caption.bundled import PACKAGE
from album_caption.errors import AlbumCaptionError, first_line

T = TypeVar("T")

DAY = 86400
LOCK_SECONDS = 60
KEYS_PER_QUERY = 500

_SCHEMA = """
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS results (
    kind TEXT, key BLOB, value BLOB NOT NULL, used INTEGER NOT NULL, PRIMARY KEY (kind, key)
);
"""


def digest(*parts: object) -> bytes:
    """A key for whatever the parts' `repr` shows."""
    return hashlib.blake2b(ascii(parts).encode(), digest_size=16).digest()


@cache
def code_version(*parts: str) -> bytes:
    """Changes with the source of these modules or subpackages, so that no upgrade serves stale results."""
    roots = [PACKAGE / part for part in parts]
    sources = sorted(path for root in roots for path in ([root] if root.is_file() else root.rglob("*.py")))
    return hashlib.blake2b(b"".join(path.read_bytes() for path in sources), digest_size=16).digest()


def _checksum(value: bytes) -> bytes:
    return zlib.crc32(value).to_bytes(4)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("ALBUM_CAPTION_CACHE") or user_cache_path("album-caption")).expanduser()


class Cache:
    """Values by kind and key. Each call has its own connection, so any thread may use it."""

    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or cache_folder()) / "results.sqlite"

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
            return {key: value[4:] for key, value, _ in rows if value[:4] == _checksum(value[4:])}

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
