"""Writing finished albums for other programs to read."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from album_caption.album import Album
from album_caption.errors import AlbumError, UsageError
from album_caption.export import json_format, markdown, names, signed
from album_caption.export.edits import Edit, Outcome, apply
from album_caption.export.job import Job
from album_caption.export.public import Public
from album_caption.photos.scan import scan
from album_caption.session import SHARED, Session
from album_caption.story.tags import photo_tags
from album_caption.story.telling import tell

if TYPE_CHECKING:
    from album_caption.audiences import Audiences
    from album_caption.export.site import Site

Format = Literal["html", "xmp", "hugo", "sigal", "markdown", "json", "txt"]
Private = Literal["names", "home"]
PUBLISHED, PER_PHOTO = {"html", "hugo", "sigal"}, {"xmp", "hugo", "sigal", "txt"}


@dataclass
class Writer:
    """Writes albums one at a time; `finish` then writes their index page. Fields are the options of `describe`."""

    formats: Sequence[str]
    out: Path | None = None
    dry_run: bool = False
    all_captions: bool = False
    explain: bool = False
    lightroom: bool = False
    publish: Sequence[str] = ()
    home: Sequence[str] = ()
    library: Sequence[Path] = ()
    """Folders whose photos together may show where home is. By default, each album's own."""
    by: Literal["album", "trip", "folder"] = "album"
    session: Session = SHARED

    def __post_init__(self) -> None:
        self.home = self.home or [town for town in os.environ.get("ALBUM_CAPTION_HOME", "").split(";") if town]
        for name in ("formats", "publish", "home"):
            value = getattr(self, name)
            setattr(self, name, tuple(dict.fromkeys([value] if isinstance(value, str) else value)))
        self.out = Path(self.out) if self.out else None
        self._check()
        if self.home and PUBLISHED & set(self.formats):
            # A misspelt town should not wait for the models.
            _ = self._audiences

    def _check(self) -> None:
        formats = set(self.formats)
        for values, choices in ((formats, Format), (set(self.publish), Private)):
            if wrong := sorted(values - set(get_args(choices))):
                raise UsageError(f"{wrong[0]!r} is not one of {', '.join(get_args(choices))}")
        for option, is_given, needs in (
            ("--out", self.out, get_args(Format)),
            ("--dry-run", self.dry_run, get_args(Format)),
            ("--all-captions", self.all_captions, PER_PHOTO),
            ("--lightroom", self.lightroom, {"xmp"}),
            ("--publish", self.publish, PUBLISHED),
        ):
            if is_given and formats.isdisjoint(needs):
                raise UsageError(f"{option} needs --write {'|'.join(sorted(needs))}")
        if {"hugo", "sigal"} <= formats:
            raise UsageError("hugo and sigal both use index.md, and one file cannot serve both")
        if self.by == "trip" and formats & {"hugo", "sigal"} and not self.out:
            raise UsageError("a folder has one index.md, so hugo and sigal need --out to go with --by trip")

    def write(self, album: Album, within: Path | None = None) -> list[Outcome]:
        """What became of each file. `within` is the folder that was split, for `by="folder"`.

        Raises AlbumCaptionError if a file could not be written, after writing all the others.
        """
        return checked(list(self.attempt(album, within)))

    def finish(self) -> list[Outcome]:
        """Write the index, if there are several web pages."""
        return checked(list(self._site.finish())) if "html" in self.formats else []

    def attempt(self, album: Album, within: Path | None = None) -> Iterator[Outcome]:
        """As `write`, but a failure is one more outcome."""
        if not self.formats:
            return
        from album_caption.export.undo import withdraw_gallery, withdraw_hidden

        root, trip = self.out or album.folder, names.trip_part(album) if self.by == "trip" else ""
        plain = self._plain_captions(album) if self.all_captions or "txt" in self.formats else {}
        public = self._public(album, within) if PUBLISHED & set(self.formats) else None
        if (hidden := album.hidden) and (galleries := {"hugo", "sigal"} & set(self.formats)):
            self.session.progress.note(
                f"{min(galleries)} publishes every photo in its folder, so move out the {len(hidden)} hidden or "
                f"rejected one(s), such as {album.folder / hidden[0]}"
            )
        for kind in self.formats:
            if public and kind == "html":
                yield from self._site.write(public, trip, within)
                continue
            shown, captions = album, plain if self.all_captions or kind == "txt" else {}
            stem = names.out_name(album.folder) + (trip if kind in ("markdown", "json") else "")
            if public and kind in PUBLISHED:
                shown, stem = public.album, public.out_name + trip
                for folder in public.earlier(self.out, trip) if self.out else ():
                    yield from withdraw_gallery(folder, dry_run=self.dry_run)
            captions = captions | {key.file: key.caption for key in shown.key_photos}
            job = Job(
                shown, captions, self.out and self.out / stem, photo_tags(shown, captions) if kind == "xmp" else {}
            )
            page = root / (stem if self.out else names.IN_ALBUM + trip)
            edits = list(self._edits(kind, job, page, within))
            edits += withdraw_hidden(kind, job, {edit.path for edit in edits})
            yield from apply(edits, self.out or within or root, dry_run=self.dry_run)

    def _edits(self, kind: str, job: Job, page: Path, within: Path | None) -> Iterator[Edit]:
        """`page` is the path of a format that is one file, without its suffix."""
        if kind == "markdown":
            way = Path(os.path.relpath(job.album.folder.resolve(), page.parent.resolve())).as_posix()
            yield signed.edit(Path(f"{page}.md"), markdown.render(job.album, f"{way}/" if self.out else ""))
        elif kind == "json":
            yield signed.edit(Path(f"{page}.json"), json_format.render(job.album, explain=self.explain))
        elif kind == "xmp":
            from album_caption.export import xmp

            yield from xmp.edits(job, lightroom=self.lightroom)
        elif kind == "hugo":
            from album_caption.export import hugo

            yield from hugo.edits(job, has_albums_below=bool(within and not self.out and _has_albums_below(job.album)))
        else:
            from album_caption.export import sigal, txt

            yield from (sigal if kind == "sigal" else txt).edits(job)

    def _plain_captions(self, album: Album) -> dict[str, str]:
        """Caption the photos that are not key photos."""
        from album_caption.captions.generation import plain_captions
        from album_caption.models.protocol import by_photo

        keys = {key.photo for key in album.key_photos}
        photos = [photo for photo in album.photos if photo not in keys]
        captions, skipped = by_photo(photos, plain_captions(photos, self.session.models(album.machine)))
        for item in skipped:
            self.session.progress.note(f"no caption for {album.folder / item.file}: {item.reason}")
        return {photo.file: caption for photo, caption in captions.items()}

    def _public(self, album: Album, within: Path | None) -> Public:
        audience = self._audiences.of(album, within)
        return Public(tell(album, audience), audience)

    @cached_property
    def _audiences(self) -> "Audiences":
        from album_caption.audiences import Audiences

        return Audiences(self.publish, self.home, self.library, self.by == "trip", self.session)

    @cached_property
    def _site(self) -> "Site":
        from album_caption.export.site import Site

        return Site(self.out, explain=self.explain, dry_run=self.dry_run)


def checked(outcomes: list[Outcome]) -> list[Outcome]:
    if failed := [outcome for outcome in outcomes if outcome.action == "failed"]:
        more = f" (and {len(failed) - 1} more)" if len(failed) > 1 else ""
        raise AlbumError(f"cannot write {failed[0].path}: {failed[0].reason}{more}")
    return outcomes


def _has_albums_below(album: Album) -> bool:
    return any("/" in item.file for item in scan(album.folder))
