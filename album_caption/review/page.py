"""Arranging an album's photos for its page."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from album_caption.album import Album, Event
from album_caption.language.english import dates
from album_caption.photo import Photo, Precision
from album_caption.photos.numbering import name_order
from album_caption.review.opened import Opened
from album_caption.subjects.vocabulary import is_plain_detail

Order = tuple[float, list[str]]


@dataclass(frozen=True, slots=True)
class Section:
    event: Event | None
    """None where every photo of the album is hidden."""
    photos: list[Photo]
    """The event's photos, and the hidden ones from its time."""


def sections_of(opened: Opened) -> list[Section]:
    """A hidden photo keeps its place, so that hiding one moves no other."""
    sections = [Section(event, list(event.photos)) for event in opened.album.events] or [Section(None, [])]
    if not opened.withheld:
        return sections
    orders = [_orders(section.photos) for section in sections]
    starts = [_order(event.photos[0]) for event in opened.album.events]
    for photo in opened.withheld:
        number = max(bisect_right(starts, _order(photo)) - 1, 0)
        index = bisect_right(orders[number], _order(photo))
        orders[number].insert(index, _order(photo))
        sections[number].photos.insert(index, photo)
    return sections


def highlights(part: Album | Event) -> list[str]:
    """The landmarks and subjects that the text may tell of, as `drop-highlight` names them."""
    tags = [highlight.tag for highlight in part.highlights if not is_plain_detail(highlight.tag)]
    return [*(place.name for place in part.landmarks), *tags]


def when(part: Album | Event) -> str:
    dated = [photo for photo in part.photos if photo.taken]
    times = [photo.taken for photo in dated if photo.taken]
    if not times:
        return "Undated"
    precision = _best_precision(dated)
    span = dates.bare_span(min(times), max(times), precision)
    if isinstance(part, Event) and precision is Precision.TIME and span == dates.day(min(times)):
        return f"{span}, {min(times):%H:%M}"
    return span


def _best_precision(photos: Sequence[Photo]) -> Precision:
    known = {photo.metadata.stamp.precision for photo in photos if photo.metadata.stamp}
    return next((precision for precision in Precision if precision in known), Precision.DAY)


def _order(photo: Photo) -> Order:
    return math.inf if photo.instant is None else photo.instant, name_order(photo.file)


def _orders(photos: Sequence[Photo]) -> list[Order]:
    """Among dated photos, an undated one stands just after its companion."""
    orders: list[Order] = []
    for photo in photos:
        follows = photo.instant is None and photos[0].instant is not None
        orders.append(orders[-1] if follows else _order(photo))
    return orders
