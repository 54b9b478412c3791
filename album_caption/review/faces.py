"""The people of an album, and naming them in the register."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from album_caption.errors import AlbumError
from album_caption.identity import editing
from album_caption.identity.database import transaction
from album_caption.identity.register import Register, StoredFace, Trust
from album_caption.photo import Photo

MOST_PEOPLE = 24
FACES_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Group:
    """The faces in one album that the register takes for one person."""

    name: str
    photos: int
    faces: list[tuple[StoredFace, Photo]]
    """The largest few."""


@dataclass(frozen=True, slots=True)
class People:
    groups: list[Group]
    unscanned: int
    """How many of the photos have not been searched for faces."""


def people_in(photos: Sequence[Photo]) -> People:
    """List the most photographed people."""
    sightings = defaultdict(list)
    unscanned = 0
    with transaction() as db:
        register = Register(db)
        names = register.names()
        for photo in photos:
            if not register.has_scanned(photo.fingerprint):
                unscanned += 1
                continue
            for face in register.faces_in(photo.fingerprint):
                sightings[face.person or 0].append((face, photo))
    groups = []
    for person, faces in sightings.items():
        faces.sort(key=lambda sighting: -sighting[0].pixels)
        groups.append(Group(names.get(person, ""), len(faces), faces[:FACES_SHOWN]))
    groups.sort(key=lambda group: (-group.photos, -group.faces[0][0].pixels))
    return People(groups[:MOST_PEOPLE], unscanned)


def face_in(photo: Photo, number: int) -> StoredFace:
    with transaction() as db:
        return _face_in(Register(db), photo, number)


def name_face(photo: Photo, number: int, name: str) -> Callable[[], None]:
    """Name the person whose face this is. Returns the function that undoes it."""
    with transaction(writes=True) as db:
        register = Register(db)
        person = _face_in(register, photo, number).person or 0
        faces, old_name = register.faces_of(person), register.names().get(person)
        if name or not old_name:
            editing.name(register, person, name)
        else:
            _set_apart(register, faces, None)

    def undo() -> None:
        with transaction(writes=True) as db:
            _set_apart(Register(db), faces, old_name)

    return undo


def _set_apart(register: Register, faces: Sequence[StoredFace], name: str | None) -> None:
    """Make these faces a person of their own, each as trusted as it was."""
    remaining = {face.id for face in register.faces()}
    person = (name and register.named(name)) or register.new_person()
    for face in faces:
        # One that was forgotten meanwhile stays forgotten.
        if face.id in remaining:
            register.move([face], person, Trust(face.trust) if name else Trust.GROUPED)
    if name:
        register.keep(person, name)
    register.drop_empty()


def _face_in(register: Register, photo: Photo, number: int) -> StoredFace:
    for face in register.faces_in(photo.fingerprint):
        if face.id == number:
            return face
    raise AlbumError("that face is no longer in the register")
