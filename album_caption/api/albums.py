"""Describing folders."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from album_caption.album import Album
from album_caption.corrections.store import remember_all
from album_caption.describing import Task, describe_tasks
from album_caption.errors import AlbumError
from album_caption.options import Options, combine
from album_caption.photo import Skipped
from album_caption.session import SHARED, Session


def describe(
    folder: str | PathLike[str], options: Options | None = None, *, session: Session = SHARED, **fields: Any
) -> Album:
    """The title, description, tags, events and captioned key photos of all that is under `folder`.

    Keyword arguments are fields of `Options`. They override `options`, which overrides the folder's
    album-caption.toml. Raises AlbumCaptionError with a message for the user.
    """
    (album,) = _albums(Task(Path(folder)), combine(options, fields), session)
    return album


def describe_trips(
    folder: str | PathLike[str], options: Options | None = None, *, session: Session = SHARED, **fields: Any
) -> Iterator[Album]:
    """As `describe`, but one album for each trip, and for each occasion at home."""
    return _albums(Task(Path(folder), by_trip=True), combine(options, fields), session)


def describe_all(
    folders: Iterable[str | PathLike[str]], options: Options | None = None, *, session: Session = SHARED, **fields: Any
) -> Iterator[Album | Skipped]:
    """As `describe` for each folder, but faster. Results come in order as they are done; a failure is a `Skipped`."""
    paths = [folders] if isinstance(folders, str | PathLike) else folders
    tasks = (Task(Path(folder)) for folder in paths)
    for task, result in describe_tasks(tasks, combine(options, fields), session):
        yield result if isinstance(result, Album) else Skipped(str(task.folder), str(result))


def correct(folder: str | PathLike[str], options: Options | None = None, **fields: Any) -> Path | None:
    """Keep corrections and other options in the folder's album-caption.toml, as `--remember` does. Loads no model.

    A text replaces the stored one, and an empty one takes it back. Lists and `captions` add to the stored ones.
    Returns the file, or None if nothing was given.
    """
    return remember_all(Path(folder), combine(options, fields))


def _albums(task: Task, chosen: Options, session: Session) -> Iterator[Album]:
    for _, result in describe_tasks([task], chosen, session):
        if isinstance(result, AlbumError):
            raise result
        yield result
