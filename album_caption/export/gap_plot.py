"""The pauses between an album's photos and the cut between its events, as coordinates for an SVG."""

import math
from dataclasses import dataclass
from itertools import pairwise

from album_caption.album import Album

LEFT, RIGHT, TOP, BOTTOM = 64, 630, 10, 220
_TICKS = {"1 s": 1, "1 min": 60, "1 hour": 3600, "1 day": 86400, "1 month": 30 * 86400, "1 year": 365 * 86400}


@dataclass(frozen=True, slots=True)
class Plot:
    """The first three are SVG paths."""

    within: str
    between: str
    cut: str
    ticks: dict[str, float]
    hours: list[str]
    """The cuts."""


def gap_plot(album: Album) -> Plot | None:
    """One dot for each pause, in order, on a logarithmic scale. None if there are no times to cut at."""
    timed = [(photo.instant, event) for event in album.events for photo in event.photos if photo.instant is not None]
    pauses = [(later - earlier, event, following) for (earlier, event), (later, following) in pairwise(timed)]
    if not pauses:
        return None
    top = 2 * max(3600, *(max(seconds, event.gap or 0) for seconds, event, _ in pauses))
    step = (RIGHT - LEFT) / len(pauses)

    def height(seconds: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * math.log(max(seconds, 1)) / math.log(top), 1)

    within, between, cut = list[str](), list[str](), list[str]()
    for index, (seconds, event, following) in enumerate(pauses):
        dots = within if event is following else between
        dots.append(f"M{LEFT + step * (index + 0.5):.1f} {height(seconds)}h0")
        if event.gap and (not index or event is not pauses[index - 1][1]):
            end = min(len(pauses), index + len(event.photos))
            cut.append(f"M{LEFT + step * index:.1f} {height(event.gap)}H{LEFT + step * end:.1f}")
    ticks = {label: height(seconds) for label, seconds in _TICKS.items() if seconds <= top}
    hours = dict.fromkeys(f"{gap / 3600:.3g}" for gap in sorted(event.gap for event in album.events if event.gap))
    return Plot("".join(within), "".join(between), "".join(cut), ticks, list(hours))
