"""Cutting an album into events, by pauses, by distance moved and by how the photos look."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import count, groupby, pairwise

import numpy as np

from album_caption.album import Event
from album_caption.events.gaps import HOUR, SHORTEST, USUAL, fitted_gap
from album_caption.events.stays import join_stays
from album_caption.events.trips import Stretch, instants_of, points_of, stretches
from album_caption.events.undated import place_undated
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.photo import Photo, Precision

MOVE_PAUSE, MOVE_KM = HOUR / 2, 3.0
"""A shorter pause than the fitted one ends an event if the photographer moved this far in it."""
LOOK_PAUSE, LOOK_ALIKE, LOOK_PHOTOS = 1.5 * HOUR, 0.6, 4
"""So does this pause, if the mean embeddings of this many photos on each side are less alike than this."""
OCCASION_PHOTOS = 8
"""At home, fewer photos than this are everyday snaps, and are gathered by the week."""


def split_events(
    photos: Sequence[Photo], gap: float | None = None, embeddings: Embeddings | None = None
) -> list[Event]:
    """Cut photos in time order into events. With `gap`, events end at longer pauses and nowhere else."""
    timed_days = {photo.taken.date() for photo in photos if photo.taken and not photo.has_day_only}
    dated, vague = [], []
    for photo in photos:
        if not photo.taken:
            continue
        if photo.metadata.stamp and photo.metadata.stamp.is_vague:
            vague.append(photo)
        elif not photo.has_day_only or photo.taken.date() not in timed_days:
            dated.append(photo)
    found = list(stretches(dated))
    events = list(_by_gap(dated, found, gap) if gap else _by_fit(found, embeddings))
    events = _with_periods(events, vague)
    return _numbered(place_undated(events, photos, embeddings))


def _by_fit(found: list[Stretch], embeddings: Embeddings | None) -> Iterator[Event]:
    trips = count(1)
    for stretch in found:
        gap = USUAL if stretch.everyday else fitted_gap(instants_of(stretch.photos))
        parts = _cut(stretch.photos, _ends(stretch.photos, gap, embeddings))
        if stretch.everyday:
            yield from (Event("", next(trips), tuple(part), gap) for part in _gather_snaps(parts))
        else:
            trip = next(trips)
            yield from (Event("", trip, tuple(part), gap) for part in join_stays(parts))


def _by_gap(photos: list[Photo], found: list[Stretch], gap: float) -> Iterator[Event]:
    if not photos:
        return
    stretch_of = {photo: stretch for stretch in found for photo in stretch.photos}
    trip, last = 0, None
    for part in _cut(photos, np.diff(instants_of(photos)) > gap):
        stretch = stretch_of[part[0]]
        if stretch.everyday or stretch is not last:
            trip += 1
        last = stretch_of[part[-1]]
        yield Event("", trip, tuple(part), gap)


def _with_periods(events: list[Event], vague: list[Photo]) -> list[Event]:
    """Add an event for each month or year that is all that some photos know. Each is a trip of its own."""
    by_period = defaultdict(list)
    for photo in vague:
        stamp = photo.metadata.stamp
        assert stamp
        by_period[f"{stamp.time:%Y%m}" if stamp.precision is Precision.MONTH else f"{stamp.time:%Y}"].append(photo)
    first_trip = max((event.trip for event in events), default=0) + 1
    periods = [Event(name, trip, tuple(by_period[name])) for trip, name in enumerate(sorted(by_period), first_trip)]
    # A period must not come between the events of a trip, so whole trips are merged.
    trips = [list(trip) for _, trip in groupby(events, key=lambda event: event.trip)]
    merged = heapq.merge([[period] for period in periods], trips, key=lambda trip: trip[0].start or datetime.min)
    return [event for trip in merged for event in trip]


def _numbered(events: list[Event]) -> list[Event]:
    """Return the events with their ids, and their trips counted from 1."""
    trips: dict[int, int] = {}
    seen: Counter[str] = Counter()
    numbered = []
    for event in events:
        # An id comes from the event's own start, so that changes elsewhere leave it alone.
        name = event.id or f"{event.start:%Y%m%d-%H%M%S}"
        seen[name] += 1
        if seen[name] > 1:
            name += f"-{seen[name]}"
        numbered.append(replace(event, id=name, trip=trips.setdefault(event.trip, len(trips) + 1)))
    return numbered


def _ends(photos: list[Photo], gap: float, embeddings: Embeddings | None) -> np.ndarray:
    """Return, for each pause, whether an event ends there."""
    pauses = np.diff(instants_of(photos))
    moved = np.linalg.norm(np.diff(points_of(photos), axis=0), axis=1)
    ends = (pauses > gap) | ((pauses > MOVE_PAUSE) & (moved > MOVE_KM))
    if embeddings:
        for index in np.flatnonzero(~ends & (pauses > LOOK_PAUSE)):
            first, last = index + 1 - LOOK_PHOTOS, index + 1 + LOOK_PHOTOS
            if first >= 0 and last <= len(photos) and not ends[first : last - 1].any():
                ends[index] = _scene_changes(photos[first:last], embeddings)
    return _without_strays(ends, pauses)


def _scene_changes(photos: list[Photo], embeddings: Embeddings) -> bool:
    """Whether the second half of the photos looks unlike the first."""
    before, after = vectors_of(photos, embeddings).reshape(2, LOOK_PHOTOS, -1).sum(1)
    return bool(before @ after < LOOK_ALIKE * np.linalg.norm(before) * np.linalg.norm(after))


def _without_strays(ends: np.ndarray, pauses: np.ndarray) -> np.ndarray:
    """Join a lone snap taken on the way to the nearer event, unless hours part it from both."""
    cuts = [-1, *np.flatnonzero(ends).tolist(), len(ends)]
    for before, after in pairwise(cuts):
        sides = [cut for cut in (before, after) if 0 <= cut < len(ends)]
        if after - before == 1 and sides and ends[sides].all():
            nearer = min(sides, key=lambda cut: pauses[cut])
            ends[nearer] = pauses[nearer] > SHORTEST
    return ends


def _cut(photos: list[Photo], ends: np.ndarray) -> list[list[Photo]]:
    starts = [0, *(np.flatnonzero(ends) + 1), len(photos)]
    return [photos[start:end] for start, end in pairwise(starts)]


def _gather_snaps(parts: list[list[Photo]]) -> Iterator[list[Photo]]:
    """Join the small parts that follow each other in one week."""

    def week(part: list[Photo]) -> object:
        is_snaps = len(part) < OCCASION_PHOTOS
        return part[0].taken.isocalendar()[:2] if is_snaps and part[0].taken else part[0]

    for _, run in groupby(parts, key=week):
        yield [photo for part in run for photo in part]
