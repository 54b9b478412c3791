"""Writing finished albums for other programs to read. The formats are the rows of export/writers.py."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from album_caption.album import Album, Text
from album_caption.errors import AlbumError, AllHiddenError, UsageError
from album_caption.export import names
from album_caption.export.edits import Outcome
from album_caption.export.hugo.site import HugoSite
from album_caption.export.job import Job, WritingOptions
from album_caption.export.writers import WRITERS, Format
from album_caption.photos.packages import check_outside_packages
from album_caption.photos.scan import scan
from album_caption.session import SHARED, Session
from album_caption.settings import read_user_settings
from album_caption.story.audience import OWNER, Audience
from album_caption.story.tags import photo_tags
from album_caption.story.telling import tell

if TYPE_CHECKING:
    from album_caption.audiences import Audiences
    from album_caption.export.run import Run

Private = Literal["names", "home"]


@dataclass
class Writer:
    """Writes albums one at a time; `finish` then tidies up and writes their index. Fields are `describe`'s options."""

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
    hides_are_kept: bool = False
    """What is hidden now will stay hidden, so pages that show it are removed wherever they were written."""
    session: Session = SHARED

    def __post_init__(self) -> None:
        self.formats = _distinct(self.formats)
        self.publish = _distinct(self.publish)
        self.home = _distinct(self.home or os.environ.get("ALBUM_CAPTION_HOME", "").split(";"))
        self.home = self.home or read_user_settings().home
        self.out = Path(self.out) if self.out else None
        self._check()
        if self.home and self.publishes:
            # A misspelt town should not wait for the models.
            self.check_home()

    def check_home(self) -> None:
        """Raise UsageError if a home is no known town or position."""
        _ = self._audiences

    @property
    def publishes(self) -> bool:
        """Whether any of the formats is for the public."""
        return any(kind.is_published for kind in self._kinds)

    def write(self, album: Album | AllHiddenError, within: Path | None = None) -> list[Outcome]:
        """Write an album, and return what became of each file.

        `within` is the folder that was split, for `by="folder"`. Given the error of an album that is all hidden,
        it takes back what was written for that. Raises AlbumCaptionError if a file could not be written, after
        writing all the others.
        """
        return checked(list(self.attempt(album, within)))

    def finish(self) -> list[Outcome]:
        """Remove the pages of photos that are hidden or gone, and write the index if there are several pages."""
        return checked(list(self.attempt_finish()))

    def attempt(self, album: Album | AllHiddenError, within: Path | None = None) -> Iterator[Outcome]:
        """As `write`, but a failure is one more outcome."""
        if isinstance(album, AllHiddenError):
            album = Album(album.folder, events=(), hidden=album.files)
        if self.publishes or self.hides_are_kept:
            self._run.cleanup.notice_album(album)
        public, audience = self._for_the_public(album, within)
        other_captions = cache(lambda: self._other_captions(album))
        has_albums_below = cache(lambda: within is not None and _has_subfolders_with_photos(album.folder))
        for kind in self._kinds:
            told, reader = (public, audience) if kind.is_published else (album, OWNER)
            captions = {key.file: key.caption for key in told.key_photos}
            if kind.captions_every_photo or (self.all_captions and kind.is_per_photo):
                captions |= {file: text for file, text in other_captions().items() if reader.may_read(text)}
            job = Job(
                told,
                reader,
                captions,
                names.destination(told, reader, kind, self._run.options),
                within,
                self._run.options,
                self._run.indexes,
                partial(photo_tags, told),
                has_albums_below,
            )
            yield from self._run.write(job, kind)

    def attempt_finish(self) -> Iterator[Outcome]:
        """As `finish`, but a failure is one more outcome."""
        if self.formats or self.hides_are_kept:
            yield from self._run.finish(in_every_site=self.hides_are_kept)

    @property
    def _kinds(self) -> list[Format]:
        return [WRITERS[name] for name in self.formats]

    def _check(self) -> None:
        _check_choices(self.formats, list(WRITERS))
        _check_choices(self.publish, get_args(Private))
        self._check_need("--out", self.out, lambda kind: True)
        self._check_need("--dry-run", self.dry_run, lambda kind: True)
        self._check_need("--all-captions", self.all_captions, lambda kind: kind.is_per_photo)
        self._check_need("--lightroom", self.lightroom, lambda kind: "--lightroom" in kind.options)
        self._check_need("--publish", self.publish, lambda kind: kind.is_published)
        galleries = sorted(name for name in self.formats if WRITERS[name].is_gallery)
        if len(galleries) > 1:
            raise UsageError(f"{' and '.join(galleries)} both use index.md, and one file cannot serve both")
        if galleries and self.by == "trip" and not self.out:
            raise UsageError("a folder has one index.md, so galleries need --out to go with --by trip")
        if self.out:
            check_outside_packages(self.out)
        private = [name for name in self.formats if not WRITERS[name].is_published]
        if private and self.publishes and self.out and HugoSite.around(self.out):
            raise UsageError(f"{self.out} is in a Hugo site, which would publish what --write {private[0]} puts there")

    def _check_need(self, option: str, value: object, reads_it: Callable[[Format], bool]) -> None:
        if value and not any(map(reads_it, self._kinds)):
            readers = sorted(name for name, kind in WRITERS.items() if reads_it(kind))
            raise UsageError(f"{option} needs --write {'|'.join(readers)}")

    def _for_the_public(self, album: Album, within: Path | None) -> tuple[Album, Audience]:
        if not (self.publishes and album.events):
            return album, OWNER
        audience = self._audiences.of(album, within)
        public = tell(album, audience)
        if _drops_own_text(album, public):
            self.session.progress.note(
                f"some of your own text for {album.folder} names a person or a town that may be home, "
                "so it is not published; --publish names and --publish home allow it"
            )
        return public, audience

    def _other_captions(self, album: Album) -> dict[str, str]:
        """Caption the photos that are not key photos, unless the owner has."""
        from album_caption.captions.generation import plain_captions
        from album_caption.models.protocol import by_photo

        keys = {key.photo for key in album.key_photos}
        others = [photo for photo in album.photos if photo not in keys]
        own = {photo.file: photo.own_caption for photo in others if photo.own_caption}
        photos = [photo for photo in others if photo.file not in own]
        if not photos:
            return own
        captions, skipped = by_photo(photos, plain_captions(photos, self.session.models(album.machine)))
        for item in skipped:
            self.session.progress.note(f"no caption for {album.folder / item.file}: {item.reason}")
        return own | {photo.file: caption for photo, caption in captions.items()}

    @cached_property
    def _run(self) -> "Run":
        from album_caption.export.run import Run

        formats, by_trip = tuple(self.formats), self.by == "trip"
        options = WritingOptions(formats, self.out, self.dry_run, self.explain, self.lightroom, by_trip)
        return Run(options, self.session.progress)

    @cached_property
    def _audiences(self) -> "Audiences":
        from album_caption.audiences import Audiences

        return Audiences(self.publish, self.home, self.library, self.by == "trip", self.session)


def checked(outcomes: list[Outcome]) -> list[Outcome]:
    """The outcomes, or an AlbumError if any is a failure."""
    failed = [outcome for outcome in outcomes if outcome.action == "failed"]
    if not failed:
        return outcomes
    more = f" (and {len(failed) - 1} more)" if len(failed) > 1 else ""
    raise AlbumError(f"cannot write {failed[0].path}: {failed[0].reason}{more}")


def _distinct(values: str | Iterable[str]) -> tuple[str, ...]:
    if isinstance(values, str):
        values = [values]
    return tuple(dict.fromkeys(filter(None, values)))


def _check_choices(values: Iterable[str], choices: Sequence[str]) -> None:
    for value in values:
        if value not in choices:
            raise UsageError(f"{str(value)!r} is not one of {', '.join(choices)}")


def _drops_own_text(album: Album, public: Album) -> bool:
    """Whether something that the owner put in place of our words is missing from the public's text."""
    worded, published = _parts(album.worded or Text()), _parts(public.text)
    return any(text not in (worded.get(key, ""), published.get(key)) for key, text in _parts(album.text).items())


def _parts(text: Text) -> dict[tuple[int, str], Any]:
    """Each title, description and caption, and the tags, under a key that says which it is."""
    parts = {}
    for number, value in enumerate(astuple(text)):
        for key, part in value.items() if isinstance(value, Mapping) else [("", value)]:
            parts[number, key] = part
    return parts


def _has_subfolders_with_photos(folder: Path) -> bool:
    return any("/" in item.file for item in scan(folder))
