"""Running the pipeline on folders: resolve each one's options, use the cache, and tell the result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from album_caption.album import Album
from album_caption.album_cache import cached_albums, inputs_digest
from album_caption.errors import AlbumError
from album_caption.options import AlbumOptions, Options
from album_caption.photo import Skipped
from album_caption.photos.scan import Found, scan
from album_caption.progress import NoteKeeper, Progress
from album_caption.session import Session
from album_caption.settings import album_options, with_hides_below
from album_caption.story.telling import tell

if TYPE_CHECKING:
    from album_caption.models.protocol import Models

Grouping = Literal["album", "trip", "folder"]


@dataclass(frozen=True, slots=True)
class Task:
    """One folder to describe."""

    folder: Path
    within: Path | None = None
    """The folder that the user named, if it was split into its albums. This one's subfolders are then left out."""
    by_trip: bool = False


def tasks_in(root: Path, by: Grouping, chosen: Options) -> list[Task]:
    """The root itself, or for `--by folder` each folder at or under it that directly holds photos."""
    if by != "folder":
        return [Task(root, by_trip=by == "trip")]
    try:
        files = [item.file for item in scan(root, album_options(root, chosen).exclude) if not item.file.endswith("/")]
    except AlbumError:
        files = []
    folders = dict.fromkeys(root / file.rpartition("/")[0] for file in files)
    # Describing the root says what is wrong with it, in its turn.
    return [Task(folder, root) for folder in folders] or [Task(root)]


def describe_tasks(
    tasks: Iterable[Task], chosen: Options, session: Session
) -> Iterator[tuple[Task, Album | AlbumError]]:
    """Yield each task's albums, or why it failed, in order."""
    if chosen.device in ("cuda", "mps"):
        # Asking for a GPU that is not there is an error, even where the cache has the answer.
        session.models(chosen.machine)
    if isinstance(tasks, list) and len(tasks) == 1:
        try:
            for album in _describe(tasks[0], chosen, session):
                yield tasks[0], album
        except AlbumError as error:
            yield tasks[0], error
        return
    from album_caption.many_albums import describe_together

    def describe(task: Task, models: "Models") -> Iterator[Album]:
        # A terminal has room for one bar, which is that of the models.
        return _describe(task, chosen, Session(NoteKeeper(session.progress, draws_bars=False), models))

    yield from describe_together(tasks, describe, session.uncached_models(chosen.machine))


def _describe(task: Task, chosen: Options, session: Session) -> Iterator[Album]:
    options = album_options(task.folder, chosen, task.within)
    found = _scan(task, options, chosen)
    options = with_hides_below(options, task.folder, {item.file.rpartition("/")[0] for item in found} - {""})

    def gather(progress: Progress) -> Iterator[Album]:
        from album_caption.pipeline import Pipeline

        pipeline = Pipeline(options, session.models(chosen.machine), session.cache, progress)
        return pipeline.run(task.folder, found, chosen, by_trip=task.by_trip)

    place = (str(task.folder.resolve()), bool(task.within), task.by_trip)
    for album in cached_albums(place, inputs_digest(found, options, chosen.machine), found, gather, session):
        yield tell(replace(album, folder=task.folder, options=options, machine=chosen.machine))


def _scan(task: Task, options: AlbumOptions, chosen: Options) -> Sequence[Found | Skipped]:
    if not task.within:
        return list(scan(task.folder, options.exclude))
    inside = "" if task.folder == task.within else f"{task.folder.relative_to(task.within).as_posix()}/"
    return list(scan(task.folder, [*options.exclude, *album_options(task.within, chosen).exclude], inside=inside))
