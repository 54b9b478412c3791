"""Found files to Photo records. A file whose size and time are unchanged is not opened again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from album_caption.album import Facts, Photo, Skipped, Stamp
from album_caption.errors import UnreadableError, first_line
from album_caption.photos import media
from album_caption.photos.ahead import chunks
from album_caption.photos.kinds import extension
from album_caption.photos.merge import merge
from album_caption.photos.scan import Found
from album_caption.photos.takeout import read_takeout
from album_caption.photos.values import date_in_name
from album_caption.photos.xmp import read_xmp, without
from album_caption.progress import Progress
from album_caption.store.cache import Cache, code_version, digest
from album_caption.store.records import pack, unpack

SIDECARS = ("xmp", "json")
MAX_SIDECAR_BYTES = 16_000_000
FILES_PER_COMMIT = 1000


@dataclass(frozen=True, slots=True)
class Reading:
    """What one file holds, apart from any other."""

    facts: Facts
    fingerprint: str = ""
    created: Stamp | None = None
    ours: tuple[str, ...] = ()
    """The caption and tags that we wrote into this sidecar."""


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


def _read_files(files: list[Found], cache: Cache) -> dict[str, Reading | str]:
    version = code_version("photos", "album.py")
    keys = {file.path: digest(version, file.path, file.size, file.modified) for file in files}
    known = cache.get("file", keys.values())
    new = {path: _read_file(path) for path, key in keys.items() if key not in known}
    # A failure is not kept: the drive may come back, or the missing extra be installed.
    cache.put("file", {keys[path]: pack(read) for path, read in new.items() if isinstance(read, Reading)})
    return {path: new[path] if path in new else unpack(Reading, known[key]) for path, key in keys.items()}


def _read_file(path: str) -> Reading | str:
    try:
        if extension(path) not in SIDECARS:
            fingerprint, facts = media.read_facts(path)
            return Reading(facts, fingerprint)
        with Path(path).open("rb") as file:
            data = file.read(MAX_SIDECAR_BYTES + 1)
        if len(data) > MAX_SIDECAR_BYTES:
            return f"a sidecar over the limit of {MAX_SIDECAR_BYTES // 10**6} MB"
        if extension(path) == "json":
            return Reading(read_takeout(data))
        xmp = read_xmp(data, "sidecar")
        return Reading(xmp.facts, created=xmp.created, ours=xmp.ours)
    except (UnreadableError, OSError) as error:
        return first_line(error)


def _combine(found: Found, readings: dict[str, Reading | str]) -> Iterator[Photo | Skipped]:
    own = readings[found.path]
    if isinstance(own, str):
        yield Skipped(found.file, own)
        return
    facts, created = own.facts, own.created
    for sidecar in found.sidecars:
        reading = readings[sidecar.path]
        if isinstance(reading, str):
            yield Skipped(sidecar.file, reading)
        elif extension(sidecar.path) == "xmp":
            # An XMP sidecar holds the owner's corrections; Takeout only repeats or guesses.
            facts, created = merge(reading.facts, without(facts, reading.ours)), reading.created
        else:
            facts = merge(facts, reading.facts)
    path = Path(found.path)
    if not facts.stamp:
        facts = replace(facts, stamp=created or date_in_name(path.name))
    yield Photo(path, found.file, own.fingerprint, facts, tuple(sidecar.file for sidecar in found.sidecars))
