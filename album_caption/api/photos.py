"""Captions, events and facts of photos, without the rest of the method."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from album_caption.album import Album, Caption
from album_caption.errors import AlbumError
from album_caption.options import Options, combine
from album_caption.photo import Photo, Skipped
from album_caption.photos.scan import scan_paths
from album_caption.session import SHARED, Session

Paths = str | PathLike[str] | Sequence[str | PathLike[str]]


def inspect(paths: Paths, *, exclude: Sequence[str] = (), session: Session = SHARED) -> Iterator[Photo | Skipped]:
    """Yield what is read from each file, and from each photo under each folder. Loads no model."""
    return read_paths(paths, exclude, session, metadata_only=True)


def read_paths(
    paths: Paths, exclude: Sequence[str], session: Session, *, metadata_only: bool = False
) -> Iterator[Photo | Skipped]:
    """As `inspect`, but fit for the models unless `metadata_only` is given."""
    from album_caption.photos.read import read_photos

    if isinstance(paths, str | PathLike):
        paths = [paths]
    found = list(scan_paths([Path(path) for path in paths], exclude))
    if not found:
        raise AlbumError(f"no photos in {', '.join(map(str, paths))}")
    return read_photos(found, session.cache, session.progress, metadata_only=metadata_only)


def caption(
    paths: Paths, options: Options | None = None, *, session: Session = SHARED, **fields: Any
) -> Iterator[Caption | Skipped]:
    """Yield one plain caption for each file, and for each photo under each folder, as soon as it is ready."""
    from album_caption.captions.generation import plain_captions

    chosen = combine(options, fields)
    read = list(read_paths(paths, chosen.album.exclude, session))
    yield from (item for item in read if isinstance(item, Skipped))
    photos = [item for item in read if isinstance(item, Photo)]
    for photo, result in zip(photos, plain_captions(photos, session.models(chosen.machine)), strict=True):
        yield Caption(photo.file, result) if isinstance(result, str) else Skipped(photo.file, str(result))


def find_events(
    folder: str | PathLike[str], options: Options | None = None, *, session: Session = SHARED, **fields: Any
) -> Album:
    """Return an album with its trips, events and places but no text, from metadata alone. Loads no model."""
    from album_caption.describing import Task, list_album
    from album_caption.events.split import split_events
    from album_caption.hiding.withholding import read_shown
    from album_caption.owner_words.folder_dates import dated_by_folders
    from album_caption.places.locate import locate

    folder = Path(folder)
    listing = list_album(Task(folder), combine(options, fields), session)
    found, settings = listing.found, listing.options
    shown = read_shown(folder, found, settings, session.cache, session.progress, metadata_only=True)
    events = split_events(dated_by_folders(shown.photos, folder), settings.gap_seconds)
    skipped = sorted(shown.skipped, key=lambda item: item.file)
    album = locate(Album(folder, tuple(events), tuple(skipped), shown.hidden_files, settings))
    return listing.corrected(album, session.progress)
