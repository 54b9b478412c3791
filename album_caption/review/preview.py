"""What would be written and published, and writing it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock

from album_caption.album import Album
from album_caption.audiences import Audiences
from album_caption.describing import describe_tasks
from album_caption.errors import AlbumError, AllHiddenError
from album_caption.export import html
from album_caption.export.edits import Outcome
from album_caption.export.writers import WRITERS
from album_caption.progress import NoteKeeper, Progress
from album_caption.publishing import Writer
from album_caption.review.pictures import is_inside
from album_caption.review.shelf import Entry, Shelf
from album_caption.session import Session
from album_caption.story.telling import tell

_one_run_at_a_time = Lock()


@dataclass(frozen=True, slots=True)
class Publishing:
    """How to write. The fields are those of a `Writer`; the page chooses the first two, and never a path."""

    formats: Sequence[str] = ("html",)
    publish: Sequence[str] = ()
    out: Path | None = None
    home: Sequence[str] = ()

    @property
    def is_public(self) -> bool:
        return any(WRITERS[name].is_published for name in self.formats)

    def writer(self, root: Path, session: Session, *, is_split: bool = False, dry_run: bool = False) -> Writer:
        writer = Writer(
            self.formats,
            self.out,
            dry_run=dry_run,
            publish=self.publish if self.is_public else (),
            home=self.home,
            library=[root],
            by="folder" if is_split else "album",
            session=session,
        )
        writer.hides_are_kept = writer.publishes
        return writer


@dataclass(frozen=True, slots=True)
class Report:
    outcomes: list[Outcome]
    notes: list[str]


def preview_page(shelf: Shelf, entry: Entry, publishing: Publishing) -> str:
    """The album's web page, with just what the readers of the chosen formats would be told."""
    album = shelf.opened(entry, is_fresh=True).album
    if not album.events:
        raise AllHiddenError(album.folder, album.hidden)
    if publishing.is_public:
        (task,) = shelf.folders.tasks([entry.folder])
        writer = publishing.writer(shelf.root, Session())
        audiences = Audiences(writer.publish, writer.home, writer.library, False, writer.session)
        album = tell(album, audiences.of(album, task.within))
    return html.render(_without_outside_photos(album, shelf.root))[0]


def write(
    shelf: Shelf, entries: Sequence[Entry], publishing: Publishing, *, dry_run: bool, if_approved: bool = False
) -> Report:
    """Write the albums as `describe --write` would, from their folders and settings as they are now."""
    progress = NoteKeeper(Progress())
    session = Session(progress, shelf.session.uncached_models(shelf.chosen.machine))
    outcomes: list[Outcome] = []
    with _one_run_at_a_time:
        tasks = shelf.folders.tasks(entry.folder for entry in entries)
        writer = publishing.writer(shelf.root, session, is_split=any(task.within for task in tasks), dry_run=dry_run)
        for task in tasks:
            ((_, album),) = describe_tasks([task], shelf.chosen, session)
            if if_approved and isinstance(album, Album) and not album.is_approved:
                progress.note(f"{task.folder} is no longer approved, so it is not written")
                continue
            try:
                if not isinstance(album, Album | AllHiddenError):
                    raise album
                outcomes += writer.attempt(album, task.within)
            except AlbumError as error:
                outcomes.append(Outcome(task.folder, "failed", str(error)))
                continue
            if isinstance(album, Album) and not all(is_inside(key.photo, shelf.root) for key in album.key_photos):
                progress.note(f"key photos that are links to files outside {shelf.root} are written but not shown here")
        outcomes += writer.attempt_finish()
    return Report(outcomes, list(dict.fromkeys(progress.notes)))


def _without_outside_photos(album: Album, root: Path) -> Album:
    events = []
    for event in album.events:
        events.append(replace(event, key_photos=tuple(key for key in event.key_photos if is_inside(key.photo, root))))
    return replace(album, events=tuple(events))
