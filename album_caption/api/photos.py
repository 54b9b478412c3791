"""Captions, events and facts of photos, without the rest of the method."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from album_caption.album import Album, Caption, Photo, Skipped
from album_caption.api.session import SHARED, Session
from album_caption.errors import AlbumError
from album_caption.options import Options, changed
from album_caption.photos.scan import scan, scan_paths
from album_caption.settings import options_for

Paths = str | PathLike[str] | Sequence[str | PathLike[str]]


def inspect(paths: Paths, *, exclude: Sequence[str] = (), session: Session = SHARED) -> Iterator[Photo | Skipped]:
    """What is read from each file, and from each photo under each folder. Loads no model."""
    from album_caption.photos.read import read_photos

    given = [Path(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]
    if not (found := list(scan_paths(given, exclude))):
        raise AlbumError(f"no photos in {', '.join(map(str, given))}")
    return read_photos(found, session.cache, session.progress)


def caption(
    paths: Paths, options: Options | None = None, *, session: Session = SHARED, **given: Any
) -> Iterator[Caption | Skipped]:
    """One plain caption for each file, and for each photo under each folder, as soon as it is ready."""
    from album_caption.models.requests import Request

    options = replace(options or Options(), **given)
    read = list(inspect(paths, exclude=options.exclude, session=session))
    yield from (item for item in read if isinstance(item, Skipped))
    photos = [item for item in read if isinstance(item, Photo)]
    written = session.models(options).write([(photo, [Request()]) for photo in photos])
    for photo, result in zip(photos, written, strict=True):
        yield (Caption(photo.file, result[0].text) if isinstance(result, list) else Skipped(photo.file, str(result)))


def find_events(
    folder: str | PathLike[str], options: Options | None = None, *, session: Session = SHARED, **given: Any
) -> Album:
    """An album with its trips, events and places but no text, from metadata alone. Loads no model."""
    from album_caption.events.places import place_of
    from album_caption.events.split import split_events
    from album_caption.photos.folder import read_album

    folder = Path(folder)
    options = options_for(folder, changed(options or Options()) | given)
    photos, skipped = read_album(folder, scan(folder, options.exclude), options, session.cache, session.progress)
    events = (replace(event, place=place_of(event.photos)) for event in split_events(photos, options.gap_seconds))
    return Album(folder, tuple(events), tuple(sorted(skipped, key=lambda item: item.file)))
