"""The title and description that the owner gave an album in Google Photos, from Takeout's JSON file."""

from dataclasses import dataclass
from pathlib import Path

from album_caption.errors import UnreadableError
from album_caption.photos.export_names import is_automatic_name, is_untitled
from album_caption.photos.parsing import one_line
from album_caption.photos.sidecar_files import parse_json, read_sidecar
from album_caption.photos.sidecars import Sidecars, cached_lister, has_album_file_name

_ALBUM_FIELDS = {"title", "description", "access", "date", "location", "geoData", "enrichments", "sharedAlbumComments"}


@dataclass(frozen=True, slots=True)
class AlbumNotes:
    title: str | None = None
    description: str | None = None
    has_automatic_name: bool = False
    """The folder's name is the service's, such as "Untitled(2)" or "Photos from 2019", and says nothing."""


def read_album_notes(folder: Path) -> AlbumNotes:
    """Read the folder's notes. A file that is missing, damaged or another program's gives none."""
    folder = folder.resolve()
    is_automatic = is_automatic_name(folder.name)
    for path in Sidecars(folder, cached_lister()).of_album():
        record = _album_record(path)
        if record is None:
            continue
        title = one_line(record["title"])
        if title and is_untitled(title):
            title = None
        return AlbumNotes(title, one_line(record.get("description")), is_automatic)
    return AlbumNotes(has_automatic_name=is_automatic)


def _album_record(path: Path) -> dict[str, object] | None:
    try:
        record = parse_json(read_sidecar(path))
    except UnreadableError:
        return None
    if isinstance(record, dict):
        record = record.get("albumData", record)
    if not isinstance(record, dict) or "title" not in record or "photoTakenTime" in record:
        return None
    if has_album_file_name(path) or record.keys() <= _ALBUM_FIELDS:
        return record
    return None
