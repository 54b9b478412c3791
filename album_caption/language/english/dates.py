"""Dates in English words, whatever the machine's locale."""

from datetime import datetime

from album_caption.language.english.lexicon import NUMBERS, words

MONTHS = words("January February March April May June July August September October November December")


def day(time: datetime, *, year: bool = True) -> str:
    return f"{time.day} {month(time, year=year)}"


def month(time: datetime, *, year: bool = True) -> str:
    return MONTHS[time.month - 1] + (f" {time.year}" if year else "")


def title_span(start: datetime, end: datetime) -> str:
    """ "June 2019", "June to August 2019" or "2018 to 2021"."""
    if (start.year, start.month) == (end.year, end.month):
        return month(start)
    if start.year == end.year or (end - start).days < 90:
        return f"{month(start, year=start.year != end.year)} to {month(end)}"
    return f"{start.year} to {end.year}"


def sentence_span(start: datetime, end: datetime) -> str:
    """ "on 15 June 2019" or "from 15 to 20 June 2019". A night that runs past midnight belongs to its evening."""
    is_one_night = (end - start).total_seconds() < 12 * 3600 and end.hour < 5
    if start.date() >= end.date() or is_one_night:
        return f"on {day(start)}"
    if (end - start).days > 60:
        return f"from {month(start, year=start.year != end.year)} to {month(end)}"
    if (start.year, start.month) != (end.year, end.month):
        return f"from {day(start, year=start.year != end.year)} to {day(end)}"
    return f"on {start.day} and {day(end)}" if end.day - start.day == 1 else f"from {start.day} to {day(end)}"


def bare_span(start: datetime, end: datetime) -> str:
    """As `sentence_span`, without the preposition."""
    return sentence_span(start, end).partition(" ")[2]


def after(before: datetime, now: datetime) -> str:
    """When `now` is, told from `before`: "later that day", "two days later", "in March 2020"."""
    days = (now.date() - before.date()).days
    if days <= 1:
        return "the next day" if days == 1 else "later that day"
    if days <= 6:
        return f"{NUMBERS[days - 1]} days later"
    if (before.year, before.month) == (now.year, now.month):
        return f"on {day(now, year=False)}"
    return f"in {month(now, year=before.year != now.year)}"
