"""Naming people from what their photos say: face regions, lists of names, and reference photos."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from album_caption.identity.portrait import why_not_a_portrait
from album_caption.identity.register import Register, StoredFace, Trust
from album_caption.photo import Box, Photo
from album_caption.photos.regions import clean_name, upright
from album_caption.progress import Progress

MIN_SHARED_PHOTOS = 2
"""The photos that a group and a name without a region must have in common, for the group to get that name."""
MIN_OVERLAP = 0.6
"""The share that those must be of the group's photos, and of the name's."""

Pair = tuple[int, str]
"""A person and a name."""


def labels_of(photo: Photo, boxes: Sequence[Box]) -> dict[int, str]:
    """Find the names that the photo's face regions give to these faces, where region and face clearly pair up."""
    pairs = []
    for region in photo.metadata.people:
        if not region.box:
            continue
        place = upright(region.box, photo.metadata)
        for index, box in enumerate(boxes):
            if box.is_on(place) and place.is_on(box):
                pairs.append((index, region.name))
    face_uses = Counter(index for index, _ in pairs)
    name_uses = Counter(name for _, name in pairs)
    return {index: name for index, name in sorted(pairs) if face_uses[index] == name_uses[name] == 1}


def name_from_regions(register: Register, photos: Sequence[Photo]) -> None:
    """Name faces by their regions. Each counts once, so that the user's later renaming, splitting or merging stands."""
    for photo in photos:
        if not photo.metadata.people:
            continue
        faces = register.faces_in(photo.fingerprint)
        for index, name in labels_of(photo, [face.box for face in faces]).items():
            if faces[index].label in (name, ""):
                continue
            # The user may have given this person another name since.
            person = register.named(name) or register.labelled(name)
            _confirm(register, faces[index], name, person)
            register.set_label(faces[index], name)


def name_from_references(register: Register, folder: Path, photos: Sequence[Photo], progress: Progress) -> list[int]:
    """Name the face in each FOLDER/NAME/any.jpg or FOLDER/NAME.jpg, and return the people."""
    people = []
    for photo in photos:
        first, *below = Path(photo.file).relative_to(folder).parts
        typed = first if below else Path(first).stem
        name = clean_name(typed.replace("_", " "))
        faces = register.faces_in(photo.fingerprint)
        if not name or name.isdecimal():
            progress.note(f"skipped {photo.file}: that is no name")
        elif reason := why_not_a_portrait([face.box for face in faces]):
            progress.note(f"skipped {photo.file}: {reason}")
        else:
            people.append(_confirm(register, faces[0], name, register.named(name)))
    return list(dict.fromkeys(people))


def name_from_lists(register: Register, photos: Sequence[Photo]) -> None:
    """Name the groups that a name singles out over several photos. Takeout says who is in a photo but not where."""
    faces_by_pair, overlaps = _overlaps(register, photos)
    for person, name in overlaps:
        is_taken = person in register.kept() or register.named(name) or register.labelled(name)
        if is_taken or _has_rival((person, name), overlaps):
            continue
        faces = faces_by_pair[person, name]
        register.keep(person, name)
        register.move(faces, person, Trust.SHOWN)
        register.move(faces[:1], person, Trust.TOLD)
        register.set_label(faces[0], name)


def _overlaps(register: Register, photos: Sequence[Photo]) -> tuple[dict[Pair, list[StoredFace]], dict[Pair, float]]:
    """Find each person's faces in the photos that list each name, and the overlap of the pairs that fit."""
    names_by_photo = {}
    for photo in photos:
        if photo.metadata.people:
            names_by_photo[photo.fingerprint] = [region.name for region in photo.metadata.people]
    faces_by_pair = defaultdict(list)
    photos_of_person: Counter[int] = Counter()
    photos_of_name: Counter[str] = Counter()
    for fingerprint, names in names_by_photo.items():
        faces = register.faces_in(fingerprint)
        if faces:
            photos_of_name.update(names)
        for face in faces:
            photos_of_person[face.person or 0] += 1
            for name in names:
                faces_by_pair[face.person or 0, name].append(face)
    overlaps = {}
    for (person, name), faces in faces_by_pair.items():
        overlap = len(faces) / max(photos_of_person[person], photos_of_name[name])
        if len(faces) >= MIN_SHARED_PHOTOS and overlap >= MIN_OVERLAP:
            overlaps[person, name] = overlap
    return faces_by_pair, overlaps


def _has_rival(pair: Pair, overlaps: Mapping[Pair, float]) -> bool:
    """Whether the person or the name fits another as well. Two people who are never apart fit both their names."""
    for other, overlap in overlaps.items():
        competes = other != pair and (other[0] == pair[0] or other[1] == pair[1])
        if competes and overlap >= overlaps[pair]:
            return True
    return False


def _confirm(register: Register, face: StoredFace, name: str, person: int | None) -> int:
    """Record that this face is that person, or else a new one of this name."""
    if person is None:
        person = face.person
        if person is None or person in register.kept():
            person = register.new_person()
        register.keep(person, name)
    register.move([face], person, Trust.TOLD)
    return person
