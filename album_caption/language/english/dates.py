"""Dates and lengths of time in English words, whatever the machine's locale."""

from datetime import date, datetime

from album_caption.language.english.grammar import pick, with_article
from album_caption.narrative import PartOfDay, Span
from album_caption.photo import Precision

MONTHS = tuple("January February March April May June July August September October November December".split())
WEEKDAYS = tuple("Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split())
_COUNTS = tuple("no one two three four five six seven eight nine ten eleven twelve".split())


def day(time: date, *, year: bool = True) -> str:
    return f"{time.day} {month(time, year=year)}"


def month(time: date, *, year: bool = True) -> str:
    return MONTHS[time.month - 1] + (f" {time.year}" if year else "")


def title_span(span: Span) -> str:
    """ "June 2019", "June to August 2019" or "2018 to 2021"."""
    start, end = span.start, span.end
    if span.precision is Precision.YEAR or (start.year != end.year and (end - start).days >= 90):
        return str(start.year) if start.year == end.year else f"{start.year} to {end.year}"
    if (start.year, start.month) == (end.year, end.month) or span.days == 1:
        return month(start)
    return f"{month(start, year=start.year != end.year)} to {month(end)}"


def bare_span(start: datetime, end: datetime, precision: Precision = Precision.TIME) -> str:
    """ "15 June 2019" or "15 to 20 June 2019". A night that runs past midnight belongs to its evening."""
    if precision in (Precision.MONTH, Precision.YEAR) or (end - start).days > 60:
        return title_span(Span(start, end, precision))
    is_one_night = (end - start).total_seconds() < 12 * 3600 and end.hour < 5
    if start.date() >= end.date() or is_one_night:
        return day(start)
    if (start.year, start.month) != (end.year, end.month):
        return f"{day(start, year=start.year != end.year)} to {day(end)}"
    return f"{start.day} {'and' if end.day - start.day == 1 else 'to'} {day(end)}"


def sentence_span(span: Span) -> str:
    """ "on 15 June 2019", "in 1978" or "from 15 to 20 June 2019"."""
    bare = bare_span(span.start, span.end, span.precision)
    if " to " in bare:
        return f"from {bare}"
    return f"{'in' if span.precision in (Precision.MONTH, Precision.YEAR) else 'on'} {bare}"


def length(span: Span | None, seed: int) -> str:
    """How long something lasted: "a summer afternoon", "two evenings", "a week". Empty if that is not known."""
    if not span or not span.days:
        return ""
    if span.is_weekend:
        return with_article(f"{span.season or ''} weekend".strip())
    if span.days == 1:
        weekday = (span.first_day or span.start).weekday()
        kinds = [span.season or ""]
        if weekday >= 4 and span.part is not PartOfDay.DAY:
            kinds.append(WEEKDAYS[weekday])
        return with_article(f"{pick(seed, kinds)} {span.part}".strip())
    weeks, rest = divmod(span.days, 7)
    if weeks and rest == 0:
        return "a week" if weeks == 1 else f"{_COUNTS[weeks]} weeks"
    if span.days < len(_COUNTS):
        return f"{_COUNTS[span.days]} {span.part if span.days <= 3 else 'day'}s"
    return "a few weeks" if span.days > 17 else "a couple of weeks"
