"""The register's people as `Person` records."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from album_caption.album import Person
from album_caption.identity.register import Register, StoredFace
from album_caption.photo import Photo


def people_in(register: Register, photos: Sequence[Photo]) -> list[Person]:
    """List the people in these photos, each with their files among them."""
    sightings = []
    for photo in photos:
        for face in register.faces_in(photo.fingerprint):
            sightings.append((face, photo.file))
    return _as_people(register, sightings)


def list_people(register: Register, people: Sequence[int]) -> list[Person]:
    """List these people, or else all, each with the paths where their photos were last seen."""
    faces = []
    for person in people:
        faces += register.faces_of(person)
    if not people:
        faces = register.faces("person IS NOT NULL")
    return _as_people(register, ((face, str(face.path)) for face in faces))


def _as_people(register: Register, sightings: Iterable[tuple[StoredFace, str]]) -> list[Person]:
    """Group faces and their files by person, the most photographed first."""
    files = defaultdict(set)
    for face, file in sightings:
        files[face.person or 0].add(file)
    names = register.names()
    people = [Person(person, names.get(person), tuple(sorted(files[person]))) for person in sorted(files)]
    return sorted(people, key=lambda person: -len(person.files))
