"""A folder as one album's photos: read, counted once and in order."""

from collections.abc import Iterable
from pathlib import Path

from album_caption.cache import Cache
from album_caption.errors import AlbumError
from album_caption.options import AlbumOptions
from album_caption.photo import Photo, Skipped
from album_caption.photos.clocks import set_clocks, unused_shifts
from album_caption.photos.read import read_photos
from album_caption.photos.scan import Found
from album_caption.photos.twins import count_once
from album_caption.progress import Progress


def read_album(
    folder: Path,
    found: Iterable[Found | Skipped],
    options: AlbumOptions,
    cache: Cache,
    progress: Progress,
    *,
    metadata_only: bool = False,
) -> tuple[list[Photo], list[Skipped]]:
    """Return the album's photos in time order, and the files left out. `metadata_only` is as for `read_photos`."""
    read = list(read_photos(found, cache, progress, metadata_only=metadata_only))
    photos, twins = count_once(item for item in read if isinstance(item, Photo))
    skipped = list(dict.fromkeys(item for item in read if isinstance(item, Skipped)))
    if not photos:
        raise no_photos(folder, skipped)
    if warning := unused_shifts(photos, options.shifts):
        progress.note(f"{folder}: {warning}")
    photos = set_clocks(photos, options.shifts)
    if reset := [photo.metadata for photo in photos if photo.metadata.stamp and not photo.taken]:
        camera = reset[0].camera or "a camera"
        progress.note(f"{folder}: {len(reset)} photo(s) count as undated, as {camera} had a reset clock; see --shift")
    return photos, skipped + twins


def no_photos(folder: Path, skipped: list[Skipped]) -> AlbumError:
    if not skipped:
        return AlbumError(f"no photos in {folder}")
    more = f", and {len(skipped) - 1} more" if len(skipped) > 1 else ""
    return AlbumError(f"no readable photos in {folder} ({skipped[0].file}: {skipped[0].reason}{more})")
