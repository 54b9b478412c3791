"""Arranging an album's photos for its page."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from album_caption.album import Album, Event
from album_caption.language.english import dates
from album_caption.photo import Photo, Precision
from album_caption.review.opened import Opened


@dataclass(frozen=True, slots=True)
class Section:
    event: Event | None
    """None where every photo of the album is hidden."""
    photos: list[Photo]
    """The event's photos, and the hidden ones from its time."""


def sections_of(opened: Opened) -> list[Section]:
    """A hidden photo keeps its place, so that hiding one moves no other."""
    sections = [Section(event, list(event.photos)) for event in opened.album.events] or [Section(None, [])]
    starts = [_instant(event.photos[0]) for event in opened.album.events]
    for photo in opened.withheld:
        photos = sections[max(bisect_right(starts, _instant(photo)) - 1, 0)].photos
        photos.insert(bisect_right(photos, _order(photo), key=_order), photo)
    return sections


def highlights(part: Album | Event) -> list[str]:
    """The landmarks and subjects that the text may tell of, as `drop-highlight` names them."""
    return [*(place.name for place in part.landmarks), *(highlight.tag for highlight in part.highlights)]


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


def _instant(photo: Photo) -> float:
    return math.inf if photo.instant is None else photo.instant


def _order(photo: Photo) -> tuple[float, str]:
    return _instant(photo), photo.file
