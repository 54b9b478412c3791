"""Bringing photos into the register: find their faces, take names from their metadata, and group."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from album_caption.errors import UnreadableError
from album_caption.identity.database import transaction
from album_caption.identity.grouping import group
from album_caption.identity.register import Entry, Register, Trust
from album_caption.models import faces
from album_caption.models.protocol import Models
from album_caption.photo import Box, Photo, Skipped
from album_caption.photos.prefetch import chunks
from album_caption.photos.regions import upright

PHOTOS_PER_COMMIT = 4
GROUPED_PIXELS = 30
"""Narrower faces would all be grouped as one blurred person, so each stays alone."""
LISTED_PHOTOS, LISTED_SHARE = 2, 0.6
"""A name without a region goes to a group that has this many of its photos, and this share, each way round."""


def add_photos(photos: Sequence[Photo], models: Models, *, again: bool = False) -> list[Skipped]:
    """Photos scanned before are not opened again, so a killed scan resumes. `again` is for forgotten portraits."""
    with transaction(writes=True) as db:
        register = Register(db)
        for photo in photos if again else ():
            register.unscan(photo.fingerprint)
        new = {photo.fingerprint: photo for photo in photos if not register.has_scanned(photo.fingerprint)}
        for photo in (photo for photo in photos if photo.fingerprint not in new):
            register.note_photo(photo.fingerprint, photo.path)
    skipped = []
    found = zip(new.values(), models.find_faces(list(new.values()), faces.THOROUGH), strict=True)
    for part in chunks(found, PHOTOS_PER_COMMIT):
        with transaction(writes=True) as db:
            for photo, result in part:
                if isinstance(result, UnreadableError):
                    skipped.append(Skipped(photo.file, str(result)))
                else:
                    Register(db).note_photo(photo.fingerprint, photo.path, result)
                    Register(db).inherit(photo.fingerprint, photo.path)
    return skipped


def labels_of(photo: Photo, boxes: Sequence[Box]) -> dict[int, str]:
    """The names that the photo's face regions give to these faces, where region and face clearly pair up."""
    regions = [(region.name, upright(region.box, photo.metadata)) for region in photo.metadata.people if region.box]
    pairs = [(i, name) for i, box in enumerate(boxes) for name, at in regions if box.is_on(at) and at.is_on(box)]
    uses = Counter(part for pair in pairs for part in pair)
    return {index: name for index, name in pairs if uses[index] == uses[name] == 1}


def take_region_names(register: Register, photos: Sequence[Photo]) -> None:
    """A region counts once, so that the user's later renaming, splitting or merging stands."""
    for photo in (photo for photo in photos if photo.metadata.people):
        found = register.faces("photo = ?", photo.fingerprint)
        for index, name in labels_of(photo, [face.box for face in found]).items():
            if found[index].label not in (name, ""):
                # The user may have given this person another name since.
                tell(register, found[index], name, register.named(name) or register.labelled(name))
                register.set_label(found[index], name)


def tell(register: Register, face: Entry, name: str, person: int | None) -> int:
    """This face is that person, or else a new one of this name."""
    if person is None:
        is_free = face.person is not None and face.person not in register.kept()
        person = face.person if face.person and is_free else register.new_person()
        register.keep(person, name)
    register.move([face], person, Trust.TOLD)
    return person


def regroup(register: Register) -> None:
    """New faces join people or become new ones. No face leaves its person, so numbers last."""
    found = register.faces()
    first_new = max((face.person or 0 for face in found), default=0) + 1
    fresh = count(first_new)
    before = np.array([face.person or next(fresh) for face in found])
    photos = np.unique([face.photo for face in found], return_inverse=True)[1]
    after, is_clear = before.copy(), np.array([face.pixels >= GROUPED_PIXELS for face in found], dtype=bool)
    encodings = np.array([face.encoding for face in found])[is_clear]
    after[is_clear] = group(encodings, photos[is_clear], before[is_clear], register.kept())
    groups = defaultdict(list)
    for face, label in zip(found, after.tolist(), strict=True):
        if face.person != label:
            groups[label].append(face)
    # The most photographed get the lowest numbers.
    for label, members in sorted(groups.items(), key=lambda item: -len(item[1])):
        register.move(members, label if label < first_new else register.new_person())
    register.drop_empty()


def take_listed_names(register: Register, photos: Sequence[Photo]) -> None:
    """Takeout says who is in a photo but not where. Over several photos, a name can still fit just one group."""
    listed = {photo.fingerprint: [r.name for r in photo.metadata.people] for photo in photos if photo.metadata.people}
    with_name: dict[tuple[int, str], list[Entry]] = defaultdict(list)
    of_group, of_name = Counter[int](), Counter[str]()
    for fingerprint, names in listed.items():
        found = register.faces("photo = ?", fingerprint)
        of_name.update(names if found else ())
        for face in found:
            of_group[face.person or 0] += 1
            for name in names:
                with_name[face.person or 0, name].append(face)
    fit = {
        (person, name): len(found) / max(of_group[person], of_name[name])
        for (person, name), found in with_name.items()
        if len(found) >= LISTED_PHOTOS
    }
    fit = {pair: share for pair, share in fit.items() if share >= LISTED_SHARE}
    for (person, name), share in fit.items():
        # Two people who are never apart fit both their names, and get neither.
        rivals = (other for pair, other in fit.items() if (pair[0] == person) != (pair[1] == name))
        if (
            all(other < share for other in rivals)
            and person not in register.kept()
            and not (register.named(name) or register.labelled(name))
        ):
            register.keep(person, name)
            register.move(with_name[person, name], person, Trust.SHOWN)
            register.move(with_name[person, name][:1], person, Trust.TOLD)
            register.set_label(with_name[person, name][0], name)
