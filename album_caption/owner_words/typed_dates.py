"""Finding dates as people type them into the names of folders."""

import re
from dataclasses import dataclass
from datetime import datetime

from album_caption.owner_words.word_lists import month_called
from album_caption.photo import Precision

_START, _END = r"(?<![^\W_])", r"(?![^\W_])"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH = r"(?P<month>0[1-9]|1[0-2])"
_NAME = r"(?P<name>[^\W\d_]{3,})"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|er)?"
_GAP = r"(?:[-_., ]+(?:(?:of|de) )?)"
_FORMS = tuple(
    re.compile(_START + form + _END, re.IGNORECASE)
    for form in (
        rf"{_YEAR}(?P<gap>[-_. /]?){_MONTH}(?P=gap)(?P<day>[0-3]\d)",
        rf"{_YEAR}(?P<gap>[-_.])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)",
        rf"{_YEAR}年(?P<month>\d\d?)月(?:(?P<day>\d\d?)日)?",
        rf"(?P<first>\d\d?)(?P<gap>[-_.])(?P<second>\d\d?)(?P=gap){_YEAR}",
        rf"{_DAY}{_GAP}{_NAME}{_GAP}{_YEAR}",
        rf"{_NAME}[-_ ]{_DAY}{_GAP}{_YEAR}",
        rf"{_NAME}{_GAP}?{_YEAR}",
        rf"{_YEAR}[-_. /]{_NAME}",
        rf"{_YEAR}[-_. /]?{_MONTH}",
        rf"{_MONTH}[-_.]{_YEAR}",
        # The next two tell no date: a range of years, and three short numbers in an unknown order.
        r"(?:19|20)\d\d ?[-_\u2013] ?(?:19|20)?\d\d",
        r"\d\d?[-_.]\d\d?[-_.]\d\d",
        # In "Class of 2005" the year is a part of the name.
        rf"(?<!\bof ){_YEAR}",
    )
)
_JOINED_YEAR = re.compile(r"(?<=[^\W\d_]{3})(?=(?:19|20)\d\d(?![^\W_]))")


@dataclass(frozen=True, slots=True)
class TypedDate:
    start: datetime
    precision: Precision


def split_dates(text: str) -> tuple[str, TypedDate | None]:
    """The text without its dates, and the date that they give, as exactly as it is certain."""
    text = _JOINED_YEAR.sub(" ", text)
    found: list[TypedDate | None] = []

    def take(match: re.Match[str]) -> str:
        parts = match.groupdict()
        if "name" in parts and not month_called(parts["name"]):
            return match[0]
        found.append(_date(parts) if "year" in parts else None)
        return " "

    for form in _FORMS:
        text = form.sub(take, text)
    years = {date and date.start.year for date in found}
    return text, found[0] if len(years) == 1 else None


def _date(parts: dict[str, str]) -> TypedDate | None:
    month = month_called(parts["name"]) if "name" in parts else parts.get("month")
    day = parts.get("day")
    if "first" in parts:
        day, month = _day_and_month(int(parts["first"]), int(parts["second"]), parts["gap"])
    precision = Precision.DAY if day else Precision.MONTH if month else Precision.YEAR
    try:
        start = datetime(int(parts["year"]), int(month or 1), int(day or 1))
    except ValueError:
        return None
    return TypedDate(start, precision) if start <= datetime.now() else None


def _day_and_month(first: int, second: int, gap: str) -> tuple[str | None, str | None]:
    """Neither is known of "05-06-2019". Those who write dots put the day first."""
    if second > 12:
        return str(second), str(first)
    if first > 12 or first == second or gap == ".":
        return str(first), str(second)
    return None, None
