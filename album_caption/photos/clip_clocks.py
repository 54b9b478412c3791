"""Noticing cameras that write local time into a video's header, where UTC belongs."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import datetime, timedelta

from album_caption.photo import Photo, Stamp
from album_caption.photos.kinds import VIDEO, extension
from album_caption.photos.numbering import NUMBERS_APART, folder_of, number_of, series_of

SOON = timedelta(minutes=30)
"""A clip with a numbered neighbour on one side only fits if it is this close to it."""
SLACK = timedelta(minutes=1)


def local_headers(given: Mapping[Photo, Stamp], local: Mapping[Photo, Stamp]) -> dict[Photo, Stamp]:
    """Return the header as a local stamp for each series of clips that fits among its numbered stills better so.

    `given` has the stamps as the files give them, and `local` has them with UTC turned into local time.
    """
    clips = [photo for photo, stamp in given.items() if stamp.is_utc and stamp.source == "video"]
    if not clips:
        return {}
    # A camera counts stills and clips together, even where it names them IMG and MVI.
    stills: dict[str, list[tuple[int, Stamp]]] = defaultdict(list)
    for photo, stamp in given.items():
        if extension(photo.file) not in VIDEO and not stamp.is_utc and not stamp.has_day_only:
            stills[folder_of(photo)].append((number_of(photo), stamp))
    for numbered in stills.values():
        numbered.sort(key=lambda still: (still[0], still[1].time))

    votes: Counter[tuple[str, str]] = Counter()
    headers = {}
    for clip in clips:
        before, after = _neighbours(number_of(clip), stills[folder_of(clip)])
        # It is the same clock as the stills', also where that was left on home time.
        neighbour = before or after
        headers[clip] = Stamp(given[clip].time, neighbour.offset if neighbour else None, "video")
        slack = SLACK + timedelta(seconds=clip.metadata.seconds or 0)
        votes[series_of(clip)] += _fits(given[clip].time, before, after, slack)
        votes[series_of(clip)] -= _fits(local[clip].time, before, after, slack)
    return {clip: headers[clip] for clip in clips if votes[series_of(clip)] > 0}


def _neighbours(number: int, stills: list[tuple[int, Stamp]]) -> tuple[Stamp | None, Stamp | None]:
    """Return the stamps of the stills that are numbered just before and just after."""
    at = bisect_left(stills, number, key=lambda still: still[0])
    before = after = None
    if at > 0 and number - stills[at - 1][0] <= NUMBERS_APART:
        before = stills[at - 1][1]
    if at < len(stills) and stills[at][0] - number <= NUMBERS_APART:
        after = stills[at][1]
    return before, after


def _fits(time: datetime, before: Stamp | None, after: Stamp | None, slack: timedelta) -> int:
    """Score a time: 1 for lying in order between the neighbours, and 1 for being close to one of them."""
    if (before and time < before.time - slack) or (after and time > after.time + slack):
        return 0
    is_close = any(side and abs(side.time - time) < SOON + slack for side in (before, after))
    return int(bool(before and after)) + int(is_close)
