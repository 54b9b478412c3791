"""The register of people: scanned faces, their groups and the names that the user gave. It is no cache."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from album_caption.cache import LOCK_SECONDS
from album_caption.errors import AlbumCaptionError, first_line
from album_caption.files import data_folder

VERSION = 1
APPLICATION = 0x41435050
"""The application id that marks an SQLite file as a register."""

_SCHEMA = (
    f"PRAGMA application_id = {APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
    # AUTOINCREMENT, so that a forgotten person's number never comes to mean someone else.
    "CREATE TABLE people (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, is_kept INTEGER NOT NULL DEFAULT 0)",
    "CREATE TABLE photos (fingerprint TEXT PRIMARY KEY, path BLOB NOT NULL)",
    """CREATE TABLE faces (
        id INTEGER PRIMARY KEY AUTOINCREMENT, photo TEXT NOT NULL, x REAL, y REAL, width REAL, height REAL,
        pixels INTEGER, encoding BLOB NOT NULL, person INTEGER, trust INTEGER NOT NULL DEFAULT 0, label TEXT
    )""",
    "CREATE INDEX faces_by_photo ON faces (photo)",
    "CREATE INDEX faces_by_person ON faces (person)",
    "CREATE INDEX photos_by_path ON photos (path)",
)


def register_path() -> Path:
    return data_folder() / "people.sqlite"


def delete_register() -> None:
    for suffix in ("", "-journal"):
        Path(f"{register_path()}{suffix}").unlink(missing_ok=True)


@contextmanager
def transaction(*, writes: bool = False) -> Iterator[sqlite3.Connection]:
    """Open the register for one transaction. Reading a register that does not exist makes no file."""
    path = register_path()
    try:
        if writes and not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
        is_stored = writes or (path.exists() and path.stat().st_size > 0)
        location = path if is_stored else ":memory:"
        with closing(sqlite3.connect(location, LOCK_SECONDS, isolation_level=None)) as db, db:
            # Deleted rows are overwritten with zeros, and not just marked free.
            db.execute("PRAGMA secure_delete = ON")
            db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            _check_format(db, path)
            yield db
    except (sqlite3.Error, OSError) as error:
        raise AlbumCaptionError(f"cannot use the register of people {path}: {first_line(error)}") from error


def _check_format(db: sqlite3.Connection, path: Path) -> None:
    """Make the tables of an empty database, and refuse a foreign or newer one."""
    if not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
        for statement in _SCHEMA:
            db.execute(statement)
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION:
        raise AlbumCaptionError(f"{path} is not a register of people; move it away, or set ALBUM_CAPTION_DATA")
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
        raise AlbumCaptionError(f"{path} has format version {version}; upgrade album-caption")
