"""The index pages that link albums' pages: this run's own, and any other that lists a page which has changed."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote_to_bytes

from album_caption import ownership
from album_caption.export import names, whole_files
from album_caption.export.earlier import EarlierOutputs
from album_caption.export.edits import Edit, Outcome, apply
from album_caption.export.job import Job, WritingOptions
from album_caption.export.ledger import Ledger, real
from album_caption.export.writers import WRITERS

if TYPE_CHECKING:
    from album_caption.export.html import Card

OUT_INDEX = "index.html"
LIBRARY_INDEX = f"{names.IN_ALBUM}-index.html"
INDEX_NAMES = (OUT_INDEX, LIBRARY_INDEX)

_LINK = re.compile(rb'<a href="\./([^"]+)"')
_COPY_NAME = re.compile(rf".*-[0-9a-f]{{{names.HASH_DIGITS}}}({names.TRIP_PART})?\.html", re.DOTALL)


@dataclass
class _Index:
    path: Path
    linked: set[Path]
    """The pages that it links now. These and the others are real paths."""
    added: set[Path] = field(default_factory=set)
    superseded: set[Path] = field(default_factory=set)
    copies: dict[Path, Job] = field(default_factory=dict)
    """The pages to copy beside it, since a link to their folder would give away a name."""


class Indexes:
    def __init__(self, options: WritingOptions, ledger: Ledger, earlier: EarlierOutputs) -> None:
        self._options = options
        self._ledger = ledger
        self._earlier = earlier
        self._indexes: dict[Path, _Index] = {}
        self._own: _Index | None = None
        self._last_album: Path | None = None
        self._is_library_call = options.by_trip
        self._cards: dict[Path, Card] = {}
        self._dropped: set[Path] = set()

    def add(self, job: Job, card: "Card") -> None:
        """Note a page that this run writes."""
        page = real(job.destination)
        self._cards[page] = card
        self._last_album = job.album.folder
        self._dropped.discard(page)
        self._own = self._own or self._index_at(self._own_path(job))
        if self._options.out:
            self._own.added.add(page)
            return
        self._is_library_call |= bool(job.within) or len(self._cards) > 1
        self._list(job, self._own)
        for index in self._indexes_over(page):
            if index is not self._own and not index.linked.isdisjoint([page, *self._copies_of(job, index)]):
                self._list(job, index)

    def drop(self, page: Path) -> None:
        """Note a page that must no longer be listed."""
        self._dropped.add(real(page))
        self._indexes_over(real(page))

    def refresh(self, path: Path) -> None:
        """Have the index at this path brought up to date."""
        self._index_at(path)

    def sites(self) -> list[Path]:
        """The folders that hold outputs of several albums and that this run has to do with."""
        folders = [index.path.parent for index in self._indexes.values()]
        if self._options.out:
            folders.append(self._options.out)
        return list(dict.fromkeys(folders))

    def finish(self) -> Iterator[Outcome]:
        for index in self._indexes.values():
            edits = list(self._edits(index))
            yield from apply(edits, index.path.parent, dry_run=self._options.dry_run, owner_of=self._last_album)

    def _own_path(self, job: Job) -> Path:
        """Under --out, or else in the first folder that was named."""
        out = self._options.out
        if not out:
            return (job.within or job.album.folder) / LIBRARY_INDEX
        if ownership.may_write(out / OUT_INDEX, ownership.signed):
            return out / OUT_INDEX
        return out / LIBRARY_INDEX

    def _index_at(self, path: Path) -> _Index:
        if real(path) not in self._indexes:
            self._indexes[real(path)] = _Index(path, _pages_linked_by(path))
        return self._indexes[real(path)]

    def _indexes_over(self, page: Path) -> list[_Index]:
        """The indexes that may list a page: beside it, in a folder above it, or where the ledger says."""
        paths = [page.parent / OUT_INDEX, *(folder / LIBRARY_INDEX for folder in page.parents)]
        # What is made from a page is an index, or a copy beside one.
        for entry in self._ledger.made_from(page):
            paths.append(entry.output if entry.output.name in INDEX_NAMES else entry.output.with_name(LIBRARY_INDEX))
        return [self._index_at(path) for path in dict.fromkeys(paths) if os.path.lexists(path)]

    def _list(self, job: Job, index: _Index) -> None:
        page, folder = real(job.destination), index.path.parent.resolve()
        index.superseded.update([page, *self._copies_of(job, index)])
        if job.audience.may_read(os.path.relpath(page.parent, folder)):
            index.added.add(page)
        else:
            copy = folder / f"{names.out_name(job.album.folder, job.audience)}{self._trip_of(job)}.html"
            index.copies[copy] = job

    def _copies_of(self, job: Job, index: _Index) -> list[Path]:
        outputs = self._earlier.in_site(index.path.parent, job.album.folder, ".html")
        return [real(path) for path in outputs if outputs[path] == self._trip_of(job)]

    def _trip_of(self, job: Job) -> str:
        return names.trip_part(job.album, WRITERS["html"], self._options)

    def _edits(self, index: _Index) -> Iterator[Edit]:
        from album_caption.export import html

        is_own, exists = index is self._own, ownership.is_ours(index.path, ownership.signed)
        if not exists and not is_own:
            return
        cards = {page: self._cards[page] for page in index.added}
        cards |= {copy: self._cards[real(job.destination)] for copy, job in index.copies.items()}
        earlier = self._earlier_cards(index)
        if is_own and self._options.out:
            for page in self._left_by_a_rename(earlier, index):
                del earlier[page]
                yield whole_files.removal(index.path.with_name(page.name))
        cards |= earlier
        if not exists and len(cards) < 2:
            return
        yield from self._copy_edits(index, cards)
        if cards:
            yield whole_files.text_file(index.path, html.render_index(cards, index.path.parent.resolve()))
        else:
            yield whole_files.removal(index.path)
        is_under_out = index.path.name == OUT_INDEX or (is_own and bool(self._options.out))
        self._ledger.record(index.path, cards, is_under_out=is_under_out)

    def _earlier_cards(self, index: _Index) -> dict[Path, "Card"]:
        """The cards of the pages from earlier runs that the index goes on listing."""
        from album_caption.export import html

        pages = index.linked - index.superseded
        if index is self._own and self._options.out:
            pages = set(map(real, self._options.out.glob("*.html")))
        elif index is self._own and self._is_library_call:
            pages = set()
        cards = {}
        for page in sorted(pages - index.added - self._dropped):
            if card := self._cards.get(page) or html.card_in(page):
                cards[page] = card
        return cards

    def _left_by_a_rename(self, earlier: dict[Path, "Card"], index: _Index) -> list[Path]:
        """The pages that the ledger does not know, and that show the very album of a page just written."""
        known = {entry.output for entry in self._ledger.outputs_in(index.path.parent)}
        written = {(card.start, card.photos, card.picture) for card in self._cards.values()}
        unknown = {page: card for page, card in earlier.items() if page not in known}
        return [page for page, card in unknown.items() if (card.start, card.photos, card.picture) in written]

    def _copy_edits(self, index: _Index, cards: dict[Path, "Card"]) -> Iterator[Edit]:
        """Write the copies that the index needs, and remove those that it needs no more."""
        from album_caption.export import html

        for copy, job in index.copies.items():
            text, _ = html.render(job.album, explain=self._options.explain)
            yield whole_files.text_file(index.path.with_name(copy.name), text)
            photos = [job.album.folder / key.file for key in job.album.key_photos]
            self._ledger.record(copy, [job.destination, *photos], is_under_out=False)
        if self._options.out:
            return
        for page in sorted(index.linked - cards.keys() - self._dropped):
            is_beside = page.parent == index.path.parent.resolve()
            if is_beside and _COPY_NAME.fullmatch(page.name) and not page.name.startswith(names.IN_ALBUM):
                yield whole_files.removal(index.path.with_name(page.name))


def _pages_linked_by(index: Path) -> set[Path]:
    if not ownership.is_ours(index, ownership.signed):
        return set()
    links = _LINK.findall(index.read_bytes())
    return {real(index.parent / os.fsdecode(unquote_to_bytes(link))) for link in links}
