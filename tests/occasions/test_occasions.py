"""What an album is about, from the calendar, the pixels and `--class`."""

from datetime import date, datetime, timedelta

import pytest

from album_caption import describe
from album_caption.occasions.holidays import holidays_on
from tests.fake_albums import occasion, prose, shoot
from tests.making import BERLIN, START

BOSTON = (42.36, -71.06)
THANKSGIVING = datetime(2019, 11, 28, 15)
MEAL = ["shared meal"] * 6


def test_a_meal_on_a_holiday_is_that_holiday_in_its_own_country_only(albums):
    assert occasion(describe(shoot(albums / "1", *MEAL, start=THANKSGIVING, position=BOSTON))) == "Thanksgiving"
    assert occasion(describe(shoot(albums / "2", *MEAL, start=THANKSGIVING, position=BERLIN))) != "Thanksgiving"
    week_before = THANKSGIVING - timedelta(days=7)
    assert occasion(describe(shoot(albums / "3", *MEAL, start=week_before, position=BOSTON))) != "Thanksgiving"


@pytest.mark.parametrize("shown", ["waterfall", "wedding"])
def test_a_holiday_needs_photos_that_agree(albums, shown):
    album = describe(shoot(albums, *[shown] * 6, start=datetime(2019, 12, 25, 12), position=BERLIN))
    assert "Christmas" not in prose(album)


def test_costumes_in_march_are_no_halloween(albums):
    album = describe(shoot(albums, *["Halloween costumes", "Halloween"] * 3, start=datetime(2019, 3, 9, 18)))
    assert "Halloween" not in album.title


def test_a_month_alone_gives_no_holiday(albums):
    album = describe(shoot(albums / "January 2019", *["party"] * 6, start=None))
    assert (occasion(album), "New Year" in prose(album)) == ("party", False)


def test_the_calendar_knows_moving_feasts_and_does_without_a_country():
    assert any("Easter" in name for name in holidays_on([date(2019, 4, 21)], "SE"))
    assert any("Diwali" in name for name in holidays_on([date(2019, 10, 27)], "IN"))
    assert holidays_on([date(2019, 12, 25)], None) == holidays_on([date(2019, 12, 25)], "XX") == ["Christmas Day"]
    assert holidays_on([date(1850, 6, 3), date(2019, 6, 3)], "DE") == []


@pytest.mark.parametrize("tag", ["funeral", "cat", "baking"])
def test_the_pixels_name_what_has_no_class(albums, tag):
    album = describe(shoot(albums, *[tag] * 8))
    assert (occasion(album), album.occasion.basis.source, tag in album.title.lower()) == (tag, "pixels", True)


def test_a_mixed_dump_has_no_occasion(albums):
    assert occasion(describe(shoot(albums, "cat", "pizza", "tram", "laptop", "tulip", "guitar", "lighthouse"))) is None


def two_events(folder):
    shoot(folder, *["waterfall"] * 5)
    return shoot(folder, *["concert"] * 5, start=START + timedelta(days=1))


@pytest.mark.parametrize(
    ("word", "name", "title"),
    [
        ("Birthday", "birthday", "Birthday"),
        ("road-trip", "road_trip", "Road trip"),
        ("funeral", "funeral", "Funeral"),
        ("Hochzeit", "Hochzeit", "Wedding"),
        ("goat_yoga", "goat yoga", "Goat yoga"),
    ],
)
def test_class_takes_any_word_and_holds_for_every_event(albums, word, name, title):
    album = describe(two_events(albums / "Christmas"), class_name=word)
    assert [part.vote.name for part in (album, *album.events)] == [name] * 3
    assert {(part.occasion.title, part.occasion.basis.source) for part in (album, *album.events)} == {(title, "owner")}
    assert (album.title.startswith(title), album.tags[0]) == (True, title.lower())


def test_class_unknown_names_no_occasion(albums):
    album = describe(two_events(albums), class_name="unknown")
    assert (album.vote.name, album.occasion, "unknown" in prose(album).lower()) == ("unknown", None, False)


def test_events_of_different_kinds_keep_their_own_occasions(albums):
    first, second = describe(two_events(albums)).events
    assert (occasion(first) != "concert", occasion(second)) == (True, "concert")
