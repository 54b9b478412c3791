"""XMP sidecars: which files get one, and what each is told."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from album_caption.album import Event, Facts, KeyPhoto, Photo
from album_caption.errors import UnreadableError
from album_caption.events.places import place_of
from album_caption.export import xmp_merge
from album_caption.export.edits import Edit, read
from album_caption.export.job import Job, with_suffix
from album_caption.photos.kinds import RAW, extension
from album_caption.photos.merge import merge
from album_caption.photos.xmp import read_xmp
from album_caption.words.scenes import sure_part
from album_caption.words.tags import caption_tags


def edits(job: Job, *, lightroom: bool = False) -> Iterator[Edit]:
    listing = cache(lambda folder: _sidecars_in(job.album.folder / folder))
    for event in job.album.events:
        keys = {key.file: key for key in event.key_photos}
        for photo in event.photos:
            caption = job.captions.get(photo.file, "")
            tags = [*_event_tags(event, photo), *_own_tags(caption, keys.get(photo.file))]
            names: list[str] = []
            for folder, slash, name in (file.rpartition("/") for file in (photo.file, *photo.twins)):
                names += [folder + slash + found for found in _names(name, listing(folder), lightroom)]
            facts = _pooled(photo.facts, [job.album.folder / name for name in names]) if names[1:] else photo.facts
            add = partial(xmp_merge.add, caption, tags, facts)
            yield from (Edit(job.target(name), xmp_merge.strip, add, job.seed(name)) for name in dict.fromkeys(names))


def _pooled(facts: Facts, sidecars: list[Path]) -> Facts:
    """The album was read with one sidecar for each file, and the owner's words may be in another."""
    for path in sidecars:
        with suppress(UnreadableError, OSError):  # Its own edit will report it.
            facts = merge(facts, read_xmp(read(path) or b"", "sidecar").facts)
    return facts


def _names(name: str, present: dict[str, list[str]], lightroom: bool) -> list[str]:
    """The sidecars that the file has, or else a new one. A second would hide the first from some programs."""
    long, short = f"{name}.xmp", with_suffix(name, ".xmp")
    names = [*present[long.lower()], *present[short.lower()]]
    if lightroom and extension(name) in RAW and not present[short.lower()]:
        names.append(short)
    return names or [long]


def _sidecars_in(folder: Path) -> dict[str, list[str]]:
    found = defaultdict(list)
    with suppress(OSError):  # Writing there will say what is wrong.
        for name in sorted(os.listdir(folder)):  # noqa: PTH208
            found[name.lower()].append(name)
    return found


def _event_tags(event: Event, photo: Photo) -> Iterator[str]:
    """What is true of every photo of the event."""
    if event.vote.tag:
        yield event.vote.tag
    # Of two towns, only the photo's own position can say which is its.
    if place := place_of([photo]) if event.place and " and " in event.place.name else event.place:
        yield place.name.removeprefix("the ")


def _own_tags(caption: str, key: KeyPhoto | None) -> list[str]:
    if not key:
        return caption_tags(caption) if caption else []
    names = {word for name in key.people for word in name.lower().split()}
    return [*(tag for tag in caption_tags(sure_part(key)) if names.isdisjoint(tag.lower().split())), *key.people]
