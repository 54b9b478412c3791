"""Bringing photos into the register: find their faces, take names from their metadata, and group."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

import numpy as np

from album_caption.album import Person
from album_caption.errors import AlbumError, UnreadableError
from album_caption.identity.database import transaction
from album_caption.identity.grouping import group
from album_caption.identity.listing import people_in
from album_caption.identity.naming import name_from_lists, name_from_references, name_from_regions
from album_caption.identity.register import Register
from album_caption.models.faces import THOROUGH
from album_caption.models.protocol import Models
from album_caption.photo import Photo, Skipped
from album_caption.photos.prefetch import chunks
from album_caption.photos.sorting import photos_and_skipped
from album_caption.photos.twins import count_once
from album_caption.progress import Progress

PHOTOS_PER_COMMIT = 4
MIN_GROUPED_PIXELS = 30
"""The width from which a face is grouped. Narrower ones would all become one blurred person."""


def scan_photos(read: Iterable[Photo | Skipped], models: Models, progress: Progress) -> list[Person]:
    """Add the photos to the register, and list the people in them."""
    photos = _choose_photos(read, progress)
    _add_faces(photos, models, progress)
    with transaction(writes=True) as db, progress.task("Grouping faces"):
        register = Register(db)
        name_from_regions(register, photos)
        regroup(register)
        name_from_lists(register, photos)
        return people_in(register, photos)


def scan_references(folder: Path, read: Iterable[Photo | Skipped], models: Models, progress: Progress) -> list[int]:
    """Add a folder of reference photos to the register, and return the people whom they name."""
    photos = _choose_photos(read, progress)
    with transaction(writes=True) as db:
        # A portrait of someone who was forgotten must work again.
        for photo in photos:
            Register(db).unscan(photo.fingerprint)
    _add_faces(photos, models, progress)
    with transaction(writes=True) as db:
        register = Register(db)
        regroup(register)
        people = name_from_references(register, folder, photos, progress)
        regroup(register)
    if not people:
        raise AlbumError(f"no photo in {folder} is of one person")
    return people


def regroup(register: Register) -> None:
    """Let new faces join people or become new ones. No face leaves its person, so numbers last."""
    faces = register.faces()
    first_new = max((face.person or 0 for face in faces), default=0) + 1
    new_labels = count(first_new)
    labels = np.array([face.person or next(new_labels) for face in faces])
    _, photos = np.unique([face.photo for face in faces], return_inverse=True)
    encodings = np.array([face.encoding for face in faces])
    is_large = np.array([face.pixels for face in faces]) >= MIN_GROUPED_PIXELS
    labels[is_large] = group(encodings[is_large], photos[is_large], labels[is_large], register.kept())

    moving = defaultdict(list)
    for face, label in zip(faces, labels.tolist(), strict=True):
        if face.person != label:
            moving[label].append(face)
    # The most photographed get the lowest numbers.
    for label, members in sorted(moving.items(), key=lambda item: -len(item[1])):
        person = label if label < first_new else register.new_person()
        register.move(members, person)
    register.drop_empty()


def _choose_photos(read: Iterable[Photo | Skipped], progress: Progress) -> list[Photo]:
    """Choose the files to scan. A copy in another album is listed too, but a RAW file's JPEG stands for it."""
    photos, skipped = photos_and_skipped(read)
    for item in skipped:
        progress.note(f"skipped {item.file}: {item.reason}")
    photos = [photo for photo in photos if not photo.metadata.rejected]
    shots, _ = count_once(photos)
    metadata = {shot.fingerprint: shot.metadata for shot in shots}
    chosen = []
    for photo in photos:
        if photo.fingerprint in metadata:
            chosen.append(Photo(photo.path, photo.file, photo.fingerprint, metadata[photo.fingerprint]))
    return chosen


def _add_faces(photos: Sequence[Photo], models: Models, progress: Progress) -> None:
    """Find and store the faces. Photos scanned before are not opened again, so a killed scan resumes."""
    new = {}
    with transaction(writes=True) as db:
        register = Register(db)
        for photo in photos:
            if register.has_scanned(photo.fingerprint):
                register.add_photo(photo.fingerprint, photo.path)
            else:
                new[photo.fingerprint] = photo
    results = zip(new.values(), models.find_faces(list(new.values()), THOROUGH), strict=True)
    for batch in chunks(results, PHOTOS_PER_COMMIT):
        with transaction(writes=True) as db:
            register = Register(db)
            for photo, faces in batch:
                if isinstance(faces, UnreadableError):
                    progress.note(f"skipped {photo.file}: {faces}")
                else:
                    register.add_photo(photo.fingerprint, photo.path, faces)
                    register.inherit(photo.fingerprint, photo.path)
