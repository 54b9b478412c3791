"""What a gallery program would give away by building from the album's own folder.

Each check gives the first such thing, in words for a message, or None.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from album_caption.album import Album
from album_caption.errors import UnreadableError
from album_caption.export.job import Job
from album_caption.export.names import IN_ALBUM, with_suffix
from album_caption.photo import Metadata, SkipKind
from album_caption.photos.kinds import MEDIA, extension
from album_caption.photos.media import read_metadata


def files_of(job: Job) -> list[str]:
    """Every file in the album's folder, by its path there: also those that reading the album passed over."""
    album, is_alone = job.album, not job.has_albums_below()
    # These may be behind links, which the walk does not follow.
    files = _shown(album) | set(album.hidden)
    for place, subfolders, names in os.walk(album.folder):
        files.update(Path(place, name).relative_to(album.folder).as_posix() for name in names)
        if not is_alone:
            subfolders.clear()
    return sorted(files)


def unwanted_photos(album: Album, files: Iterable[str]) -> list[str]:
    """The photos among the files that the album does not show: hidden, rejected, excluded or in a bin."""
    shown, hidden = _shown(album), set(album.hidden)
    others = [file for file in files if extension(file) in MEDIA and file not in shown]
    return [file for file in others if file in hidden or _own_metadata(album.folder / file)]


def unwanted_photo(album: Album, files: Iterable[str]) -> str | None:
    for file in unwanted_photos(album, files):
        return f"{file}, which is hidden, rejected or left out"
    return None


def position(album: Album, files: Iterable[str]) -> str | None:
    for file in files:
        metadata = _own_metadata(album.folder / file)
        if metadata and metadata.position:
            return f"the GPS position in {file}"
    return None


def name_in_metadata(job: Job, files: Iterable[str]) -> str | None:
    for file in files:
        metadata = _own_metadata(job.album.folder / file)
        if not metadata:
            continue
        texts = [*metadata.captions, *metadata.keywords, *(region.name for region in metadata.people)]
        if not all(map(job.audience.may_read, texts)):
            return f"a withheld name in the metadata of {file}"
    return None


def name_in_path(job: Job, paths: Iterable[str]) -> str | None:
    for path in paths:
        if not job.audience.may_read(path):
            return f"the name of {path}, which tells of a person or a town that may be home"
    return None


def private_file(album: Album, files: Iterable[str]) -> str | None:
    """A sidecar, the settings with their list of hidden photos, or what we wrote for the owner's own library."""
    sidecars = set()
    for photo in album.photos:
        sidecars.update([*photo.sidecars, with_suffix(photo.file, ".txt")])
    for file in files:
        if file in sidecars or extension(file) == "xmp" or is_our_private_file(file):
            return file
    return None


def is_our_private_file(file: str) -> bool:
    return Path(file).name.startswith(IN_ALBUM) and extension(file) in ("toml", "json")


def _shown(album: Album) -> set[str]:
    files = {item.file for item in album.skipped if item.kind is SkipKind.TWIN}
    for photo in album.photos:
        files.update([photo.file, *photo.twins])
    return files - set(album.hidden)


def _own_metadata(path: Path) -> Metadata | None:
    """What the file itself says, without its sidecars. None if it is no photo that can be opened."""
    if extension(path.name) not in MEDIA or not path.is_file():
        return None
    try:
        return read_metadata(str(path))[1]
    except UnreadableError:
        return None
