"""Captions, events and facts of photos, without the rest of the method."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from album_caption.album import Album, Caption
from album_caption.errors import AlbumError
from album_caption.options import Options, combine
from album_caption.photo import Photo, Skipped
from album_caption.photos.scan import scan, scan_paths
from album_caption.session import SHARED, Session
from album_caption.settings import album_options

Paths = str | PathLike[str] | Sequence[str | PathLike[str]]


def inspect(paths: Paths, *, exclude: Sequence[str] = (), session: Session = SHARED) -> Iterator[Photo | Skipped]:
    """What is read from each file, and from each photo under each folder. Loads no model."""
    from album_caption.photos.read import read_photos

    given = [Path(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]
    if not (found := list(scan_paths(given, exclude))):
        raise AlbumError(f"no photos in {', '.join(map(str, given))}")
    return read_photos(found, session.cache, session.progress)


def caption(
    paths: Paths, options: Options | None = None, *, session: Session = SHARED, **fields: Any
) -> Iterator[Caption | Skipped]:
    """One plain caption for each file, and for each photo under each folder, as soon as it is ready."""
    from album_caption.captions.generation import plain_captions

    chosen = combine(options, fields)
    read = list(inspect(paths, exclude=chosen.album.exclude, session=session))
    yield from (item for item in read if isinstance(item, Skipped))
    photos = [item for item in read if isinstance(item, Photo)]
    for photo, result in zip(photos, plain_captions(photos, session.models(chosen.machine)), strict=True):
        yield Caption(photo.file, result) if isinstance(result, str) else Skipped(photo.file, str(result))


def find_events(
    folder: str | PathLike[str], options: Options | None = None, *, session: Session = SHARED, **fields: Any
) -> Album:
    """An album with its trips, events and places but no text, from metadata alone. Loads no model."""
    from album_caption.events.split import split_events
    from album_caption.photos.folder import read_album
    from album_caption.places.locate import locate

    folder = Path(folder)
    chosen = combine(options, fields)
    settings = album_options(folder, chosen)
    photos, skipped = read_album(folder, scan(folder, settings.exclude), settings, session.cache, session.progress)
    events = split_events(photos, settings.gap_seconds)
    return locate(Album(folder, tuple(events), tuple(sorted(skipped, key=lambda item: item.file)), options=settings))
