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
    """Its person was erased. Only its box is left, so that it is not found again."""
    GROUPED = 0
    """It resembles the group's other faces."""
    SHOWN = 1
    """It was in the group when the group got its name."""
    TOLD = 2
    """The user, a face region or a reference photo said so of this very face."""


@dataclass(frozen=True, slots=True, eq=False)
class StoredFace:
    """A face in the register."""

    id: int
    photo: str
    """The photo's fingerprint."""
    path: Path
    box: Box
    pixels: int
    encoding: np.ndarray
    person: int | None
    trust: int
    label: str | None
    """The name that the photo's own metadata had for this face when it was last scanned; empty if forgotten."""


class Register:
    """The queries and changes of one transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def names(self) -> dict[int, str]:
        return dict(self._db.execute("SELECT id, name FROM people WHERE name IS NOT NULL ORDER BY name"))

    def kept(self) -> set[int]:
        """List the people whom the user named, merged or split, and whom no later scan may join to each other."""
        return {person for (person,) in self._db.execute("SELECT id FROM people WHERE is_kept")}

    def named(self, name: str) -> int | None:
        """Find the person of this name, in any letter case."""
        for person, known in self.names().items():
            if known.casefold() == name.casefold():
                return person
        return None

    def labelled(self, label: str) -> int | None:
        """Find the named person that most faces with this label now belong to."""
        query = """
            SELECT person FROM faces JOIN people ON person = people.id
            WHERE label = ? AND name IS NOT NULL AND trust = ?
            GROUP BY person ORDER BY count(*) DESC
        """
        row = self._db.execute(query, [label, Trust.TOLD]).fetchone()
        return row[0] if row else None

    def person(self, who: str | int) -> int:
        """Find a person by number or by name."""
        text = str(who).strip().removeprefix("#")
        # A longer number does not fit an SQLite integer.
        if text.isdecimal() and len(text) < 18:
            if self._db.execute("SELECT 1 FROM people WHERE id = ?", [int(text)]).fetchone():
                return int(text)
            raise AlbumCaptionError(f"there is no person {text}; `people list` shows the numbers")
        name = match_name(text, list(self.names().values()))
        return self.named(name) or 0

    def faces(self, where: str = "1", *values: object, forgotten: bool = False) -> list[StoredFace]:
        """List the faces that meet an SQL condition."""
        query = f"""
            SELECT id, photo, path, x, y, width, height, pixels, encoding, person, trust, label
            FROM faces JOIN photos ON photo = fingerprint
            WHERE ({where}) AND (trust >= 0 OR ?) ORDER BY id
        """
        faces = []
        for row in self._db.execute(query, [*values, forgotten]):
            number, photo, path, x, y, width, height, pixels, data, person, trust, label = row
            box = Box(x, y, width, height)
            encoding = np.frombuffer(data, "<f4")
            faces.append(
                StoredFace(number, photo, Path(os.fsdecode(path)), box, pixels, encoding, person, trust, label)
            )
        return faces

    def faces_in(self, fingerprint: str) -> list[StoredFace]:
        return self.faces("photo = ?", fingerprint)

    def faces_of(self, person: int) -> list[StoredFace]:
        return self.faces("person = ?", person)

    def has_scanned(self, fingerprint: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM photos WHERE fingerprint = ?", [fingerprint]).fetchone())

    def add_photo(self, fingerprint: str, path: Path, faces: Sequence[Face] = ()) -> None:
        """Add a photo with its faces, or record where a known one now is."""
        is_new = not self.has_scanned(fingerprint)
        self._db.execute("INSERT OR REPLACE INTO photos VALUES (?, ?)", [fingerprint, os.fsencode(path.resolve())])
        if not is_new:
            return
        for face in faces:
            self._db.execute(
                "INSERT INTO faces (photo, x, y, width, height, pixels, encoding) VALUES (?, ?, ?, ?, ?, ?, ?)",
                [fingerprint, *astuple(face.box), face.pixels, np.array(face.encoding, "<f4").tobytes()],
            )

    def inherit(self, fingerprint: str, path: Path) -> None:
        """Pass on what is known of a file's faces to its new fingerprint, which an edit of its tags gives it."""
        new = self.faces_in(fingerprint)
        for old in self.faces("path = ? AND photo != ?", os.fsencode(path.resolve()), fingerprint, forgotten=True):
            for face in new:
                if old.trust == Trust.FORGOTTEN and face.box.is_on(old.box):
                    self._erase("id", face.id)
                elif old.trust != Trust.FORGOTTEN and np.linalg.norm(face.encoding - old.encoding) < SAME_SHOT:
                    values = [old.person, old.trust, old.label, face.id]
                    self._db.execute("UPDATE faces SET person = ?, trust = ?, label = ? WHERE id = ?", values)

    def unscan(self, fingerprint: str) -> None:
        """Have the photo searched again if someone in it was forgotten and nobody else is in it."""
        if not self.faces_in(fingerprint):
            self._db.execute("DELETE FROM faces WHERE photo = ?", [fingerprint])
            self._db.execute("DELETE FROM photos WHERE fingerprint = ?", [fingerprint])

    def new_person(self) -> int:
        return self._db.execute("INSERT INTO people DEFAULT VALUES").lastrowid or 0

    def keep(self, person: int, name: str | None = None) -> None:
        """Mark a person as the user's own grouping, and name them if a name is given."""
        self._db.execute("UPDATE people SET is_kept = 1, name = coalesce(?, name) WHERE id = ?", [name, person])

    def move(self, faces: Iterable[StoredFace], person: int, trust: Trust | None = None) -> None:
        values = ((person, trust, face.id) for face in faces)
        self._db.executemany("UPDATE faces SET person = ?, trust = coalesce(?, trust) WHERE id = ?", values)

    def set_label(self, face: StoredFace, label: str) -> None:
        self._db.execute("UPDATE faces SET label = ? WHERE id = ?", [label, face.id])

    def drop_empty(self) -> None:
        """Delete the people who have no face left."""
        self._db.execute("DELETE FROM people WHERE NOT EXISTS (SELECT 1 FROM faces WHERE person = people.id)")

    def forget(self, person: int) -> None:
        self._db.execute("UPDATE faces SET label = '' WHERE label = (SELECT name FROM people WHERE id = ?)", [person])
        self._erase("person", person)
        self.drop_empty()

    def _erase(self, column: str, value: int) -> None:
        blanks = "encoding = x'', person = NULL, label = '', trust = ?"
        self._db.execute(f"UPDATE faces SET {blanks} WHERE {column} = ?", [Trust.FORGOTTEN, value])


def match_name(typed: str, names: Sequence[str]) -> str:
    """Find the one name that is meant, in any letter case and even without accents, or by a word of it."""
    wanted = (clean_name(typed) or "").casefold()
    matches = [name for name in names if name.casefold() == wanted]
    if not matches:
        matches = [name for name in names if f" {wanted} " in f" {name.casefold()} "]
    if not matches and fold(wanted):
        matches = [name for name in names if fold(wanted) in map(fold, (name, *name.split()))]
    if not matches:
        raise AlbumError(f"nobody is named {typed!r}; {_list_names(names)}")
    if len(set(map(str.casefold, matches))) > 1:
        raise AlbumError(f"{typed!r} could be {' or '.join(matches)}")
    return matches[0]


def _list_names(names: Sequence[str]) -> str:
    if not names:
        return "no names are known: see people --help"
    text = f"the known names are {', '.join(names[:NAMES_LISTED])}"
    if len(names) > NAMES_LISTED:
        text += f", and {len(names) - NAMES_LISTED} more"
    return text
