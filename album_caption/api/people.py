"""Finding, naming and forgetting people."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from album_caption.album import Person
from album_caption.api.photos import Paths, inspect
from album_caption.errors import AlbumError, UsageError
from album_caption.identity.database import register_path, transaction
from album_caption.options import MachineOptions
from album_caption.photo import Photo, Skipped
from album_caption.session import SHARED, Session

if TYPE_CHECKING:
    from album_caption.identity.register import Entry, Register

PERSONAL = ("encodings", "faces", "file", "album")
"""The kinds of cached result that can hold a face or a name."""

Who = str | int
"""A person's number or name."""


def scan(paths: Paths, *, exclude: Sequence[str] = (), session: Session = SHARED) -> list[Person]:
    """The people in these photos, the most photographed first. They are grouped with all scanned before."""
    from album_caption.identity import scanning
    from album_caption.identity.register import Register

    photos = _add(paths, exclude, session)
    with transaction(writes=True) as db, session.progress.task("Grouping faces"):
        register = Register(db)
        scanning.take_region_names(register, photos)
        scanning.regroup(register)
        scanning.take_listed_names(register, photos)
        found = [(face, photo.file) for photo in photos for face in register.faces("photo = ?", photo.fingerprint)]
        return _people(register, found)


def known(*who: Who) -> list[Person]:
    """These people, or all, with the photos where they were last seen."""
    from album_caption.identity.register import Register

    with transaction() as db:
        register = Register(db)
        wanted = [register.faces("person = ?", register.person(one)) for one in who] or [register.faces("person")]
        return _people(register, ((face, str(face.path)) for faces in wanted for face in faces))


def name(who: Who, new_name: str) -> Person:
    from album_caption.identity import editing
    from album_caption.identity.register import Register

    with transaction(writes=True) as db:
        person = editing.name(Register(db), Register(db).person(who), new_name)
    return known(person)[0]


def name_from(folder: str | PathLike[str], *, session: Session = SHARED) -> list[Person]:
    """Name people by reference photos: FOLDER/NAME/any.jpg, or FOLDER/NAME.jpg."""
    from album_caption.identity import scanning
    from album_caption.identity.portrait import whose_doubt
    from album_caption.identity.register import Register
    from album_caption.photos.regions import clean_name
    from album_caption.photos.scan import check_folder

    check_folder(Path(folder))
    photos, told = _add(folder, (), session, again=True), []
    with transaction(writes=True) as db:
        register = Register(db)
        scanning.regroup(register)
        for photo in photos:
            first, *below = Path(photo.file).relative_to(folder).parts
            found = register.faces("photo = ?", photo.fingerprint)
            name = clean_name((first if below else Path(first).stem).replace("_", " ")) or "0"
            if doubt := "that is no name" if name.isdecimal() else whose_doubt([face.box for face in found]):
                session.progress.note(f"skipped {photo.file}: {doubt}")
            else:
                told.append(scanning.tell(register, found[0], name, register.named(name)))
        scanning.regroup(register)
    if not told:
        raise AlbumError(f"no photo in {folder} is of one person")
    return known(*dict.fromkeys(told))


def merge(*who: Who) -> Person:
    from album_caption.identity import editing
    from album_caption.identity.register import Register

    with transaction(writes=True) as db:
        if len(people := list(dict.fromkeys(map(Register(db).person, who)))) < 2:
            raise UsageError("a merge needs two or more different people")
        person = editing.merge(Register(db), people)
    return known(person)[0]


def split(who: Who, faces: Sequence[str | int | PathLike[str]] = ()) -> list[Person]:
    """Make a new person of these faces, by number or by photo. Without any, part the group where it differs most."""
    from album_caption.identity import editing
    from album_caption.identity.register import Register

    with transaction(writes=True) as db:
        person = Register(db).person(who)
        new = editing.split(Register(db), person, list(map(str, faces)))
    return known(person) + known(new)


def forget(*who: Who, session: Session = SHARED) -> None:
    """Erase these people's names and faces, and every cached result that could hold either."""
    from album_caption.identity.register import Register

    with transaction(writes=True) as db:
        for person in list(map(Register(db).person, who)):
            Register(db).forget(person)
    session.cache.erase(*PERSONAL)


def forget_all(*, session: Session = SHARED) -> None:
    for suffix in ("", "-journal"):
        Path(f"{register_path()}{suffix}").unlink(missing_ok=True)
    session.cache.erase(*PERSONAL)


def write_sheet(people: Sequence[Person], path: str | PathLike[str]) -> None:
    """A JPEG or PNG of these people's faces, readable by its owner alone."""
    from album_caption.identity import sheet
    from album_caption.identity.register import Register
    from album_caption.photos.media import read_metadata

    sheet.check_target(Path(path))
    with transaction() as db:
        rows = [(person, Register(db).faces("person = ?", person.id)) for person in people[: sheet.MOST_PEOPLE]]
    sheet.write_sheet(Path(path), rows)
    with transaction(writes=True) as db:
        # A sheet left among the photos must not be scanned as a photo of everyone.
        Register(db).note_photo(read_metadata(str(path))[0], Path(path))


def _add(paths: Paths, exclude: Sequence[str], session: Session, *, again: bool = False) -> list[Photo]:
    from album_caption.identity.scanning import add_photos
    from album_caption.models import faces
    from album_caption.photos.twins import count_once

    faces.require()
    read = list(inspect(paths, exclude=exclude, session=session))
    photos = [item for item in read if isinstance(item, Photo) and not item.metadata.rejected]
    # A copy in another album is listed too, but a RAW file's JPEG stands for it.
    shots = {photo.fingerprint: photo.metadata for photo in count_once(photos)[0]}
    photos = [Photo(p.path, p.file, p.fingerprint, shots[p.fingerprint]) for p in photos if p.fingerprint in shots]
    for item in [
        *(item for item in read if isinstance(item, Skipped)),
        *add_photos(photos, session.uncached_models(MachineOptions()), again=again),
    ]:
        session.progress.note(f"skipped {item.file}: {item.reason}")
    return photos


def _people(register: "Register", found: Iterable[tuple["Entry", str]]) -> list[Person]:
    files: dict[int, dict[str, None]] = defaultdict(dict)
    for face, file in found:
        files[face.person or 0][file] = None
    names = register.names()
    people = (Person(person, names.get(person), tuple(sorted(files[person]))) for person in sorted(files))
    return sorted(people, key=lambda person: -len(person.files))
