"""An album as one web page that needs no other file, and the index of several such pages."""

import json
import os
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from album_caption.album import Album, Event, KeyPhoto
from album_caption.bundled import RESOURCES
from album_caption.errors import AlbumError, UnreadableError
from album_caption.export import whole_files
from album_caption.export.edits import Change
from album_caption.export.gap_plot import gap_plot
from album_caption.export.job import Job
from album_caption.export.pictures import Picture, make_pictures
from album_caption.language.english import dates
from album_caption.ownership import SIGNATURE
from album_caption.photo import Precision
from album_caption.photos.prefetch import prefetch

# The longest sides, in pixels.
COVER_SIDE = 1600
PHOTO_SIDE = 1200
SMALL_SIDE = 800
CARD_SIDE = 480
MANY_PHOTOS = 24
"""The number of key photos above which they are small, so that the page still fits in an email."""
QUALITY = 78
CARD_WITHIN_BYTES = 300_000

_CARD = re.compile(rb'<script type="application/json" id="album-caption-card">(.*?)</script>')


@dataclass(frozen=True, slots=True)
class Card:
    """What the index shows of an album. Its page carries a copy, so that a later run can list it too."""

    title: str
    description: str
    tags: list[str]
    start: str
    photos: int
    picture: str
    """A JPEG in base 64."""


def changes(job: Job) -> Iterator[Change]:
    page, card = render(job.album, explain=job.options.explain)
    job.indexes.add(job, card)
    yield whole_files.text_file(job.destination, page)


def render(album: Album, *, explain: bool = False) -> tuple[str, Card]:
    """The album's page and its card. Neither names a file or a folder."""
    cover = _cover_of(album)
    pictures = _pictures_of(album, cover)
    times = [photo.taken for photo in album.photos if photo.taken]
    card = Card(
        album.title,
        album.description,
        list(album.tags),
        start=min(times).isoformat() if times else "",
        photos=len(album.photos),
        picture=_base64(pictures[cover.file][2]) if cover else "",
    )
    page = _render(
        "album.html",
        album=album,
        events=album.events,
        cover=cover,
        pictures=pictures,
        card=asdict(card),
        when=dates.bare_span(min(times), max(times), _precision(album)) if times else "",
        explain=explain,
        plot=gap_plot(album) if explain else None,
    )
    return page, card


def render_index(cards: Mapping[Path, Card], folder: Path) -> str:
    """The index of these pages, the newest album first."""
    links = []
    for page, card in cards.items():
        way = Path(os.path.relpath(page, folder)).as_posix()
        links.append((quote(os.fsencode(way)), card))
    links.sort(key=lambda link: (link[1].start, link[0]), reverse=True)
    return _render("index.html", cards=links)


def card_in(page: Path) -> Card | None:
    """The card that a page carries. None if the page is gone or was never ours."""
    with suppress(OSError, ValueError, TypeError):
        if page.is_file():
            with page.open("rb") as file:
                found = _CARD.search(file.read(CARD_WITHIN_BYTES))
            return Card(**json.loads(found[1])) if found else None
    return None


def _cover_of(album: Album) -> KeyPhoto | None:
    keys = {key.file: key for key in album.key_photos}
    return keys.get(album.cover or "") or next(iter(keys.values()), None)


def _pictures_of(album: Album, cover: KeyPhoto | None) -> dict[str, list[Picture]]:
    """By file: each key photo's picture, and after the cover's also its large one and its card's."""
    side = SMALL_SIDE if len(album.key_photos) > MANY_PHOTOS else PHOTO_SIDE
    sides = {key.photo: [side] for key in album.key_photos}
    if cover:
        sides[cover.photo] += [COVER_SIDE, CARD_SIDE]
    pictures = {}
    with prefetch(lambda photo: make_pictures(photo, sides[photo], QUALITY), sides) as made:
        for photo, result in made:
            if isinstance(result, UnreadableError):
                raise AlbumError(f"cannot put {photo.path} on the page: {result}")
            pictures[photo.file] = result
    return pictures


def _base64(picture: Picture) -> str:
    return b64encode(picture.jpeg).decode()


def _precision(album: Album) -> Precision:
    """That of its most vaguely dated event."""
    return max((event.precision or Precision.TIME for event in album.events), key=list(Precision).index)


def _when(event: Event) -> str:
    if not (event.start and event.end):
        return "Undated"
    span = dates.bare_span(event.start, event.end, event.precision or Precision.TIME)
    if event.has_days_only or span != dates.day(event.start):
        return span
    return f"{span}, {event.start:%H:%M}"


def _render(template: str, **values: object) -> str:
    return f"{_jinja().get_template(template).render(values)}\n{SIGNATURE}\n"


@cache
def _jinja() -> Environment:
    loader = FileSystemLoader(RESOURCES / "pages")
    jinja = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja.filters |= {"when": _when, "base64": _base64}
    return jinja
