"""One call's writing: the jobs as they come, and at the end the cleaning up and the indexes."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from album_caption.export.cleanup import Cleanup
from album_caption.export.earlier import EarlierOutputs
from album_caption.export.edits import Outcome, apply
from album_caption.export.index import Indexes
from album_caption.export.job import Job, WritingOptions
from album_caption.export.ledger import Ledger
from album_caption.export.writers import Format
from album_caption.progress import Progress


class Run:
    def __init__(self, options: WritingOptions, progress: Progress) -> None:
        ledger, earlier = Ledger(progress, dry_run=options.dry_run), EarlierOutputs()
        self.options = options
        self.indexes = Indexes(options, ledger, earlier)
        self.cleanup = Cleanup(options, ledger, earlier, self.indexes)
        self._last_trip: dict[Format, tuple[Path, tuple[str, ...]]] = {}

    def write(self, job: Job, kind: Format) -> Iterator[Outcome]:
        album = job.album
        # An album that is all hidden has no file of its own, but its photos' files may hold our text.
        if album.events or kind.is_per_photo:
            changes = kind.changes(self._without_repeated_hides(job, kind))
            root = self.options.out or job.within or album.folder
            for outcome in apply(changes, root, dry_run=self.options.dry_run, owner_of=album.folder):
                # A file above the albums, which several of them ask for, is worth a line only when it changes.
                if outcome.action != "unchanged" or outcome.path.is_relative_to(job.destination):
                    yield outcome
        yield from self.cleanup.after(job, kind)

    def finish(self, *, in_every_site: bool) -> Iterator[Outcome]:
        yield from self.cleanup.finish(in_every_site=in_every_site)
        yield from self.indexes.finish()

    def _without_repeated_hides(self, job: Job, kind: Format) -> Job:
        """Every trip of a folder lists all its hidden files, which only the first need see to."""
        hides = (job.album.folder, job.album.hidden)
        if self.options.by_trip and self._last_trip.get(kind) == hides:
            return replace(job, album=replace(job.album, hidden=()))
        self._last_trip[kind] = hides
        return job
