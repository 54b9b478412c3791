"""Found files to Photo records. A file whose state is unchanged is not opened again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from album_caption.cache import Cache, record_kind
from album_caption.errors import UnreadableError
from album_caption.photo import Metadata, Photo, Skipped, Stamp
from album_caption.photos import media
from album_caption.photos.fingerprints import with_turn
from album_caption.photos.kinds import VIDEO, extension
from album_caption.photos.lookalikes import tell_apart
from album_caption.photos.merge import NOTHING, merge, merge_peers
from album_caption.photos.name_dates import date_in_name
from album_caption.photos.orientation import SIDEWAYS, SavedOrientation, remaining_turn
from album_caption.photos.prefetch import chunks
from album_caption.photos.scan import Found
from album_caption.photos.sidecar_files import read_sidecar
from album_caption.photos.sidecars import ENTE_FOLDER
from album_caption.photos.takeout import read_takeout, with_takeout
from album_caption.photos.xmp import read_xmp, without
from album_caption.progress import Progress

SIDECARS = ("xmp", "json")
FILES_PER_COMMIT = 1000
SAME_DAYS = timedelta(days=2)
"""An upload or a GPS fix that is further than this from the date in the file's name is not the taking of the photo."""


@dataclass(frozen=True, slots=True)
class Reading:
    """What one file holds, apart from any other."""

    metadata: Metadata
    fingerprint: str = ""
    created: Stamp | None = None
    """When the file was made or uploaded, which counts only where nothing better is known."""
    ours: tuple[str, ...] = ()
    """The caption and tags that we wrote into this sidecar."""
    saved_orientation: SavedOrientation | None = None


READING = record_kind("file", 2, Reading)


def read_photos(
    found: Iterable[Found | Skipped], cache: Cache, progress: Progress, *, metadata_only: bool = False
) -> Iterator[Photo | Skipped]:
    """Yield each file as a Photo with its sidecars' facts, or as the reason why not.

    `metadata_only` is quicker, and is for callers that compute nothing from the pixels.
    """
    items = list(found)
    read: list[Photo | Skipped] = []
    files: dict[Photo, Found] = {}
    with progress.task("Reading", len(items)) as advance:
        for part in chunks(items, FILES_PER_COMMIT):
            readings = _read_files([item for item in part if isinstance(item, Found)], cache)
            advance(len(part))
            for item in part:
                if isinstance(item, Skipped):
                    read.append(item)
                    continue
                read.extend(_combine(item, readings))
                if isinstance(read[-1], Photo):
                    files[read[-1]] = item
    changed = tell_apart(files, cache, progress, metadata_only)
    for result in read:
        yield changed.get(result, result) if isinstance(result, Photo) else result


def is_readable(path: str) -> bool:
    """Whether a file that was skipped before can be read now, pixels and all."""
    if isinstance(_read_file(path), UnreadableError):
        return False
    try:
        return extension(path) in SIDECARS or bool(media.read_frames(Path(path), 64))
    except UnreadableError:
        return False


def _read_files(photos: list[Found], cache: Cache) -> dict[str, Reading | UnreadableError]:
    files = [file for photo in photos for file in (photo, *photo.sidecars)]
    readings = cache.get_or_compute(
        READING,
        files,
        key_of=lambda file: (file.path, file.state),
        compute=lambda new: (_read_file(file.path) for file in new),
    )
    return dict(zip((file.path for file in files), readings, strict=True))


def _read_file(path: str) -> Reading | UnreadableError:
    try:
        if extension(path) in SIDECARS:
            return _read_sidecar(Path(path))
        fingerprint, metadata = media.read_metadata(path)
    except UnreadableError as error:
        # A new error does not hold the traceback, with the open image in it.
        return UnreadableError(str(error))
    return Reading(metadata, fingerprint)


def _read_sidecar(path: Path) -> Reading:
    data = read_sidecar(path)
    if not data:
        return Reading(NOTHING)
    if extension(path.name) == "json":
        takeout = read_takeout(data, is_from_ente=path.parent.name.lower() == ENTE_FOLDER)
        return Reading(takeout.metadata, created=takeout.uploaded)
    # XML allows nothing before its declaration, but a blank line there is no reason to withhold a photo.
    xmp = read_xmp(data.lstrip(), "sidecar")
    return Reading(xmp.metadata, created=xmp.created, ours=xmp.ours, saved_orientation=xmp.saved_orientation)


def _combine(found: Found, readings: dict[str, Reading | UnreadableError]) -> Iterator[Photo | Skipped]:
    """Yield the sidecars that cannot be read, and then the photo."""
    own = readings[found.path]
    if isinstance(own, UnreadableError):
        yield Skipped(found.file, str(own))
        return
    unreadable = list(found.lost_sidecars)
    xmps: list[Reading] = []
    takeout = Reading(NOTHING)
    for sidecar in found.sidecars:
        reading = readings[sidecar.path]
        if isinstance(reading, UnreadableError):
            unreadable.append(Skipped(sidecar.file, str(reading)))
        elif extension(sidecar.path) == "xmp":
            xmps.append(reading)
        else:
            takeout = reading
    yield from unreadable

    path = Path(found.path)
    metadata = _with_sidecars(own.metadata, xmps, takeout.metadata) if found.sidecars else own.metadata
    if not metadata.stamp:
        created = [reading.created for reading in (own, *xmps) if reading.created]
        metadata = replace(metadata, stamp=_last_resort(created, takeout.created, metadata, path.name))
    if unreadable:
        metadata = replace(metadata, has_unreadable_sidecar=True)
    photo = Photo(path, found.file, own.fingerprint, metadata, tuple(sidecar.file for sidecar in found.sidecars))
    yield _with_saved_orientation(photo, own.metadata, xmps)


def _with_sidecars(own: Metadata, xmps: list[Reading], takeout: Metadata) -> Metadata:
    """An XMP sidecar holds the owner's corrections, and so outranks the file and Takeout."""
    corrections = NOTHING
    for xmp in xmps:
        corrections = merge_peers(corrections, xmp.metadata)
    ours = {text for xmp in xmps for text in xmp.ours}
    metadata = merge(corrections, with_takeout(own, takeout))
    return without(replace(metadata, rejected=metadata.rejected or takeout.rejected), ours)


def _last_resort(created: list[Stamp], uploaded: Stamp | None, metadata: Metadata, name: str) -> Stamp | None:
    """Return a date for a photo whose metadata does not say when it was taken."""
    if created:
        return created[0]
    named = date_in_name(name)
    fix = metadata.gps_time and Stamp(metadata.gps_time, None, "gps", is_utc=True)
    if uploaded and (not named or abs(uploaded.time - named.time) < SAME_DAYS) and not fix:
        return uploaded
    if fix and (not named or (named.has_day_only and abs(fix.time - named.time) < SAME_DAYS)):
        return fix
    return named


def _with_saved_orientation(photo: Photo, own: Metadata, xmps: list[Reading]) -> Photo:
    kind = extension(photo.file)
    saved = next((xmp.saved_orientation for xmp in xmps if xmp.saved_orientation), None)
    # Adobe's programs write "upright" for every video, whichever way the phone was held.
    if not saved or kind in VIDEO or not saved.is_for(kind, own):
        return photo
    turn = remaining_turn(own.orientation, saved.orientation)
    size = own.size[::-1] if own.size and turn in SIDEWAYS else own.size
    metadata = replace(photo.metadata, size=size, orientation=saved.orientation)
    return replace(photo, fingerprint=with_turn(photo.fingerprint, turn), metadata=metadata)
