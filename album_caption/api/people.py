"""Finding, naming and forgetting people."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from album_caption.album import Person
from album_caption.api.photos import Paths, read_paths
from album_caption.identity.database import delete_register, transaction
from album_caption.library_secrets import erase_secrets
from album_caption.options import MachineOptions
from album_caption.photos.scan import check_folder
from album_caption.session import SHARED, Session

if TYPE_CHECKING:
    from album_caption.identity.register import Register
    from album_caption.models.protocol import Models

PERSONAL = ("encodings", "faces", "file", "album")
"""The kinds of cached result that can hold a face or a name."""

Who = str | int
"""A person's number or name."""


def scan(paths: Paths, *, exclude: Sequence[str] = (), session: Session = SHARED) -> list[Person]:
    """Find the people in these photos, the most photographed first. They are grouped with all scanned before."""
    from album_caption.identity.scanning import scan_photos

    models = _face_models(session)
    return scan_photos(read_paths(paths, exclude, session), models, session.progress)


def known(*who: Who) -> list[Person]:
    """List these people, or all, with the photos where they were last seen."""
    from album_caption.identity.listing import list_people

    with _open_register() as register:
        return list_people(register, list(map(register.person, who)))


def name(who: Who, new_name: str) -> Person:
    """Name a person. A name that another has makes the two one person."""
    from album_caption.identity import editing

    with _open_register(writes=True) as register:
        person = editing.name(register, register.person(who), new_name)
    return known(person)[0]


def name_from(folder: str | PathLike[str], *, session: Session = SHARED) -> list[Person]:
    """Name people by reference photos: FOLDER/NAME/any.jpg, or FOLDER/NAME.jpg."""
    from album_caption.identity.scanning import scan_references

    check_folder(Path(folder))
    models = _face_models(session)
    return known(*scan_references(Path(folder), read_paths(folder, (), session), models, session.progress))


def merge(*who: Who) -> Person:
    """Make one person of several."""
    from album_caption.identity import editing

    with _open_register(writes=True) as register:
        person = editing.merge(register, list(map(register.person, who)))
    return known(person)[0]


def split(who: Who, faces: Sequence[str | int | PathLike[str]] = ()) -> list[Person]:
    """Make a new person of these faces, by number or by photo. Without any, part the group where it differs most."""
    from album_caption.identity import editing

    with _open_register(writes=True) as register:
        person = register.person(who)
        new = editing.split(register, person, list(map(str, faces)))
    return known(person) + known(new)


def forget(*who: Who, session: Session = SHARED) -> None:
    """Erase these people's names and faces, and every cached result that could hold either."""
    with _open_register(writes=True) as register:
        people = list(map(register.person, who))
        for person in people:
            register.forget(person)
    session.cache.erase(*PERSONAL)
    erase_secrets()


def forget_all(*, session: Session = SHARED) -> None:
    """Erase the register, and every cached result that could hold a name or a face."""
    delete_register()
    session.cache.erase(*PERSONAL)
    erase_secrets()


def write_sheet(people: Sequence[Person], path: str | PathLike[str]) -> None:
    """Write a JPEG or PNG of these people's faces, readable by its owner alone."""
    from album_caption.identity import sheet

    sheet.write_sheet(Path(path), people)


@contextmanager
def _open_register(*, writes: bool = False) -> Iterator["Register"]:
    from album_caption.identity.register import Register

    with transaction(writes=writes) as db:
        yield Register(db)


def _face_models(session: Session) -> "Models":
    from album_caption.models import faces

    faces.require()
    # The register keeps the faces, so the cache need not hold them too.
    return session.uncached_models(MachineOptions())
