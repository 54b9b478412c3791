"""XMP sidecars: which files get one, and what each is told."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from album_caption.errors import UnreadableError
from album_caption.export import darktable, xmp_merge
from album_caption.export.edits import Change, Edit, Outcome, read
from album_caption.export.job import Job
from album_caption.export.names import with_suffix
from album_caption.photo import Metadata, Photo
from album_caption.photos.kinds import RAW, extension
from album_caption.photos.xmp import read_xmp


def changes(job: Job) -> Iterator[Change]:
    listing, guard, tags = _Listing(), darktable.Guard(), job.photo_tags()
    taken: set[str] = set()
    for photo in job.album.photos:
        sidecars = _sidecars_of(photo, job, listing)
        taken.update(sidecars)
        metadata = photo.metadata
        if len(sidecars) > 1:
            metadata = _pooled(metadata, (job.album.folder / name for name in sidecars))
        add = partial(xmp_merge.add, job.captions.get(photo.file, ""), tags.get(photo.file, ()), metadata)
        for name, file in sidecars.items():
            path = job.target(name)
            if not job.options.out and guard.endangers_edits(path, job.album.folder / file):
                yield Outcome(path, "kept", darktable.ADVICE)
                yield removal(path)
            else:
                yield Edit(path, xmp_merge.strip, add, job.seed(name))

    hidden = set()
    for file in job.album.hidden:
        hidden.update(listing.find(job.destination, f"{file}.xmp"))
        hidden.update(listing.find(job.destination, with_suffix(file, ".xmp")))
    for name in sorted(hidden - taken):
        yield removal(job.target(name))


def removal(path: Path) -> Edit:
    """Take our text out of a sidecar. darktable is given no reason to read one of its own again."""
    return Edit(path, xmp_merge.strip, keeps_time=darktable.wrote(path))


class _Listing:
    """The files that exist, in any letter case. Each folder is listed once."""

    def __init__(self) -> None:
        self._folders: dict[Path, dict[str, list[str]]] = {}

    def find(self, root: Path, file: str) -> list[str]:
        subfolder, slash, name = file.rpartition("/")
        folder = root / subfolder
        if folder not in self._folders:
            self._folders[folder] = defaultdict(list)
            with suppress(OSError):  # Writing there will say what is wrong.
                for found in sorted(os.listdir(folder)):  # noqa: PTH208
                    self._folders[folder][found.lower()].append(found)
        return [subfolder + slash + found for found in self._folders[folder][name.lower()]]


def _sidecars_of(photo: Photo, job: Job, listing: _Listing) -> dict[str, str]:
    """The sidecars of a shot's files, each with its file. A second sidecar would hide the first from some programs."""
    sidecars: dict[str, str] = {}
    for file in (photo.file, *photo.twins):
        long_name, short_name = f"{file}.xmp", with_suffix(file, ".xmp")
        short_names = listing.find(job.album.folder, short_name)
        if job.options.lightroom and extension(file) in RAW and not short_names:
            short_names = [short_name]
        names = listing.find(job.album.folder, long_name) + short_names
        sidecars |= dict.fromkeys(names or [long_name], file)
    return sidecars


def _pooled(metadata: Metadata, sidecars: Iterable[Path]) -> Metadata:
    """The metadata with the owner's words from all these sidecars."""
    # This imports Pillow, which `undo` has no use for.
    from album_caption.photos.merge import merge

    for path in sidecars:
        with suppress(UnreadableError, OSError):  # Its own edit will report it.
            metadata = merge(metadata, read_xmp(read(path) or b"", "sidecar").metadata)
    return metadata
