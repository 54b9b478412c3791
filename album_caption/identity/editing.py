"""The user's corrections to the register: naming, merging and splitting."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from album_caption.errors import AlbumCaptionError, UsageError
from album_caption.identity.register import Register, StoredFace, Trust
from album_caption.photos.regions import MAX_NAME, clean_name


def checked_name(typed: str) -> str:
    name = clean_name(typed)
    if not name or name.removeprefix("#").isdecimal():
        raise UsageError(f"{typed!r} cannot be a name: it needs up to {MAX_NAME} characters, and not digits alone")
    return name


def name(register: Register, person: int, typed: str) -> int:
    """Name a person. A name that another group has makes the two one person."""
    given = checked_name(typed)
    namesake = register.named(given) or person
    _join(register, namesake, [person])
    register.keep(namesake, given)
    return namesake


def merge(register: Register, people: Sequence[int]) -> int:
    """Make one person of several, under the number of the one who has a name."""
    people = list(dict.fromkeys(people))
    if len(people) < 2:
        raise UsageError("a merge needs two or more different people")
    names = register.names()
    named = [person for person in people if person in names]
    if len(named) > 1:
        one, other = names[named[0]], names[named[1]]
        raise AlbumCaptionError(f"{one} and {other} both have names; `people name {named[1]} '{one}'` makes them one")
    person = named[0] if named else people[0]
    _join(register, person, people)
    register.keep(person)
    return person


def _join(register: Register, person: int, people: Sequence[int]) -> None:
    for other in people:
        for face in register.faces_of(other):
            register.move([face], person, max(Trust(face.trust), Trust.SHOWN))
    register.drop_empty()


def split(register: Register, person: int, which: Sequence[str]) -> int:
    """Make a new person of these faces, given by number or by photo; or else of the smaller of two clusters."""
    faces = register.faces_of(person)
    leaving: set[StoredFace] = set()
    for text in which:
        leaving.update(_faces_meant_by(text, faces, person))
    if not which:
        leaving = _smaller_cluster(faces)
    if len(leaving) in (0, len(faces)):
        raise AlbumCaptionError(f"a split must leave faces on both sides, and person {person} has {len(faces)}")
    new = register.new_person()
    register.move(leaving, new, Trust.GROUPED)
    register.keep(person)
    register.keep(new)
    return new


def _faces_meant_by(text: str, faces: Sequence[StoredFace], person: int) -> list[StoredFace]:
    path = Path(text).resolve()
    matches = [face for face in faces if str(face.id) == text or face.path == path]
    if not matches:
        matches = [face for face in faces if face.path.name == text]
    if len({face.path for face in matches}) != 1:
        raise AlbumCaptionError(f"{text} is not one face or photo of person {person}; see `people list {person}`")
    return matches


def _smaller_cluster(faces: Sequence[StoredFace]) -> set[StoredFace]:
    from sklearn.cluster import KMeans

    encodings = np.array([face.encoding for face in faces])
    if len(np.unique(encodings, axis=0)) < 2:
        return set()
    clusters = KMeans(2, n_init=10, random_state=0).fit_predict(encodings)
    # The name stays with the faces that it was given to.
    is_told = [face.trust == Trust.TOLD for face in faces]
    sizes = np.bincount(clusters, np.where(is_told, len(faces), 1))
    return {faces[index] for index in np.flatnonzero(clusters == sizes.argmin()).tolist()}
