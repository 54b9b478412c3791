"""Reading and changing who is who in the register."""

import os
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from enum import IntEnum
from pathlib import Path

import numpy as np

from album_caption.errors import AlbumCaptionError, AlbumError
from album_caption.identity.gallery import SAME_SHOT
from album_caption.models.faces import Face
from album_caption.photo import Box
from album_caption.photos.regions import clean_name
from album_caption.spelling import fold

NAMES_LISTED = 50


class Trust(IntEnum):
    """How a face came to its person."""

    FORGOTTEN = -1
    """Only its place is left, so that it is not found again."""
    GROUPED = 0
    SHOWN = 1
    """It was in the group when the group got its name."""
    TOLD = 2
    """The user, a face region or a reference photo said so of this very face."""


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """A face in the register."""

    id: int
    photo: str
    path: Path
    box: Box
    pixels: int
    encoding: np.ndarray
    person: int | None
    trust: int
    label: str | None
    """The name that the photo's own metadata had for this face when it was last scanned; empty if forgotten."""


class Register:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def names(self) -> dict[int, str]:
        return dict(self._db.execute("SELECT id, name FROM people WHERE name IS NOT NULL ORDER BY name"))

    def kept(self) -> set[int]:
        """The people whom the user named, merged or split, and whom no later scan may join to each other."""
        return {person for (person,) in self._db.execute("SELECT id FROM people WHERE is_kept")}

    def named(self, name: str) -> int | None:
        return next((person for person, known in self.names().items() if known.casefold() == name.casefold()), None)

    def labelled(self, label: str) -> int | None:
        """The named person that most faces with this label now belong to."""
        query = "SELECT person FROM faces JOIN people ON person = people.id WHERE label = ? AND name IS NOT NULL"
        found = self._db.execute(
            f"{query} AND trust = ? GROUP BY person ORDER BY count(*) DESC", [label, Trust.TOLD]
        ).fetchone()
        return found[0] if found else None

    def person(self, who: str | int) -> int:
        """By number or by name."""
        text = str(who).strip().removeprefix("#")
        if text.isdecimal() and len(text) < 18:
            if self._db.execute("SELECT 1 FROM people WHERE id = ?", [int(text)]).fetchone():
                return int(text)
            raise AlbumCaptionError(f"there is no person {text}; `people list` shows the numbers")
        return self.named(match_name(text, list(self.names().values()))) or 0

    def faces(self, where: str = "1", *values: object, forgotten: bool = False) -> list[Entry]:
        rows = self._db.execute(
            "SELECT id, photo, path, x, y, width, height, pixels, encoding, person, trust, label "
            f"FROM faces JOIN photos ON photo = fingerprint WHERE ({where}) AND (trust >= 0 OR ?) ORDER BY id",
            [*values, forgotten],
        )
        return [
            Entry(r[0], r[1], Path(os.fsdecode(r[2])), Box(*r[3:7]), r[7], np.frombuffer(r[8], "<f4"), *r[9:])
            for r in rows
        ]

    def has_scanned(self, fingerprint: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM photos WHERE fingerprint = ?", [fingerprint]).fetchone())

    def note_photo(self, fingerprint: str, path: Path, faces: Sequence[Face] = ()) -> None:
        """Add a photo with its faces, or record where a known one now is."""
        is_new, place = not self.has_scanned(fingerprint), os.fsencode(path.resolve())
        self._db.execute("INSERT OR REPLACE INTO photos VALUES (?, ?)", [fingerprint, place])
        for face in faces if is_new else ():
            self._db.execute(
                "INSERT INTO faces (photo, x, y, width, height, pixels, encoding) VALUES (?, ?, ?, ?, ?, ?, ?)",
                [fingerprint, *astuple(face.box), face.pixels, np.array(face.encoding, "<f4").tobytes()],
            )

    def inherit(self, fingerprint: str, path: Path) -> None:
        """An edit of a file's tags gives it a new fingerprint; its faces follow those of its old one."""
        new = self.faces("photo = ?", fingerprint)
        for old in self.faces("path = ? AND photo != ?", os.fsencode(path.resolve()), fingerprint, forgotten=True):
            for face in new:
                if old.trust == Trust.FORGOTTEN and face.box.is_on(old.box):
                    self._erase("id", face.id)
                elif old.trust != Trust.FORGOTTEN and np.linalg.norm(face.encoding - old.encoding) < SAME_SHOT:
                    values = [old.person, old.trust, old.label, face.id]
                    self._db.execute("UPDATE faces SET person = ?, trust = ?, label = ? WHERE id = ?", values)

    def unscan(self, fingerprint: str) -> None:
        """Have the photo searched again if someone in it was forgotten and nobody else is in it."""
        if not self.faces("photo = ?", fingerprint):
            self._db.execute("DELETE FROM faces WHERE photo = ?", [fingerprint])
            self._db.execute("DELETE FROM photos WHERE fingerprint = ?", [fingerprint])

    def new_person(self) -> int:
        return self._db.execute("INSERT INTO people DEFAULT VALUES").lastrowid or 0

    def keep(self, person: int, name: str | None = None) -> None:
        self._db.execute("UPDATE people SET is_kept = 1, name = coalesce(?, name) WHERE id = ?", [name, person])

    def move(self, faces: Iterable[Entry], person: int, trust: Trust | None = None) -> None:
        values = ((person, trust, face.id) for face in faces)
        self._db.executemany("UPDATE faces SET person = ?, trust = coalesce(?, trust) WHERE id = ?", values)

    def set_label(self, face: Entry, label: str) -> None:
        self._db.execute("UPDATE faces SET label = ? WHERE id = ?", [label, face.id])

    def drop_empty(self) -> None:
        self._db.execute("DELETE FROM people WHERE NOT EXISTS (SELECT 1 FROM faces WHERE person = people.id)")

    def forget(self, person: int) -> None:
        self._db.execute("UPDATE faces SET label = '' WHERE label = (SELECT name FROM people WHERE id = ?)", [person])
        self._erase("person", person)
        self.drop_empty()

    def _erase(self, column: str, value: int) -> None:
        blanks = "encoding = x'', person = NULL, label = '', trust = ?"
        self._db.execute(f"UPDATE faces SET {blanks} WHERE {column} = ?", [Trust.FORGOTTEN, value])


def match_name(typed: str, names: Sequence[str]) -> str:
    """The one name that is meant, in any letter case and even without accents, or by a word of it."""
    wanted = (clean_name(typed) or "").casefold()
    matches = [name for name in names if name.casefold() == wanted]
    matches = matches or [name for name in names if f" {wanted} " in f" {name.casefold()} "]
    matches = matches or [name for name in names if fold(wanted) in {*map(fold, (name, *name.split()))} - {""}]
    if len({name.casefold() for name in matches}) == 1:
        return matches[0]
    if matches:
        raise AlbumError(f"{typed!r} could be {' or '.join(matches)}")
    more = f", and {len(names) - NAMES_LISTED} more" if len(names) > NAMES_LISTED else ""
    known = f"the known names are {', '.join(names[:NAMES_LISTED])}{more}"
    raise AlbumError(f"nobody is named {typed!r}; {known if names else 'no names are known: see people --help'}")
