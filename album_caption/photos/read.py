"""Found files to Photo records. A file whose size and time are unchanged is not opened again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from album_caption.cache import Cache, record_kind
from album_caption.errors import UnreadableError, first_line
from album_caption.photo import Metadata, Photo, Skipped, Stamp
from album_caption.photos import media
from album_caption.photos.kinds import extension
from album_caption.photos.merge import merge
from album_caption.photos.parsing import date_in_name
from album_caption.photos.prefetch import chunks
from album_caption.photos.scan import Found
from album_caption.photos.takeout import read_takeout
from album_caption.photos.xmp import read_xmp, without
from album_caption.progress import Progress

SIDECARS = ("xmp", "json")
MAX_SIDECAR_BYTES = 16_000_000
FILES_PER_COMMIT = 1000


@dataclass(frozen=True, slots=True)
class Reading:
    """What one file holds, apart from any other."""

    metadata: Metadata
    fingerprint: str = ""
    created: Stamp | None = None
    ours: tuple[str, ...] = ()
    """The caption and tags that we wrote into this sidecar."""


READING = record_kind("file", 1, Reading)


def read_photos(found: Iterable[Found | Skipped], cache: Cache, progress: Progress) -> Iterator[Photo | Skipped]:
    """Each file as a Photo with its sidecars' facts, or as the reason why not."""
    items = list(found)
    with progress.task("Reading", len(items)) as advance:
        for part in chunks(items, FILES_PER_COMMIT):
            files = [file for item in part if isinstance(item, Found) for file in (item, *item.sidecars)]
            readings = _read_files(files, cache)
            advance(len(part))
            for item in part:
                yield from _combine(item, readings) if isinstance(item, Found) else [item]


def is_readable(path: str) -> bool:
    """Whether a file that was skipped before can be read now, pixels and all."""
    try:
        is_sidecar = extension(path) in SIDECARS
        return isinstance(_read_file(path), Reading) and (is_sidecar or bool(media.read_frames(Path(path), 64)))
    except UnreadableError:
        return False


def _read_files(files: list[Found], cache: Cache) -> dict[str, Reading | UnreadableError]:
    readings = cache.get_or_compute(
        READING,
        files,
        key_of=lambda file: (file.path, file.state),
        compute=lambda new: (_read_file(file.path) for file in new),
    )
    return dict(zip((file.path for file in files), readings, strict=True))


def _read_file(path: str) -> Reading | UnreadableError:
    try:
        if extension(path) not in SIDECARS:
            fingerprint, metadata = media.read_metadata(path)
            return Reading(metadata, fingerprint)
        with Path(path).open("rb") as file:
            data = file.read(MAX_SIDECAR_BYTES + 1)
        if len(data) > MAX_SIDECAR_BYTES:
            return UnreadableError(f"a sidecar over the limit of {MAX_SIDECAR_BYTES // 10**6} MB")
        if extension(path) == "json":
            return Reading(read_takeout(data))
        xmp = read_xmp(data, "sidecar")
        return Reading(xmp.metadata, created=xmp.created, ours=xmp.ours)
    except (UnreadableError, OSError) as error:
        return UnreadableError(first_line(error))


def _combine(found: Found, readings: dict[str, Reading | UnreadableError]) -> Iterator[Photo | Skipped]:
    own = readings[found.path]
    if isinstance(own, UnreadableError):
        yield Skipped(found.file, str(own))
        return
    metadata, created = own.metadata, own.created
    unreadable = list(found.lost_sidecars)
    for sidecar in reversed(found.sidecars):
        reading = readings[sidecar.path]
        if isinstance(reading, UnreadableError):
            unreadable.append(Skipped(sidecar.file, str(reading)))
        elif extension(sidecar.path) == "xmp":
            # An XMP sidecar holds the owner's corrections; Takeout only repeats or guesses.
            metadata, created = merge(reading.metadata, without(metadata, reading.ours)), reading.created
        else:
            metadata = merge(metadata, reading.metadata)
    yield from unreadable
    metadata = replace(metadata, has_unreadable_sidecar=bool(unreadable))
    path = Path(found.path)
    if not metadata.stamp:
        metadata = replace(metadata, stamp=created or date_in_name(path.name))
    yield Photo(path, found.file, own.fingerprint, metadata, tuple(sidecar.file for sidecar in found.sidecars))
