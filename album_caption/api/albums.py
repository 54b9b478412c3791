"""Describing folders."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from album_caption.album import Album, Photo, Skipped
from album_caption.api.memo import Memo
from album_caption.api.session import SHARED, Session
from album_caption.errors import AlbumError
from album_caption.options import Options, changed
from album_caption.photos.scan import Found, scan
from album_caption.settings import options_for, with_hides_below

if TYPE_CHECKING:
    from album_caption.models.cached import Models

LIBRARY_PHOTOS, LIBRARY_TRIPS, LIBRARY_DAYS = 200, 8, 120
"""A folder with at least this many photos, trips and days is taken for a whole library."""
PHOTO_SECONDS, KEY_PHOTO_SECONDS = 0.07, 1.0
"""On two fast cores, as measured by benchmarks/speed.py."""

Grouping = Literal["album", "trip"]


def describe(
    folder: str | PathLike[str], options: Options | None = None, *, session: Session = SHARED, **given: Any
) -> Album:
    """The title, description, tags, events and captioned key photos of all that is under `folder`.

    Keyword arguments are fields of `Options`. They override `options`, which overrides the folder's
    album-caption.toml. Raises AlbumCaptionError with a message for the user.
    """
    (album,) = _or_raise(Path(folder), changed(options or Options()) | given, session, "album")
    return album


def describe_trips(
    folder: str | PathLike[str], options: Options | None = None, *, session: Session = SHARED, **given: Any
) -> Iterator[Album]:
    """As `describe`, but one album for each trip, and for each occasion at home."""
    return _or_raise(Path(folder), changed(options or Options()) | given, session, "trip")


def _or_raise(folder: Path, given: dict[str, Any], session: Session, by: Grouping) -> Iterator[Album]:
    for _, result in each_album([Task(folder)], given, session, by):
        if isinstance(result, AlbumError):
            raise result
        yield result


def describe_all(
    folders: Iterable[str | PathLike[str]], options: Options | None = None, *, session: Session = SHARED, **given: Any
) -> Iterator[Album | Skipped]:
    """As `describe` for each folder, but faster. Results come in order as they are done; a failure is a `Skipped`."""
    paths = [folders] if isinstance(folders, str | PathLike) else folders
    tasks = (Task(Path(folder)) for folder in paths)
    for task, result in each_album(tasks, changed(options or Options()) | given, session):
        yield result if isinstance(result, Album) else Skipped(str(task.folder), str(result))


@dataclass(frozen=True, slots=True)
class Task:
    folder: Path
    within: Path | None = None
    """The folder that the user named, if it was split into its albums."""


def tasks_by_folder(root: Path, given: dict[str, Any]) -> list[Task]:
    try:
        return [Task(folder, root) for folder in photo_folders(root, given)]
    except AlbumError:  # Describing it says what is wrong, in its turn.
        return [Task(root)]


def each_album(
    tasks: Iterable[Task], given: dict[str, Any], session: Session, by: Grouping = "album"
) -> Iterator[tuple[Task, Album | AlbumError]]:
    if (options := Options(**given)).device in ("cuda", "mps"):
        # Asking for a GPU that is not there is an error, even where the cache has the answer.
        session.models(options)
    if isinstance(tasks, list) and len(tasks) == 1:
        try:
            yield from ((tasks[0], album) for album in albums_of(tasks[0].folder, given, session, by, tasks[0].within))
        except AlbumError as error:
            yield tasks[0], error
        return
    from album_caption.api.many import side_by_side

    yield from side_by_side(tasks, lambda task, own: albums_of(task.folder, given, own, by, task.within), session)


def photo_folders(root: Path, given: dict[str, Any]) -> list[Path]:
    """Each folder at or under `root` that directly holds photos."""
    found = scan(root, options_for(root, given).exclude)
    folders = dict.fromkeys(root / item.file.rpartition("/")[0] for item in found if not item.file.endswith("/"))
    if not folders:
        raise AlbumError(f"no photos in {root}")
    return list(folders)


def albums_of(
    folder: Path, given: dict[str, Any], session: Session, by: Grouping = "album", within: Path | None = None
) -> Iterator[Album]:
    """`within` is for one of the `photo_folders` of that root: its subfolders are then left out."""
    options = options_for(folder, given, within)
    if within:
        inside = "" if folder == within else f"{folder.relative_to(within).as_posix()}/"
        found = list(scan(folder, [*options.exclude, *options_for(within, given).exclude], inside=inside))
    else:
        found = list(scan(folder, options.exclude))
    options = with_hides_below(options, folder, {item.file.rpartition("/")[0] for item in found} - {""})
    memo = Memo(session.cache, found, options, by)
    if albums := memo.recall():
        yield from (replace(album, folder=folder) for album in albums)
        return
    described = []
    for album in _describe(folder, found, options, given, session, by):
        described.append(album)
        yield album
    memo.keep(described)


def _describe(
    folder: Path,
    found: Sequence[Found | Skipped],
    options: Options,
    given: dict[str, Any],
    session: Session,
    by: Grouping,
) -> Iterator[Album]:
    from album_caption.photos.folder import read_album
    from album_caption.photos.marks import apply_marks
    from album_caption.pipeline import Pipeline
    from album_caption.words.folder_name import meaningful_name

    photos, skipped = read_album(folder, found, options, session.cache, session.progress)
    now = Options(**given)
    photos, hidden = apply_marks(folder, photos, options, now.pin + now.hide, session.progress)
    skipped += hidden
    models = session.models(options)
    pipeline, tagged = Pipeline(options, models), _tagging(options, models)
    if by == "album":
        _warn_of_library(folder, photos, options, session)
        yield tagged(pipeline.describe(folder, meaningful_name(folder), photos, skipped))
    else:
        yield from map(tagged, pipeline.describe_trips(folder, photos, skipped))


def _tagging(options: Options, models: "Models") -> Callable[[Album], Album]:
    if not options.tagger:
        return lambda album: album
    from album_caption.library.tags.album import add_learned_tags
    from album_caption.library.tags.tagger import Tagger

    # A wrong file is told before the photos are looked at.
    tagger = Tagger.load(options.tagger)
    return lambda album: add_learned_tags(album, tagger, models, options.tags, names=options.names)


def _warn_of_library(folder: Path, photos: list[Photo], options: Options, session: Session) -> None:
    from album_caption.events.split import split_events
    from album_caption.summary.key_photos import usual_count

    if len(photos) < LIBRARY_PHOTOS:
        return
    times = [photo.taken for photo in photos if photo.taken]
    folders = len({photo.file.rpartition("/")[0] for photo in photos})
    is_long = not times or (max(times) - min(times)).days >= LIBRARY_DAYS
    if is_long and (trips := len({event.trip for event in split_events(photos, options.gap_seconds)})) >= LIBRARY_TRIPS:
        keys = options.key_photos or usual_count(len(photos), trips)
        minutes = max(1, round((len(photos) * PHOTO_SECONDS + keys * KEY_PHOTO_SECONDS) / 60))
        session.progress.note(
            f"{folder} looks like a whole library: {len(photos)} photos, {trips} trips or occasions, {folders} "
            f"folder(s). Describing it as one album takes about {minutes} min on two cores, less if cached. "
            "--by trip makes an album of each trip, and --by folder of each folder."
        )
