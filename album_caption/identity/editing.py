"""The user's corrections to the register: naming, merging and splitting."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from album_caption.errors import AlbumCaptionError, UsageError
from album_caption.identity.register import Entry, Register, Trust
from album_caption.photos.regions import MAX_NAME, clean_name


def checked_name(typed: str) -> str:
    name = clean_name(typed)
    if not name or name.removeprefix("#").isdecimal():
        raise UsageError(f"{typed!r} cannot be a name: it needs up to {MAX_NAME} characters, and not digits alone")
    return name


def name(register: Register, person: int, typed: str) -> int:
    """Giving a name that another group has makes the two one person."""
    given = checked_name(typed)
    namesake = register.named(given) or person
    _join(register, namesake, [person])
    register.keep(namesake, given)
    return namesake


def merge(register: Register, people: Sequence[int]) -> int:
    names = register.names()
    named = list(dict.fromkeys(person for person in people if person in names))
    if len(named) > 1:
        one, other = names[named[0]], names[named[1]]
        raise AlbumCaptionError(f"{one} and {other} both have names; `people name {named[1]} '{one}'` makes them one")
    person = named[0] if named else people[0]
    _join(register, person, people)
    register.keep(person)
    return person


def _join(register: Register, person: int, people: Sequence[int]) -> None:
    for other in people:
        found = register.faces("person = ?", other)
        register.move(found, person)
        register.move((face for face in found if face.trust < Trust.SHOWN), person, Trust.SHOWN)
    register.drop_empty()


def split(register: Register, person: int, which: Sequence[str]) -> int:
    """Make a new person of these faces, given by number or by photo; or else of the lesser of the two likeliest."""
    found = register.faces("person = ?", person)
    leaving = {face for text in which for face in _meant(text, found, person)} if which else _lesser_half(found)
    if len(leaving) in (0, len(found)):
        raise AlbumCaptionError(f"a split must leave faces on both sides, and person {person} has {len(found)}")
    new = register.new_person()
    register.move(leaving, new, Trust.GROUPED)
    for side in (person, new):
        register.keep(side)
    return new


def _meant(text: str, found: Sequence[Entry], person: int) -> list[Entry]:
    path = Path(text).resolve()
    meant = [face for face in found if str(face.id) == text or face.path == path]
    meant = meant or [face for face in found if face.path.name == text]
    if len({face.path for face in meant}) != 1:
        raise AlbumCaptionError(f"{text} is not one face or photo of person {person}; see `people list {person}`")
    return meant


def _lesser_half(found: Sequence[Entry]) -> set[Entry]:
    from sklearn.cluster import KMeans

    encodings = np.array([face.encoding for face in found])
    if len(np.unique(encodings, axis=0)) < 2:
        return set()
    sides = KMeans(2, n_init=10, random_state=0).fit_predict(encodings)
    # The name stays with the faces that it was given to.
    weights = np.bincount(sides, [len(found) if face.trust == Trust.TOLD else 1 for face in found])
    return {face for face, side in zip(found, sides, strict=True) if side == weights.argmin()}
