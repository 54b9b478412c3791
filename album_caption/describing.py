"""Running the pipeline on folders: resolve each one's options, use the cache, and tell the result."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from album_caption.album import Album
from album_caption.album_cache import cached_albums, inputs_digest
from album_caption.corrections.applying import corrected_album
from album_caption.corrections.layers import Layer, layers_of, resolve
from album_caption.corrections.trips import joined_trips
from album_caption.errors import AlbumError
from album_caption.hiding.marks import Marks
from album_caption.options import AlbumOptions, Grouping, Options
from album_caption.photo import SkipKind, Skipped
from album_caption.photos.scan import Found, scan
from album_caption.progress import NoteKeeper, Progress
from album_caption.session import SHARED, Session
from album_caption.settings import album_options, read_settings
from album_caption.story.telling import tell

if TYPE_CHECKING:
    from album_caption.models.protocol import Models


@dataclass(frozen=True, slots=True)
class Library:
    """What the albums of a folder that was split have in common. It is read once for all of them."""

    options: Options
    marks: Marks


@dataclass(frozen=True, slots=True)
class Task:
    """One folder to describe."""

    folder: Path
    within: Path | None = None
    """The folder that the user named, if it was split into its albums. This one's subfolders are then left out."""
    by_trip: bool = False
    library: Library | None = field(default=None, compare=False)
    """What was read of `within`. Without it, the settings are read anew for this folder."""

    @property
    def by(self) -> Grouping:
        if self.by_trip:
            return "trip"
        return "folder" if self.within else "album"


@dataclass(frozen=True, slots=True)
class Listing:
    """An album's files, and what the settings and the call say of them."""

    found: list[Found | Skipped]
    options: AlbumOptions
    """Their `pin` and `hide` name each marked file, whichever folder marks it."""
    layers: list[Layer]

    def corrected(self, album: Album, progress: Progress) -> Album:
        return corrected_album(album, resolve(album, self.layers, self.found), progress)


def tasks_in(root: Path, by: Grouping, chosen: Options, session: Session = SHARED) -> list[Task]:
    """The root itself, or for `--by folder` each folder at or under it that directly holds photos."""
    if by != "folder":
        return [Task(root, by_trip=by == "trip")]
    try:
        found = list(scan(root, album_options(root, chosen).exclude))
        skipped = [item for item in found if isinstance(item, Skipped)]
        containers = {item.file: item.reason for item in skipped if item.kind is SkipKind.CONTAINER}
        files = [item.file for item in found if not item.file.endswith("/") and item.file not in containers]
        options = replace(read_settings(root).options, pin=None, hide=None)
        library = Library(options, Marks(root, files, chosen, session.cache, session.progress))
    except AlbumError:
        # Describing the root says what is wrong with it, in its turn.
        return [Task(root)]
    folders = dict.fromkeys(root / file.rpartition("/")[0] for file in files)
    if not folders:
        return [Task(root)]
    for file, reason in containers.items():
        # An album lists its own among its skipped files.
        if (root / file).parent not in folders:
            session.progress.note(f"skipped {root / file}: {reason}")
    return [Task(folder, root, library=library) for folder in folders]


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
    listing = list_album(task, chosen, session)
    found, options = listing.found, listing.options

    def gather(progress: Progress) -> Iterator[Album]:
        from album_caption.pipeline import Pipeline

        pipeline = Pipeline(options, session.models(chosen.machine), session.cache, progress)
        return pipeline.run(task.folder, found, by_trip=task.by_trip)

    place = (str(task.folder.resolve()), bool(task.within), task.by_trip)
    albums = cached_albums(place, inputs_digest(found, options, chosen.machine), found, gather, session)
    for album in joined_trips(albums, listing.layers) if task.by_trip else albums:
        album = replace(album, folder=task.folder, options=options, machine=chosen.machine, by=task.by)
        yield tell(listing.corrected(album, session.progress))


def list_album(task: Task, chosen: Options, session: Session) -> Listing:
    if task.within:
        inherited = task.library.options if task.library else read_settings(task.within).options
        options = album_options(task.folder, chosen, inherited)
        inside = "" if task.folder == task.within else f"{task.folder.relative_to(task.within).as_posix()}/"
        excluded_above = inherited.exclude if chosen.exclude is None else None
        found = list(scan(task.folder, [*options.exclude, *(excluded_above or ())], inside=inside))
    else:
        options = album_options(task.folder, chosen)
        found = list(scan(task.folder, options.exclude))
    if task.library:
        marks = task.library.marks
    else:
        marks = Marks(task.folder, [item.file for item in found], chosen, session.cache, session.progress)
    pins, hides = marks.of(task.folder, found)
    layers = layers_of(task.folder, marks, has_subfolders=not task.within)
    return Listing(found, replace(options, pin=pins, hide=hides), layers)
