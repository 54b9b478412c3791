"""Telling which photos were taken from a plane, so that they name no place on the ground."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from album_caption.places.table import Position, to_point

ABOVE_ALL_LAND_M = 9_000
ABOVE_MOST_LAND_M = 7_000
"""Only a climber is this high and slow."""
CEILING_M = 20_000
"""An altitude above this is a fault of the camera."""
JET_KMH = (400, 1_300)
"""Faster than a train. Faster than a jet with a tailwind is a bad fix."""
SLOW_KMH = 100
SHORTEST_LEG_S = 60
"""Over less time, the error of a fix looks like speed."""
LONGEST_LEG_S = 1_800
"""Over more time, the speed may be that of a flight between two photos on the ground."""


def taken_in_flight(
    positions: Sequence[Position | None],
    altitudes: Sequence[float | None] | None,
    instants: Sequence[float | None],
) -> list[bool]:
    """For each photo, whether its altitude in metres or its speed shows it to be in the air. Instants are seconds."""
    if altitudes is None:
        altitudes = [None] * len(positions)
    flags = []
    for altitude, speeds in zip(altitudes, _speeds(positions, instants), strict=True):
        if altitude is None or altitude > CEILING_M:
            altitude = 0
        is_fast = any(JET_KMH[0] <= speed <= JET_KMH[1] for speed in speeds)
        is_slow = any(speed < SLOW_KMH for speed in speeds)
        flags.append(altitude >= ABOVE_ALL_LAND_M or ((is_fast or altitude >= ABOVE_MOST_LAND_M) and not is_slow))
    return flags


def _speeds(positions: Sequence[Position | None], instants: Sequence[float | None]) -> list[list[float]]:
    """For each photo, the speeds in km/h from the fix before it and to the fix after it, where those are known."""
    fixes = []
    for index, (position, instant) in enumerate(zip(positions, instants, strict=True)):
        if position is not None and instant is not None:
            fixes.append((instant, index, to_point(position).tolist()))
    fixes.sort()
    times = [instant for instant, _, _ in fixes]

    speeds: list[list[float]] = [[] for _ in positions]
    for instant, index, point in fixes:
        before = bisect_right(times, instant - SHORTEST_LEG_S) - 1
        after = bisect_left(times, instant + SHORTEST_LEG_S)
        for other in (before, after):
            if 0 <= other < len(fixes) and (seconds := abs(times[other] - instant)) <= LONGEST_LEG_S:
                speeds[index].append(math.dist(point, fixes[other][2]) / seconds * 3600)
    return speeds
