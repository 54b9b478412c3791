"""The shape of some events in time: how many days, which part of the day, a weekend, the season."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from album_caption.album import Event
from album_caption.facts import Light
from album_caption.narrative import PartOfDay, Span
from album_caption.owner_words.folder_dates import FOLDER
from album_caption.photo import Precision

DAWN = timedelta(hours=5)
"""A night belongs to its evening until this hour."""
NOON, DUSK = 12, 17
"""The hours from which it is afternoon and evening."""
DATED_SHARE, FILLED_SHARE, LONGEST_DAYS = 0.7, 0.5, 45
"""A length is told if this share of the photos is dated, and this share of at most so many days has photos."""
TROPIC = 23.5
SEASONS = ("winter", "spring", "summer", "autumn")
FRIDAY, SATURDAY, SUNDAY = 4, 5, 6


def span_of(events: Sequence[Event], latitude: float | None) -> Span | None:
    photos = [photo for event in events for photo in event.photos]
    dated = [(photo.taken, photo.metadata.stamp) for photo in photos if photo.taken]
    if not dated:
        return None
    times = sorted(time for time, _ in dated)
    stamps = [stamp for _, stamp in dated if stamp]
    precision = max((stamp.precision for stamp in stamps), key=list(Precision).index, default=Precision.TIME)
    season = None if precision is Precision.YEAR else _season(times, latitude)
    is_measured = precision in (Precision.TIME, Precision.DAY) and all(stamp.source != FOLDER for stamp in stamps)
    if not is_measured or len(times) < max(2, DATED_SHARE * len(photos)):
        return Span(times[0], times[-1], precision, season=season)

    has_times = precision is Precision.TIME
    days = sorted({day_of(time) if has_times else time.date() for time in times})
    length = (days[-1] - days[0]).days + 1
    if length > LONGEST_DAYS or len(days) < FILLED_SHARE * length:
        return Span(times[0], times[-1], precision, season=season)
    weekdays = {day.weekday() for day in days}
    is_weekend = length <= 3 and {SATURDAY, SUNDAY} <= weekdays <= {FRIDAY, SATURDAY, SUNDAY}
    part = PartOfDay.DAY
    if has_times and len(days) == length:
        part = _part_of_day(times, {event.light for event in events})
    return Span(times[0], times[-1], precision, length, part, is_weekend, season, days[0])


def day_of(time: datetime) -> date:
    return (time - DAWN).date()


def _part_of_day(times: Sequence[datetime], lights: set[Light]) -> PartOfDay:
    """A camera's clock may be hours wrong, so the light must not contradict it."""
    hours = {(time - DAWN).hour + DAWN.seconds // 3600 for time in times}
    if min(hours) >= DUSK and Light.DAYLIGHT not in lights:
        return PartOfDay.EVENING
    if Light.DARK in lights:
        return PartOfDay.DAY
    if min(hours) >= 7 and max(hours) < NOON:
        return PartOfDay.MORNING
    return PartOfDay.AFTERNOON if min(hours) >= NOON and max(hours) <= DUSK else PartOfDay.DAY


def _season(times: Sequence[datetime], latitude: float | None) -> str | None:
    if latitude is None or abs(latitude) < TROPIC:
        return None
    shift = 0 if latitude > 0 else 6
    seasons = {SEASONS[(time.month + shift) % 12 // 3] for time in times}
    return seasons.pop() if len(seasons) == 1 else None
