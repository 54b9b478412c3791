"""The pauses between an album's photos and the cut between its events, as coordinates for an SVG."""

import math
from dataclasses import dataclass
from itertools import pairwise

from album_caption.album import Album, Event

LEFT, RIGHT, TOP, BOTTOM = 64, 630, 10, 220
_TICKS = {"1 s": 1, "1 min": 60, "1 hour": 3600, "1 day": 86400, "1 month": 30 * 86400, "1 year": 365 * 86400}


@dataclass(frozen=True, slots=True)
class Plot:
    within: str
    """The SVG path of the pauses within events."""
    between: str
    """That of the pauses between events."""
    cut: str
    """That of the line at which they were cut."""
    ticks: dict[str, float]
    hours: list[str]
    """The lengths of the cuts, the shortest first."""


@dataclass(frozen=True, slots=True)
class _Pause:
    seconds: float
    event: Event
    ends_event: bool


def gap_plot(album: Album) -> Plot | None:
    """One dot for each pause, in order, on a logarithmic scale. None if there are no times to cut at."""
    pauses = _pauses(album)
    if not pauses:
        return None
    top_seconds = 2 * max(3600, *(max(pause.seconds, pause.event.gap or 0) for pause in pauses))
    step = (RIGHT - LEFT) / len(pauses)

    def height(seconds: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * math.log(max(seconds, 1)) / math.log(top_seconds), 1)

    within, between, cut = [], [], []
    for index, pause in enumerate(pauses):
        dot = f"M{LEFT + step * (index + 0.5):.1f} {height(pause.seconds)}h0"
        if pause.ends_event:
            between.append(dot)
        else:
            within.append(dot)
        starts_event = index == 0 or pauses[index - 1].ends_event
        if starts_event and pause.event.gap:
            end = min(len(pauses), index + len(pause.event.photos))
            cut.append(f"M{LEFT + step * index:.1f} {height(pause.event.gap)}H{LEFT + step * end:.1f}")
    ticks = {label: height(seconds) for label, seconds in _TICKS.items() if seconds <= top_seconds}
    gaps = sorted(event.gap for event in album.events if event.gap)
    hours = dict.fromkeys(f"{gap / 3600:.3g}" for gap in gaps)
    return Plot("".join(within), "".join(between), "".join(cut), ticks, list(hours))


def _pauses(album: Album) -> list[_Pause]:
    timed = [(photo.instant, event) for event in album.events for photo in event.photos if photo.instant is not None]
    pauses = []
    for (earlier, event), (later, following) in pairwise(timed):
        pauses.append(_Pause(later - earlier, event, ends_event=event is not following))
    return pauses
