"""Telling apart files whose samples agree, such as a JPEG and its damaged copy, by a digest of the whole file."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from album_caption.cache import Cache, Kind
from album_caption.errors import UnreadableError, first_line
from album_caption.photo import Photo, Skipped
from album_caption.photos.fingerprints import is_sampled_whole, sampled_fingerprint, with_whole_digest
from album_caption.photos.kinds import RAW, STILL, extension
from album_caption.photos.prefetch import prefetch
from album_caption.photos.scan import Found
from album_caption.progress import Progress

WHOLE_DIGEST = Kind("whole file", 1, str.encode, bytes.decode)
"""By the file's path and state."""
FIRST_DIGEST = Kind("first file", 1, str.encode, bytes.decode)
"""By sampled fingerprint: the whole digest of the first file that was seen with it, which keeps that fingerprint."""


def tell_apart(
    files: Mapping[Photo, Found], cache: Cache, progress: Progress, metadata_only: bool
) -> dict[Photo, Photo | Skipped]:
    """Return what takes the place of each photo whose samples are those of another file, now or in an earlier run."""
    photos = _worth_reading(files, metadata_only)

    def compute(new: list[Photo]) -> Iterator[str | UnreadableError]:
        with progress.task("Comparing", len(new)) as advance, prefetch(_whole_digest, new) as results:
            for _, digest in results:
                advance(1)
                yield digest

    changed: dict[Photo, Photo | Skipped] = {}
    digests: dict[Photo, str] = {}
    results = cache.get_or_compute(WHOLE_DIGEST, photos, lambda photo: (files[photo].path, files[photo].state), compute)
    for photo, digest in zip(photos, results, strict=True):
        if isinstance(digest, UnreadableError):
            changed[photo] = Skipped(photo.file, str(digest))
        else:
            digests[photo] = digest
    firsts = cache.get_or_compute(
        FIRST_DIGEST, list(digests), lambda photo: photo.content_id, lambda new: (digests[photo] for photo in new)
    )
    for (photo, digest), first in zip(digests.items(), firsts, strict=True):
        if digest != first:
            changed[photo] = replace(photo, fingerprint=with_whole_digest(photo.fingerprint, digest))
    return changed


def _worth_reading(files: Mapping[Photo, Found], metadata_only: bool) -> list[Photo]:
    """Return the seeming copies, and the pictures that go to the models, next to which the reading costs little.

    A video is large, and a RAW file beside its JPEG is never decoded.
    """
    counts = Counter(photo.content_id for photo in files)
    developed = {photo.file.rpartition(".")[0] for photo in files if extension(photo.file) in STILL}
    chosen = []
    for photo, found in files.items():
        kind = extension(photo.file)
        is_decoded = kind in STILL or (kind in RAW and photo.file.rpartition(".")[0] not in developed)
        is_wanted = counts[photo.content_id] > 1 or (is_decoded and not metadata_only)
        if is_wanted and not is_sampled_whole(found.size, kind):
            chosen.append(photo)
    return chosen


def _whole_digest(photo: Photo) -> str:
    try:
        with Path(photo.path).open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            if sampled_fingerprint(file, extension(photo.file)) != photo.content_id:
                raise UnreadableError("it changed while it was being read")
    except OSError as error:
        raise UnreadableError(first_line(error)) from error
    return digest
