"""An album as one web page that needs no other file, and an index of several such pages."""

import json
import os
import re
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from io import BytesIO
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PIL import Image

from album_caption.album import Album, Event
from album_caption.bundled import RESOURCES
from album_caption.errors import AlbumError, UnreadableError
from album_caption.export.gap_plot import gap_plot
from album_caption.export.signed import SIGNATURE
from album_caption.language.english import dates
from album_caption.photos.media import read_frames
from album_caption.photos.prefetch import prefetch

COVER_SIDE, PHOTO_SIDE, SMALL_SIDE, CARD_SIDE = 1600, 1200, 800, 480
MANY_PHOTOS = 24
"""With more key photos than this they are small, so that the page still fits in an email."""
QUALITY = 78
HEAD_BYTES = 300_000

_CARD = re.compile(rb'<script type="application/json" id="album-caption-card">(.*?)</script>')


@dataclass(frozen=True, slots=True)
class Picture:
    data: str
    """A JPEG in base 64."""
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Card:
    """What the index shows of an album. Its page carries a copy, so that a later run can list it too."""

    title: str
    description: str
    tags: list[str]
    start: str
    photos: int
    picture: str


def render(album: Album, *, explain: bool = False) -> tuple[str, Card]:
    """The page names no file or folder, and its pictures are made from pixels alone."""
    keys = album.key_photos
    cover = next((key for key in keys if key.file == album.cover), keys[0] if keys else None)
    side = SMALL_SIDE if len(keys) > MANY_PHOTOS else PHOTO_SIDE
    sides = {key.photo: (side, COVER_SIDE, CARD_SIDE) if key is cover else (side,) for key in keys}
    pictures = {}
    with prefetch(lambda photo: _pictures(photo.path, sides[photo]), sides) as made:
        for photo, result in made:
            if isinstance(result, UnreadableError):
                raise AlbumError(f"cannot put {photo.path} on the page: {result}")
            pictures[photo.file] = result
    times = [photo.taken for photo in album.photos if photo.taken]
    start, small = min(times).isoformat() if times else "", pictures[cover.file][2].data if cover else ""
    card = Card(album.title, album.description, list(album.tags), start, len(album.photos), small)
    page = _render(
        "album.html",
        album=album,
        events=album.events,
        cover=cover,
        pictures=pictures,
        card=asdict(card),
        when=dates.bare_span(min(times), max(times)) if times else "",
        explain=explain,
        plot=gap_plot(album) if explain else None,
    )
    return page, card


def render_index(cards: Mapping[Path, Card], folder: Path) -> str:
    """`cards` are by their pages' paths. The newest album comes first."""
    links = {quote(os.fsencode(Path(os.path.relpath(page, folder)).as_posix())): card for page, card in cards.items()}
    return _render("index.html", cards=sorted(links.items(), key=lambda item: (item[1].start, item[0]), reverse=True))


def card_in(page: Path) -> Card | None:
    """None for a page that is not ours."""
    with suppress(OSError, ValueError, TypeError), page.open("rb") as file:
        if found := _CARD.search(file.read(HEAD_BYTES)):
            return Card(**json.loads(found[1]))
    return None


def _pictures(path: Path, sides: tuple[int, ...]) -> list[Picture]:
    # read_frames takes the shorter side.
    whole, pictures = read_frames(path, max(sides) * 9 // 16)[0], []
    profile = whole.info.get("icc_profile") or b""
    # Pillow would save some of the metadata again.
    whole.info = {}
    for side in sides:
        image, buffer = whole.copy(), BytesIO()
        image.thumbnail((side, side), Image.Resampling.BICUBIC)
        image.save(buffer, "JPEG", quality=QUALITY, optimize=True, icc_profile=profile if _is_rgb(profile) else None)
        pictures.append(Picture(b64encode(buffer.getvalue()).decode(), *image.size))
    return pictures


def _is_rgb(profile: bytes) -> bool:
    """A phone's wide colours look dull without their profile. Those of printers and screens are large."""
    return profile[16:20] == b"RGB " and len(profile) < 5000


def _when(event: Event) -> str:
    if not (event.start and event.end):
        return "Undated"
    span = dates.bare_span(event.start, event.end)
    return span if event.has_days_only or span != dates.day(event.start) else f"{span}, {event.start:%H:%M}"


def _render(template: str, **values: object) -> str:
    return f"{_jinja().get_template(template).render(values)}\n{SIGNATURE}\n"


@cache
def _jinja() -> Environment:
    loader = FileSystemLoader(RESOURCES / "pages")
    jinja = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    jinja.filters |= {"when": _when}
    return jinja
