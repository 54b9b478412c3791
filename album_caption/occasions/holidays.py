"""The festivals that the calendar puts on an album's days."""

from collections.abc import Iterable
from datetime import date

WORLDWIDE = {(12, 24): "Christmas Eve", (12, 25): "Christmas Day", (12, 31): "New Year's Eve"}
"""By month and day, for photos whose country is not known."""


def holidays_on(days: Iterable[date], country: str | None) -> list[str]:
    """The English names of that country's holidays on these days, in their order."""
    calendar = _calendar(country) if country else {}
    names: list[str] = []
    for day in sorted(set(days)):
        names += filter(None, [calendar.get(day), WORLDWIDE.get((day.month, day.day))])
    return names


def _calendar(country: str) -> dict[date, str]:
    import holidays

    try:
        categories = holidays.country_holidays(country).supported_categories
    except NotImplementedError:
        return {}
    return holidays.country_holidays(country, categories=categories, language="en_US")
