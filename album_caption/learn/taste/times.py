"""A column of times as programs export it and as spreadsheets save it again."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from album_caption.errors import AlbumError

SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
SPREADSHEET_DAYS = range(20_000, 80_000)
"""The day numbers of 1954 to 2119. As Unix seconds they would all fall on the first day of 1970."""
LAST_SECOND = 1e11
"""A larger number counts milliseconds, or smaller parts still."""

_GROUPED = re.compile(r"\d{1,3}([,.' \u2019])\d{3}(?:\1\d{3})+(?:[.,]\d+)?|\d\d[,.' \u2019]\d{3}(?:[.,]\d+)?")
_NUMBER = re.compile(r"(\d{1,20}(?:[.,]\d+)?)(?:e\+?(\d\d?))?", re.IGNORECASE)
_COMPACT_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])")
_CLOCK = re.compile(
    r"(?:T|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.? ?m\.?)? ?(?:Z|UTC|GMT)?"
    r"(?:([+-])(\d\d):?(\d\d)?)?$",
    re.IGNORECASE,
)
_NAMED = (f"{order} {year}" for order in ("%d %b", "%d %B", "%b %d", "%B %d") for year in ("%Y", "%y"))
_PLAIN_DATES = ("%Y %m %d", *(weekday + date for date in _NAMED for weekday in ("", "%a ", "%A ")))
_ORDERS = (("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y"))


def read_times(places: Mapping[str, str]) -> dict[str, float]:
    """Unix seconds by text, given where each text stands. A time without a zone is taken as UTC.

    Whether 01/02/2024 starts with its day is told by the column's other dates. Only the order of the times is
    used, so an ambiguous column is refused only if its two readings differ in that.
    """
    times = {text: _seconds(" ".join(text.lstrip("'").split()), where) for text, where in places.items()}
    if bad := next((text for text, both in times.items() if both == (None, None)), None):
        raise AlbumError(f"{places[bad]}: {bad!r} is not a time; write it like 2024-02-01 18:30, or as Unix seconds")
    readings = [{text: time for text, both in times.items() if (time := both[i]) is not None} for i in (0, 1)]
    whole = [reading for reading in readings if len(reading) == len(times)]
    if whole and sorted(times, key=whole[0].__getitem__) == sorted(times, key=whole[-1].__getitem__):
        return whole[0]
    text = next(text for text, (one, other) in times.items() if one != other)
    raise AlbumError(f"{places[text]}: cannot tell the day from the month in {text!r}; write dates like 2024-02-01")


def _seconds(text: str, where: str) -> tuple[float | None, float | None]:
    """The time if days come before months, and if they come after."""
    seconds = _number(text, where)
    if seconds is not None:
        return seconds, seconds
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        day_first, month_first = (_written(text, (*order, *_PLAIN_DATES)) for order in _ORDERS)
        return day_first, month_first
    seconds = time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    return seconds, seconds


def _number(text: str, where: str) -> float | None:
    if _GROUPED.fullmatch(text):
        text = text.replace(text.lstrip("0123456789")[0], "")
    if not (match := _NUMBER.fullmatch(text)) or _COMPACT_DATE.fullmatch(text):
        return None
    if match[2] and len(match[1]) < 8:
        raise AlbumError(f"{where}: a spreadsheet has rounded the time to {text}; format the column as a plain number")
    number = float(text.replace(",", "."))
    if int(number) in SPREADSHEET_DAYS:
        return (SPREADSHEET_EPOCH + timedelta(days=number)).timestamp()
    while number > LAST_SECOND:
        number /= 1000
    return number


def _written(text: str, layouts: tuple[str, ...]) -> float | None:
    seconds = 0.0
    if clock := _CLOCK.search(text):
        hour, minute, second, half, sign, zone_hours, zone_minutes = clock.groups("")
        hours = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
        zone = (int(zone_hours or 0) * 60 + int(zone_minutes or 0)) * (-1 if sign == "-" else 1)
        seconds = (hours * 60 + int(minute) - zone) * 60 + float(second.replace(",", ".") or 0)
        text = text[: clock.start()]
    date = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?i)(?<=\d)(st|nd|rd|th)\b|(?<=sep)t\b", "", text)))
    for layout in layouts:
        try:
            return datetime.strptime(date, layout).replace(tzinfo=UTC).timestamp() + seconds
        except ValueError:
            continue
    return None
