"""What Hugo and sigal share: the photos that a gallery shows, in the album's own folder or as a clean bundle."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from album_caption.errors import AlbumError
from album_caption.export import copies, undo
from album_caption.export.edits import Add, Change, Edit, Outcome
from album_caption.export.job import Job
from album_caption.export.text import one_line, storable
from album_caption.photo import Photo
from album_caption.photos.kinds import extension

WEB_KINDS = ("jpg", "jpeg", "png", "gif", "webp")


@dataclass(frozen=True, slots=True)
class Gallery:
    """Everything here is by the files' names in the gallery."""

    photos: dict[str, Photo]
    captions: dict[str, str]
    cover: str | None


def gallery_of(job: Job) -> Gallery:
    album, is_bundle = job.album, bool(job.options.out)
    names, captions = {}, {}
    for photo in album.photos:
        name = _name_of_copy(photo, job) if is_bundle else photo.file
        names[photo.file] = name
        # A gallery shows the caption that is in an original, unless ours takes its place.
        if photo.file in job.captions and (is_bundle or not photo.metadata.captions):
            captions[name] = one_line(job.captions[photo.file])
    best_first = [album.cover, *(key.file for key in album.key_photos), *names]
    covers = (names[file] for file in best_first if file in names)
    cover = next((name for name in covers if extension(name) in WEB_KINDS and storable(name) == name), None)
    return Gallery({names[photo.file]: photo for photo in album.photos}, captions, cover)


def bundle(job: Job, gallery: Gallery, text_edits: Iterable[Edit]) -> Iterator[Change]:
    """A folder under --out with the text and a copy of each photo that is shown, and nothing else of ours."""
    album_folder = (job.within or job.album.folder).resolve()
    if job.destination.resolve().is_relative_to(album_folder):
        raise AlbumError(f"--out must be outside {album_folder}, or the gallery's copies would count as its photos")
    if not gallery.photos:
        return
    edits = [*text_edits, *(copies.copy(photo, job.target(name)) for name, photo in gallery.photos.items())]
    wanted = {edit.path for edit in edits}
    yield from (edit for edit in undo.gallery_removals(job.destination) if edit.path not in wanted)
    yield from edits


def in_place(job: Job, edits: Iterable[Edit], program: str, exposed: str | None) -> Iterator[Change]:
    """The edits, unless the program would publish what is `exposed`. Text from earlier runs is still kept current."""
    if not exposed:
        yield from edits
        return
    reason = f"{program} would publish {exposed}; add --out DIR to get a clean copy of the album, and build from that"
    yield Outcome(job.destination, "failed", reason)
    for edit in edits:
        yield replace(edit, add=partial(_add_if_written_before, edit.add), is_needed=False)


def _add_if_written_before(add: Add, theirs: bytes | None, present: bytes | None) -> bytes | None:
    return theirs if present == theirs else add(theirs, present)


def _name_of_copy(photo: Photo, job: Job) -> str:
    if not job.audience.may_read(photo.file) or storable(photo.file) != photo.file:
        return f"photo-{hashlib.sha256(photo.fingerprint.encode()).hexdigest()[:12]}.jpg"
    if photo.file.lower().endswith(copies.SUFFIXES):
        return photo.file
    return f"{photo.file}.jpg"
