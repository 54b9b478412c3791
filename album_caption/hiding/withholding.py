"""Reading an album without the photos that must not be shown: the hidden, the rejected and those that may be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from album_caption.cache import Cache
from album_caption.errors import AllHiddenError
from album_caption.hiding.shots import stem
from album_caption.options import AlbumOptions
from album_caption.photo import Photo, SkipKind, Skipped
from album_caption.photos.folder import read_album
from album_caption.photos.scan import Found
from album_caption.progress import Progress


@dataclass(frozen=True, slots=True)
class Shown:
    """A folder's photos, parted into those that its album may show and tell of, and the others."""

    photos: list[Photo]
    skipped: list[Skipped]
    withheld: list[Photo]
    hidden_files: tuple[str, ...]
    """Every file of the withheld shots."""


def read_shown(
    folder: Path,
    found: Sequence[Found | Skipped],
    options: AlbumOptions,
    cache: Cache,
    progress: Progress,
    *,
    metadata_only: bool = False,
) -> Shown:
    """Read the album, with the pins and hides that `list_album` put in `options`. May raise AllHiddenError."""
    photos, skipped = read_album(folder, found, options, cache, progress, metadata_only=metadata_only)
    pins, hides = set(options.pin), set(options.hide)
    unreadable = {item.file for item in skipped if item.is_unreadable}
    sidecars = {item.file: [other.file for other in item.sidecars] for item in found if isinstance(item, Found)}
    shown, withheld = [], []
    for photo in photos:
        files = {photo.file, *photo.twins}
        broken_sidecars = sorted({sidecar for file in files for sidecar in sidecars[file]} & unreadable)
        if files & pins:
            shown.append(replace(photo, metadata=replace(photo.metadata, pinned=True)))
        elif refusal := _refusal(photo, bool(files & hides), broken_sidecars):
            withheld.append(photo)
            skipped.append(refusal)
        else:
            shown.append(photo)

    hidden_files = [file for photo in withheld for file in (photo.file, *photo.twins)]
    stems = set(map(stem, hidden_files))
    for item in found:
        if item.file in unreadable and (item.file in hides or stem(item.file) in stems):
            hidden_files.append(item.file)
    if not shown:
        raise AllHiddenError(folder, hidden_files)
    return Shown(shown, skipped, withheld, tuple(hidden_files))


def _refusal(photo: Photo, is_hidden: bool, broken_sidecars: list[str]) -> Skipped | None:
    """Why a photo that is not pinned must not be shown, if anything says so."""
    if is_hidden:
        return Skipped(photo.file, "hidden", SkipKind.HIDDEN)
    if photo.metadata.rejected:
        return Skipped(photo.file, "rejected, archived or trashed", SkipKind.REJECTED)
    if photo.metadata.has_unreadable_sidecar:
        reason = f"its sidecar {' and '.join(broken_sidecars)} cannot be read, and may reject it"
        return Skipped(photo.file, reason, SkipKind.REJECTED)
    return None
