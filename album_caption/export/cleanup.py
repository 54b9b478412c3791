"""Removing the pages and galleries that must not outlive their photos, their album's name or their trip."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from album_caption.album import Album
from album_caption.export import names, undo, whole_files
from album_caption.export.earlier import EarlierOutputs
from album_caption.export.edits import Outcome, apply
from album_caption.export.index import INDEX_NAMES, Indexes
from album_caption.export.job import Job, WritingOptions
from album_caption.export.ledger import Entry, Ledger, real
from album_caption.export.writers import Format

SHOWED_HIDDEN = "it showed a photo that is now hidden; repeat the call that wrote it"
SHOWED_MISSING = "a photo that it showed was deleted or moved"
STILL_SHOWS_HIDDEN = "a build of this gallery would publish a photo that is now hidden; repeat the call that wrote it"
GALLERY_PAGES = ("index.md", "_index.md")
"""The first stands in the ledger for a gallery that was written in place."""


class Cleanup:
    def __init__(self, options: WritingOptions, ledger: Ledger, earlier: EarlierOutputs, indexes: Indexes) -> None:
        self._options = options
        self._ledger = ledger
        self._earlier = earlier
        self._indexes = indexes
        self._written: set[Path] = set()
        self._removed: set[Path] = set()
        self._split_into_trips: dict[tuple[Path, Format], None] = {}
        self._described: dict[Path, tuple[str, ...]] = {}
        self._hidden: set[Path] = set()

    def notice_album(self, album: Album) -> None:
        """Note a folder that was just read, with its hidden files. Each of its trips has them all."""
        if self._described.get(album.folder) != album.hidden:
            self._described[album.folder] = album.hidden
            self._hidden.update(real(album.folder / file) for file in album.hidden)

    def after(self, job: Job, kind: Format) -> Iterator[Outcome]:
        """Record a job's output, and remove those that it takes the place of."""
        album, out = job.album, self._options.out
        if kind.is_gallery and not out:
            page = job.target(GALLERY_PAGES[0])
            self._written.add(real(page))
            self._ledger.record(page, [album.folder / photo.file for photo in album.photos], is_under_out=False)
        if kind.is_per_photo and not (kind.is_published and out):
            return
        if not album.events:
            yield from self._remove(self._outputs_of(album.folder, kind))
            return
        self._written.add(real(job.destination))
        if kind.is_published:
            shown = album.photos if kind.is_per_photo else [key.photo for key in album.key_photos]
            sources = [album.folder / photo.file for photo in shown]
            self._ledger.record(job.destination, sources, is_under_out=bool(out))
        if self._options.by_trip:
            self._split_into_trips[album.folder, kind] = None
        if out:
            trip = names.trip_part(album, kind, self._options)
            outputs = self._outputs_of(album.folder, kind)
            yield from self._remove(path for path in outputs if outputs[path] == trip and path != job.destination)

    def finish(self, *, in_every_site: bool) -> Iterator[Outcome]:
        """Remove what has gone stale, where this run writes or else `in_every_site` that the ledger knows."""
        # A trip is named by its start, which a new or a hidden photo can move.
        for folder, kind in self._split_into_trips:
            outputs = self._outputs_of(folder, kind)
            yield from self._remove(path for path in outputs if outputs[path] and real(path) not in self._written)
        for folder in self._described:
            for entry in self._ledger.made_from_any_in(folder):
                if in_every_site or self._is_where_we_write(entry):
                    yield from self._check(entry)
        if self._described:
            for site in self._indexes.sites():
                yield from self._remove_orphans(site)

    def _check(self, entry: Entry) -> Iterator[Outcome]:
        if entry.output in self._written:
            return
        if entry.source in self._hidden:
            yield from self._remove([entry.output], SHOWED_HIDDEN)
        elif entry.is_source_gone:
            yield from self._remove([entry.output], SHOWED_MISSING)

    def _remove_orphans(self, site: Path) -> Iterator[Outcome]:
        """Remove the outputs of albums that were renamed or deleted."""
        entries = defaultdict(list)
        for entry in self._ledger.outputs_in(site):
            entries[entry.output].append(entry)
        for output, own in entries.items():
            if all(entry.is_source_gone for entry in own):
                yield from self._remove([site / output.name], SHOWED_MISSING)

    def _is_where_we_write(self, entry: Entry) -> bool:
        if self._options.out:
            return entry.output.parent == self._options.out.resolve()
        return not entry.is_under_out

    def _outputs_of(self, folder: Path, kind: Format) -> dict[Path, str]:
        if self._options.out:
            return self._earlier.in_site(self._options.out, folder, kind.suffix)
        return self._earlier.in_album(folder, kind.suffix)

    def _remove(self, outputs: Iterable[Path], reason: str | None = None) -> Iterator[Outcome]:
        dry_run = self._options.dry_run
        for output in outputs:
            if output.name in INDEX_NAMES:
                self._indexes.refresh(output)
                continue
            if real(output) in self._removed:
                continue
            self._removed.add(real(output))
            if output.name in GALLERY_PAGES:
                # The program publishes the owner's own files, and without our page it would publish more of them.
                if reason == SHOWED_HIDDEN and any(output.with_name(name).exists() for name in GALLERY_PAGES):
                    yield Outcome(output.parent, "kept", STILL_SHOWS_HIDDEN)
                continue
            is_gallery = os.path.isdir(output) and not output.is_symlink()  # noqa: PTH112
            edits = undo.gallery_removals(output) if is_gallery else [whole_files.removal(output)]
            outcomes = list(apply(edits, output.parent, dry_run=dry_run))
            for outcome in outcomes:
                yield replace(outcome, reason=outcome.reason or reason)
            if is_gallery and not dry_run:
                undo.remove_empty_below(output)
            if output.suffix == ".html":
                self._indexes.drop(output)
            if not any(outcome.reason for outcome in outcomes):
                self._ledger.forget(output)
