"""Joining the days that a tour spends in one place."""

import numpy as np

from album_caption.events.trips import AWAY_KM, instants_of, points_of
from album_caption.photo import Photo

STAY_KM = 3.0
"""The best of 1 to 10 km on the earlier halves of the timelines in benchmarks/reading.py."""
STAY_PAUSE = 20 * 3600
"""Seconds. A night and a morning without photos do not end a stay, but a whole day does."""


def join_stays(parts: list[list[Photo]]) -> list[list[Photo]]:
    """Join successive parts of a trip that have their centre in one place.

    A trip that never leaves one area is a stay as a whole, so there its days are left as its events.
    """
    centres = np.array([_centre(part) for part in parts])
    placed = centres[~np.isnan(centres[:, 0])]
    if not len(placed) or np.linalg.norm(np.ptp(placed, axis=0)) < AWAY_KM:
        return parts
    moved = np.linalg.norm(np.diff(centres, axis=0), axis=1)
    stays = [list(parts[0])]
    for part, km in zip(parts[1:], moved, strict=True):
        (pause,) = np.diff(instants_of([stays[-1][-1], part[0]]))
        if km < STAY_KM and pause < STAY_PAUSE:
            stays[-1] += part
        else:
            stays.append(list(part))
    return stays


def _centre(photos: list[Photo]) -> np.ndarray:
    points = points_of(photos)
    placed = points[~np.isnan(points[:, 0])]
    return np.median(placed, axis=0) if len(placed) else points[0]
