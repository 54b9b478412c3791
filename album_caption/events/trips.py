"""The upper level: stretches of time spent on a trip, and stretches of everyday life."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from album_caption.photo import Photo
from album_caption.places.table import to_points

DAY, WEEK = 86400, 7 * 86400
TRIP_PAUSE = 5 * DAY
"""A pause that ends a trip even if no photo shows the way home."""
AWAY_KM = 80
CELL_KM = 10
HOME_WEEKS, HOME_SHARE = 5, 0.33
"""Home is a place photographed in at least this many weeks, and this share of all weeks with a position."""
LONGEST_TRIP = 45 * DAY
"""Without positions, an unbroken stretch longer than this is everyday life."""
DAILY_WEEKS = 0.6
"""So is any stretch of a longer album that has photos in this share of its weeks."""
BUSY_DAY = 4
"""Without positions, a day with this many times the usual photos may be part of a trip."""


@dataclass(frozen=True, slots=True)
class Stretch:
    photos: list[Photo]
    everyday: bool


def instants_of(photos: Sequence[Photo]) -> np.ndarray:
    return np.array([photo.instant for photo in photos], dtype=float)


def points_of(photos: Sequence[Photo]) -> np.ndarray:
    """Return each photo's position in space, in kilometres, or NaN."""
    positions = [photo.metadata.position or (np.nan, np.nan) for photo in photos]
    return to_points(np.array(positions).reshape(-1, 2))


def stretches(photos: list[Photo]) -> Iterator[Stretch]:
    """Cut dated photos, in order, into consecutive stretches."""
    if not photos:
        return
    instants, points = instants_of(photos), points_of(photos)
    home = home_of(instants, points)
    is_daily = _is_daily(instants)
    usual = float(np.median(list(Counter(_days(photos)).values())))
    cuts = [0, *(np.flatnonzero(np.diff(instants) > TRIP_PAUSE) + 1), len(photos)]
    for start, end in pairwise(cuts):
        part = slice(start, end)
        is_placed = ~np.isnan(points[part, 0])
        if home is not None and is_placed.any():
            away = _away(instants[part], np.linalg.norm(points[part] - home, axis=1))
        elif is_placed.mean() < 0.5 and (is_daily or np.ptp(instants[part]) > LONGEST_TRIP):
            away = _busy(_days(photos[part]), usual)
        else:
            away = np.ones(len(is_placed), dtype=bool)
        for is_away, run in groupby(zip(away, photos[part], strict=True), key=lambda pair: pair[0]):
            yield Stretch([photo for _, photo in run], everyday=not is_away)


def home_of(instants: np.ndarray, points: np.ndarray) -> np.ndarray | None:
    """Return the point around which photos were taken in the most weeks, if those are enough to make it home."""
    is_placed = ~np.isnan(points[:, 0])
    weeks, points = (instants[is_placed] // WEEK).astype(int), points[is_placed]
    weeks_by_cell: dict[tuple[int, ...], set[int]] = defaultdict(set)
    for cell, week in zip((points // CELL_KM).astype(int).tolist(), weeks.tolist(), strict=True):
        weeks_by_cell[tuple(cell)].add(week)
    if not weeks_by_cell:
        return None
    most_visited = max(sorted(weeks_by_cell), key=lambda cell: len(weeks_by_cell[cell]))
    centre = (np.array(most_visited) + 0.5) * CELL_KM
    weeks_there = len(set(weeks[np.linalg.norm(points - centre, axis=1) < AWAY_KM]))
    return centre if weeks_there >= max(HOME_WEEKS, HOME_SHARE * len(set(weeks))) else None


def _away(instants: np.ndarray, km: np.ndarray) -> np.ndarray:
    """Return whether each photo is far from home. One without a position is where the nearest in time was."""
    is_placed = ~np.isnan(km)
    away, times = km[is_placed] > AWAY_KM, instants[is_placed]
    # One photo unlike both its neighbours, hours from each, is a stale fix or someone else's photo.
    stray = (away[1:-1] != away[:-2]) & (away[:-2] == away[2:]) & (times[2:] - times[:-2] < DAY)
    away[1:-1] ^= stray
    return np.interp(instants, times, away) > 0.5


def _is_daily(instants: np.ndarray) -> bool:
    """Whether photos were taken most weeks for longer than any trip, as on a phone's roll."""
    span = np.ptp(instants) if len(instants) else 0
    return bool(span > LONGEST_TRIP and len(np.unique(instants // WEEK)) >= DAILY_WEEKS * span / WEEK)


def _days(photos: Sequence[Photo]) -> list[int]:
    return [photo.taken.toordinal() if photo.taken else 0 for photo in photos]


def _busy(days: list[int], usual: float) -> np.ndarray:
    """Return whether each photo is in a run of at least two busy days, which may have a quiet day between them."""
    counts = Counter(days)
    busy = {day for day, count in counts.items() if count >= BUSY_DAY * usual}
    busy |= {day + 1 for day in busy if day + 2 in busy}
    return np.array([day in busy and (day - 1 in busy or day + 1 in busy) for day in days])
