"""Where the web pages of a run go, and the index that links them."""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote_to_bytes

from album_caption.export import html, names, signed
from album_caption.export.edits import Edit, Outcome, apply
from album_caption.export.public import Public

_TRIP = re.compile(r"-\d{8}-\d{6}(-\d+)?")
_COPY_LINK = re.compile(rb'<a href="\./(?!album-caption-)([^"/]+-[0-9a-f]{6}(?:-[^"/]+)?\.html)"')


class Site:
    def __init__(self, out: Path | None, *, explain: bool, dry_run: bool) -> None:
        self._out, self._explain, self._dry_run = out, explain, dry_run
        self._folder = out
        """Of the index: without --out, the first folder that was named."""
        self._cards: dict[Path, html.Card] = {}
        self._removed: set[Path] = set()
        self._pages: set[Path] = set()
        self._trip_stems: set[Path] = set()
        self._unlinkable: list[tuple[Public, str]] = []

    def write(self, public: Public, trip: str, within: Path | None) -> Iterator[Outcome]:
        album = public.album
        self._folder = self._folder or within or album.folder
        if trip:
            stem = self._out / public.out_name if self._out else album.folder / names.IN_ALBUM
            self._trip_stems.add(stem)
            self._pages.add(Path(f"{stem}{trip}.html"))
        if self._out:
            yield from self._write_beside_index(public, trip, self._out)
            return
        text, card = html.render(album, explain=self._explain)
        page, way = album.folder / f"{names.IN_ALBUM}{trip}.html", os.path.relpath(album.folder, self._folder)
        yield from apply([signed.edit(page, text)], within or album.folder, dry_run=self._dry_run)
        if public.audience.may_read(way):
            self._cards[page] = card
        else:
            # A link to this page would give away what its folder is named after.
            self._unlinkable.append((public, trip))

    def finish(self) -> Iterator[Outcome]:
        # A trip is named by its start, which a new photo can move.
        for stem in self._trip_stems:
            pages = stem.parent.glob(f"{glob.escape(stem.name)}-*.html")
            stale = [
                page for page in pages if _TRIP.fullmatch(page.stem.removeprefix(stem.name)) and page not in self._pages
            ]
            self._removed.update(stale)
            yield from apply([Edit(page, signed.strip) for page in stale], stem.parent, dry_run=self._dry_run)
        if not self._folder or not (self._out or len(self._cards) + len(self._unlinkable) > 1):
            return
        for public, trip in self._unlinkable:
            yield from self._write_beside_index(public, trip, self._folder)
        earlier = set(self._out.glob("*.html")) - self._cards.keys() - self._removed if self._out else ()
        cards = self._cards | {page: card for page in earlier if page.is_file() and (card := html.card_in(page))}
        if len(cards) > 1:
            index = self._folder / "index.html"
            if not self._out or (os.path.lexists(index) and not _is_ours(index)):
                index = self._folder / f"{names.IN_ALBUM}-index.html"
            # The copies that an earlier index needed would otherwise outlive their albums.
            unlinked = set() if self._out else _copies_linked_by(index) - cards.keys() - self._removed
            edits = [signed.edit(index, html.render_index(cards, self._folder))]
            edits += [Edit(page, signed.strip) for page in sorted(unlinked) if _is_ours(page)]
            yield from apply(edits, self._folder, dry_run=self._dry_run)

    def _write_beside_index(self, public: Public, trip: str, folder: Path) -> Iterator[Outcome]:
        page = folder / f"{public.out_name}{trip}.html"
        text, self._cards[page] = html.render(public.album, explain=self._explain)
        older = public.earlier(folder, f"{trip}.html")
        self._removed.update(older)
        edits = [signed.edit(page, text), *(Edit(path, signed.strip) for path in older)]
        yield from apply(edits, folder, dry_run=self._dry_run)


def _copies_linked_by(index: Path) -> set[Path]:
    links = _COPY_LINK.findall(index.read_bytes()) if _is_ours(index) else []
    return {index.parent / Path(os.fsdecode(unquote_to_bytes(link))).name for link in links}


def _is_ours(page: Path) -> bool:
    return page.is_file() and signed.strip(page.read_bytes()) is None
