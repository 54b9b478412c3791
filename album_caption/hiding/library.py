"""The hidden and rejected photos of a library, for the commands that make no album of it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from pathlib import Path

from album_caption.cache import Cache
from album_caption.errors import AlbumError
from album_caption.hiding.marks import Marks
from album_caption.hiding.shots import stem
from album_caption.options import Options
from album_caption.photo import Photo, Skipped
from album_caption.photos.read import read_photos
from album_caption.photos.scan import Found, scan
from album_caption.photos.sorting import photos_and_skipped
from album_caption.photos.twins import count_once
from album_caption.progress import Progress


def rejected_fingerprints(photos: Sequence[Photo]) -> set[str]:
    """Find the photos that their metadata rejects, or may reject. That holds for all files of a shot."""
    if not any(map(_may_be_rejected, photos)):
        return set()
    fingerprint_of = {photo.file: photo.fingerprint for photo in photos}
    shots, _ = count_once(photos)
    rejected = set()
    for shot in filter(_may_be_rejected, shots):
        for file in (shot.file, *shot.twins):
            rejected.add(fingerprint_of[file])
    return rejected


def withheld_files(library: Path, fingerprints: Mapping[str, str], rejected: Set[str], marks: Marks) -> set[str]:
    """Find the files that are hidden, or rejected and not pinned. `fingerprints` has each by its path in the library.

    Raises AlbumError if a settings file that may hide one of them cannot be read.
    """
    marks.check_settings(library, fingerprints)
    pinned, hidden = marks.match(library, fingerprints)
    withheld = {file for file, fingerprint in fingerprints.items() if fingerprint in rejected}
    return withheld.difference(pinned).union(hidden)


def withheld_in(folder: Path, found: Sequence[Found | Skipped], cache: Cache, progress: Progress) -> set[str]:
    """Read what a scan of the folder found, and name the files that are withheld."""
    photos, _ = photos_and_skipped(read_photos(found, cache, progress))
    fingerprints = {item.file: "" for item in found}
    for photo in photos:
        fingerprints[photo.file] = photo.fingerprint
    marks = Marks(folder, fingerprints, Options(), cache, progress)
    return withheld_files(folder, fingerprints, rejected_fingerprints(photos), marks)


def withheld_among(paths: Iterable[Path], cache: Cache, progress: Progress) -> set[Path]:
    """Find the withheld files at these paths, which may be anywhere."""
    stems_by_folder = defaultdict(set)
    for path in paths:
        stems_by_folder[path.parent].add(stem(path.name))
    withheld = set()
    for folder, stems in stems_by_folder.items():
        found = []
        # A file can be readable in a folder that is not.
        with suppress(AlbumError):
            # The files of one stem are read together, as a RAW file's rejection holds for its JPEG.
            found = [item for item in scan(folder, inside="") if stem(item.file) in stems]
        for name in withheld_in(folder, found, cache, progress):
            withheld.add(folder / name)
    return withheld


def all_withheld(source: Path) -> AlbumError:
    return AlbumError(f"every photo in {source} is hidden, rejected, archived or trashed")


def _may_be_rejected(photo: Photo) -> bool:
    return photo.metadata.rejected or photo.metadata.has_unreadable_sidecar
