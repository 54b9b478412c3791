"""The shape of an album in time."""

from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from album_caption.album import Event
from album_caption.facts import Light
from album_caption.language.english import dates
from album_caption.photo import Precision
from album_caption.story.calendar import span_of
from tests.making import photo

SATURDAY = datetime(2019, 6, 15)


def span(*hours, latitude=None, light=Light.UNKNOWN, undated=0):
    photos = [photo(f"{hour}", SATURDAY + timedelta(hours=hour)) for hour in hours] + [photo("undated")] * undated
    return span_of([Event("", 1, tuple(photos), light=light)], latitude)


@pytest.mark.parametrize(
    ("hours", "days", "part"),
    [
        ((8, 11), 1, "morning"),
        ((13, 16), 1, "afternoon"),
        ((9, 20), 1, "day"),
        ((20, 26), 1, "evening"),
        ((18, 20, 42, 44), 2, "evening"),
    ],
)
def test_the_days_and_the_part_of_each(hours, days, part):
    assert (span(*hours).days, span(*hours).part) == (days, part)


def test_the_light_overrules_a_clock_from_another_zone():
    assert span(20, 22, light=Light.DAYLIGHT).part == span(8, 10, light=Light.DARK).part == "day"


def test_a_weekend_has_a_saturday_and_a_sunday_and_at_most_a_friday():
    assert (span(12, 36).is_weekend, span(-12, 12, 36).is_weekend) == (True, True)
    assert (span(-12, 12).is_weekend, span(12, 36, 60).is_weekend) == (False, False)


@pytest.mark.parametrize(("latitude", "season"), [(52, "summer"), (-34, "winter"), (1, None), (None, None)])
def test_the_season_needs_the_hemisphere(latitude, season):
    assert span(9, 10, latitude=latitude).season == season


def test_no_length_is_claimed_for_one_photo_scattered_photos_or_mostly_undated_ones():
    assert [each.days for each in (span(9), span(9, 24 * 20), span(9, 10, undated=3))] == [None] * 3
    assert span(undated=2) is None


@pytest.mark.parametrize(
    ("precision", "text"), [(Precision.DAY, "1 July 1978"), (Precision.MONTH, "July 1978"), (Precision.YEAR, "1978")]
)
def test_a_date_is_worded_no_more_exactly_than_it_is_known(precision, text):
    time = datetime(1978, 7, 1)
    assert dates.bare_span(time, time, precision) == text
    if precision is not Precision.DAY:
        scan = photo("scan", time)
        scan = replace(scan, metadata=replace(scan.metadata, stamp=replace(scan.metadata.stamp, precision=precision)))
        assert span_of([Event("", 1, (scan, scan))], 52).days is None


@pytest.mark.parametrize(
    ("start", "end", "text"),
    [
        ("2019-06-15 20:00", "2019-06-16 01:00", "15 June 2019"),
        ("2019-06-15", "2019-06-16 12:00", "15 and 16 June 2019"),
        ("2019-06-28", "2019-07-02", "28 June to 2 July 2019"),
        ("2019-12-30", "2020-01-02", "30 December 2019 to 2 January 2020"),
        ("2018-03-01", "2021-01-02", "2018 to 2021"),
    ],
)
def test_a_span_of_days(start, end, text):
    assert dates.bare_span(datetime.fromisoformat(start), datetime.fromisoformat(end)) == text
