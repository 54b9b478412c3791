"""Finding an event for each photo that has no time of day."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from album_caption.album import Event
from album_caption.events.likeness import nearest
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.photo import Photo
from album_caption.photos.numbering import NUMBERS_APART, folder_of, name_order, number_of, series_of

LOOKS_LIKE = 0.85
"""The cosine from which an undated photo is taken to show the same occasion as a dated one."""


def place_undated(events: list[Event], photos: Sequence[Photo], embeddings: Embeddings | None) -> list[Event]:
    """Return the events with every other photo added: next to a companion, or else in an event for its folder."""
    event_of = {photo: event for event in events for photo in event.photos}
    loose = [photo for photo in photos if photo not in event_of]
    if not loose:
        return events
    companions = _companions(loose, photos, event_of, embeddings)

    followers, by_folder = defaultdict(list), defaultdict(list)
    for photo in loose:
        if photo in companions:
            # A day without its time would read as midnight, and stretch the event.
            followers[companions[photo]].append(replace(photo, taken=None, instant=None))
        else:
            by_folder[folder_of(photo)].append(photo)

    placed = []
    for event in events:
        together = []
        for photo in event.photos:
            together += [photo, *followers.get(photo, ())]
        placed.append(replace(event, photos=tuple(together)))
    for number, (folder, rest) in enumerate(by_folder.items(), 1):
        placed.append(Event(f"undated/{folder}".rstrip("/"), -number, tuple(rest)))
    return placed


def _companions(
    loose: list[Photo], photos: Sequence[Photo], event_of: dict[Photo, Event], embeddings: Embeddings | None
) -> dict[Photo, Photo]:
    """Return a dated photo for each loose one that has any: by its look, by its number, or by its day."""
    if not event_of:
        return {}
    companions = dict(_beside(photos, event_of))
    if embeddings:
        companions |= _alike(loose, list(event_of), embeddings)
    # The photos of larger events come later, and so win their day.
    by_size = sorted(event_of, key=lambda photo: len(event_of[photo].photos))
    busiest = {photo.taken.date(): photo for photo in by_size if photo.taken and not photo.has_day_only}
    for photo in loose:
        if not photo.taken:
            continue
        companion = companions.get(photo)
        if not companion or not companion.taken or companion.taken.date() != photo.taken.date():
            companions[photo] = busiest[photo.taken.date()]
    return companions


def _beside(photos: Sequence[Photo], event_of: dict[Photo, Event]) -> Iterator[tuple[Photo, Photo]]:
    """Yield pairs of a loose photo and a dated one of the same numbered series, next to it by name."""
    by_series = defaultdict(list)
    for photo in photos:
        by_series[series_of(photo)].append(photo)
    for series in by_series.values():
        series.sort(key=lambda photo: name_order(photo.file))
        runs = [list(run) for _, run in groupby(series, key=lambda photo: photo in event_of)]
        for index, run in enumerate(runs):
            if run[0] not in event_of:
                before = runs[index - 1][-1:] if index else []
                after = runs[index + 1][:1] if index + 1 < len(runs) else []
                yield from _joined(run, before + after, event_of)


def _joined(run: list[Photo], sides: list[Photo], event_of: dict[Photo, Event]) -> Iterator[tuple[Photo, Photo]]:
    """Yield the photos of a loose run with the dated side that each joins."""
    if not sides:
        return
    is_enclosed = len(sides) == 2 and event_of[sides[0]] is event_of[sides[1]]
    for photo in run:
        if is_enclosed:
            yield photo, sides[0]
            continue
        distances = [abs(number_of(side) - number_of(photo)) for side in sides]
        if min(distances) <= NUMBERS_APART:
            yield photo, sides[distances.index(min(distances))]


def _alike(loose: list[Photo], dated: list[Photo], embeddings: Embeddings) -> dict[Photo, Photo]:
    rows, cosines = nearest(vectors_of(loose, embeddings), vectors_of(dated, embeddings))
    return {photo: dated[row] for photo, row, cosine in zip(loose, rows, cosines, strict=True) if cosine >= LOOKS_LIKE}
