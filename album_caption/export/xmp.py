"""XMP sidecars: which files get one, and what each is told."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from album_caption.errors import UnreadableError
from album_caption.export import xmp_merge
from album_caption.export.edits import Edit, read
from album_caption.export.job import Job, with_suffix
from album_caption.photo import Metadata
from album_caption.photos.kinds import RAW, extension
from album_caption.photos.merge import merge
from album_caption.photos.xmp import read_xmp


def edits(job: Job, *, lightroom: bool = False) -> Iterator[Edit]:
    listing = cache(lambda folder: _sidecars_in(job.album.folder / folder))
    for photo in job.album.photos:
        names: list[str] = []
        for file in (photo.file, *photo.twins):
            folder, slash, name = file.rpartition("/")
            names += [folder + slash + found for found in _names(name, listing(folder), lightroom)]
        metadata = photo.metadata
        if len(names) > 1:
            metadata = _pooled(metadata, [job.album.folder / name for name in names])
        add = partial(xmp_merge.add, job.captions.get(photo.file, ""), job.tags.get(photo.file, ()), metadata)
        for name in dict.fromkeys(names):
            yield Edit(job.target(name), xmp_merge.strip, add, job.seed(name))


def _pooled(metadata: Metadata, sidecars: list[Path]) -> Metadata:
    """The album was read with one sidecar for each file, and the owner's words may be in another."""
    for path in sidecars:
        with suppress(UnreadableError, OSError):  # Its own edit will report it.
            metadata = merge(metadata, read_xmp(read(path) or b"", "sidecar").metadata)
    return metadata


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
