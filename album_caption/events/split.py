"""Cutting an album into events, by pauses, by distance moved and by how the photos look."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from album_caption.album import Event
from album_caption.events.gaps import HOUR, SHORTEST, USUAL, fitted_gap
from album_caption.events.trips import Stretch, instants_of, points_of, stretches
from album_caption.events.undated import place_undated
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.photo import Photo

MOVE_PAUSE, MOVE_KM = HOUR / 2, 3.0
"""A shorter pause than the fitted one ends an event if the photographer moved this far in it."""
LOOK_PAUSE, LOOK_ALIKE, LOOK_PHOTOS = 1.5 * HOUR, 0.6, 4
"""So does this pause, if the mean embeddings of this many photos on each side are less alike than this."""
OCCASION_PHOTOS = 8
"""At home, fewer photos than this are everyday snaps, and are gathered by the week."""


def split_events(
    photos: Sequence[Photo], gap: float | None = None, embeddings: Embeddings | None = None
) -> list[Event]:
    """Photos in time order as events. With `gap`, events end at longer pauses and nowhere else."""
    timed_days = {photo.taken.date() for photo in photos if photo.taken and not photo.has_day_only}
    dated = [p for p in photos if p.taken and (not p.has_day_only or p.taken.date() not in timed_days)]
    found = list(stretches(dated))
    events = list(_by_gap(dated, found, gap) if gap else _by_fit(found, embeddings))
    events = place_undated(events, photos, embeddings)

    trips = {trip: number for number, trip in enumerate(dict.fromkeys(event.trip for event in events), 1)}
    seen: Counter[str] = Counter()
    for index, event in enumerate(events):
        # An id comes from the event's own start, so that changes elsewhere leave it alone.
        name = event.id or f"{event.start:%Y%m%d-%H%M%S}"
        seen[name] += 1
        events[index] = replace(event, id=name + (f"-{seen[name]}" if seen[name] > 1 else ""), trip=trips[event.trip])
    return events


def _by_fit(found: list[Stretch], embeddings: Embeddings | None) -> Iterator[Event]:
    trip = 0
    for stretch in found:
        gap = USUAL if stretch.everyday else fitted_gap(instants_of(stretch.photos))
        parts = _cut(stretch.photos, _ends(stretch.photos, gap, embeddings))
        for index, part in enumerate(_gather_snaps(parts) if stretch.everyday else parts):
            trip += stretch.everyday or not index
            yield Event("", trip, tuple(part), gap)


def _by_gap(photos: list[Photo], found: list[Stretch], gap: float) -> Iterator[Event]:
    stretch_of = {photo: stretch for stretch in found for photo in stretch.photos}
    trip, last = 0, None
    for part in _cut(photos, np.diff(instants_of(photos)) > gap) if photos else []:
        stretch = stretch_of[part[0]]
        trip += stretch.everyday or stretch is not last
        last = stretch_of[part[-1]]
        yield Event("", trip, tuple(part), gap)


def _ends(photos: list[Photo], gap: float, embeddings: Embeddings | None) -> np.ndarray:
    """For each pause, whether an event ends there."""
    pauses = np.diff(instants_of(photos))
    moved = np.linalg.norm(np.diff(points_of(photos), axis=0), axis=1)
    ends = (pauses > gap) | ((pauses > MOVE_PAUSE) & (moved > MOVE_KM))
    for index in np.flatnonzero(~ends & (pauses > LOOK_PAUSE)) if embeddings else ():
        first, last = index + 1 - LOOK_PHOTOS, index + 1 + LOOK_PHOTOS
        if embeddings and first >= 0 and last <= len(photos) and not ends[first : last - 1].any():
            before, after = vectors_of(photos[first:last], embeddings).reshape(2, LOOK_PHOTOS, -1).sum(1)
            ends[index] = before @ after < LOOK_ALIKE * np.linalg.norm(before) * np.linalg.norm(after)
    return _without_strays(ends, pauses)


def _without_strays(ends: np.ndarray, pauses: np.ndarray) -> np.ndarray:
    """A lone snap taken on the way joins the nearer event, unless hours part it from both."""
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
    def week(part: list[Photo]) -> object:
        is_snaps = len(part) < OCCASION_PHOTOS
        return part[0].taken.isocalendar()[:2] if is_snaps and part[0].taken else part[0]

    for _, run in groupby(parts, key=week):
        yield [photo for part in run for photo in part]
