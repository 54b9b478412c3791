"""A column of times as programs export it and as spreadsheets save it again."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from itertools import product

from album_caption.errors import AlbumError

SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
SPREADSHEET_DAYS = range(20_000, 80_000)
"""The day numbers of 1954 to 2119. As Unix seconds they would all fall on the first day of 1970."""
LAST_SECOND = 1e11
"""The largest number that is read as Unix seconds. A larger one counts milliseconds or less."""

_GROUPED = re.compile(r"\d{1,3}([,.' \u2019])\d{3}(?:\1\d{3})+(?:[.,]\d+)?|\d\d[,.' \u2019]\d{3}(?:[.,]\d+)?")
_NUMBER = re.compile(r"(\d{1,20}(?:[.,]\d+)?)(?:e\+?(\d\d?))?", re.IGNORECASE)
_COMPACT_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])")
_CLOCK = re.compile(
    r"(?:T|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.? ?m\.?)? ?(?:Z|UTC|GMT)?"
    r"(?:([+-])(\d\d):?(\d\d)?)?$",
    re.IGNORECASE,
)
_NAMED_MONTHS = tuple(map("".join, product(("", "%a ", "%A "), ("%d %b", "%d %B", "%b %d", "%B %d"), (" %Y", " %y"))))
_UNAMBIGUOUS = ("%Y %m %d", *_NAMED_MONTHS)
_DAY_FIRST = ("%d %m %Y", "%d %m %y", *_UNAMBIGUOUS)
_MONTH_FIRST = ("%m %d %Y", "%m %d %y", *_UNAMBIGUOUS)


def read_times(places: Mapping[str, str]) -> dict[str, float]:
    """Parse each text as Unix seconds. `places` says where each stands. A time without a zone is taken as UTC.

    Whether 01/02/2024 starts with its day is told by the column's other dates. Only the order of the times is
    used, so an ambiguous column is refused only if its two readings differ in that.
    """
    day_first: dict[str, float] = {}
    month_first: dict[str, float] = {}
    for text, where in places.items():
        tidy = " ".join(text.lstrip("'").split())
        for reading, layouts in ((day_first, _DAY_FIRST), (month_first, _MONTH_FIRST)):
            seconds = _parse(tidy, where, layouts)
            if seconds is not None:
                reading[text] = seconds
        if text not in day_first and text not in month_first:
            raise AlbumError(f"{where}: {text!r} is not a time; write it like 2024-02-01 18:30, or as Unix seconds")

    complete = [reading for reading in (day_first, month_first) if len(reading) == len(places)]
    if complete and _in_order(complete[0]) == _in_order(complete[-1]):
        return complete[0]
    text = next(text for text in places if day_first.get(text) != month_first.get(text))
    raise AlbumError(f"{places[text]}: cannot tell the day from the month in {text!r}; write dates like 2024-02-01")


def _in_order(seconds: Mapping[str, float]) -> list[str]:
    return sorted(seconds, key=seconds.__getitem__)


def _parse(text: str, where: str, layouts: tuple[str, ...]) -> float | None:
    seconds = _parse_number(text, where)
    if seconds is not None:
        return seconds
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        return _parse_written(text, layouts)
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


def _parse_number(text: str, where: str) -> float | None:
    """Parse Unix time, or a spreadsheet's number of days."""
    if _GROUPED.fullmatch(text):
        separator = text.lstrip("0123456789")[0]
        text = text.replace(separator, "")
    match = _NUMBER.fullmatch(text)
    if not match or _COMPACT_DATE.fullmatch(text):
        return None
    digits, exponent = match.groups()
    if exponent and len(digits) < 8:
        raise AlbumError(f"{where}: a spreadsheet has rounded the time to {text}; format the column as a plain number")
    number = float(text.replace(",", "."))
    if int(number) in SPREADSHEET_DAYS:
        return (SPREADSHEET_EPOCH + timedelta(days=number)).timestamp()
    while number > LAST_SECOND:
        number /= 1000
    return number


def _parse_written(text: str, layouts: tuple[str, ...]) -> float | None:
    """Parse a date in one of these layouts, with or without a time of day."""
    seconds = 0.0
    if clock := _CLOCK.search(text):
        seconds = _seconds_of_day(clock)
        text = text[: clock.start()]
    # strptime knows neither "24th" nor "Sept".
    text = re.sub(r"(?i)(?<=\d)(st|nd|rd|th)\b|(?<=sep)t\b", "", text)
    date = " ".join(re.findall(r"[^\W_]+", text))
    for layout in layouts:
        try:
            return datetime.strptime(date, layout).replace(tzinfo=UTC).timestamp() + seconds
        except ValueError:
            continue
    return None


def _seconds_of_day(clock: re.Match[str]) -> float:
    """Count the seconds from midnight, in UTC."""
    hour, minute, second, am_or_pm, sign, zone_hours, zone_minutes = clock.groups("")
    hours = int(hour)
    if am_or_pm:
        hours %= 12
    if am_or_pm.lower() == "p":
        hours += 12
    offset_minutes = int(zone_hours or 0) * 60 + int(zone_minutes or 0)
    if sign == "-":
        offset_minutes = -offset_minutes
    minutes = hours * 60 + int(minute) - offset_minutes
    return minutes * 60 + float(second.replace(",", ".") or 0)
