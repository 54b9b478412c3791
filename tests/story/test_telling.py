"""What the title, the description and the tags say. No test here depends on an exact sentence."""

import re
from datetime import timedelta

import pytest

from album_caption import Writer, describe
from tests.fake_albums import add_sidecars, prose, shoot
from tests.making import LISBON, PORTO, START

ZOO = ["zoo, elephant", "zoo, giraffe", "zoo, lion", "penguin", "meerkat", "flamingo", "zebra", "gorilla", "otter"]
SIGHTS = ["tram", "castle", "market", "fountain", "lighthouse", "windmill"]


def tour(folder):
    for day, position in enumerate([PORTO, (40.21, -8.43), LISBON]):
        shoot(folder, *SIGHTS[2 * day : 2 * day + 2] * 3, start=START + timedelta(days=day), position=position)
    return folder


def test_the_description_tells_the_highlights_and_not_the_title_or_the_photos(albums):
    album = describe(shoot(albums, *["gondola", "canal", "pizza"] * 3, position=LISBON))
    assert all(word in album.description.lower() for word in ("gondola", "pizza"))
    assert not re.search(r"(?i)lisbon|june|2019|photo|we see|camera", album.description)
    assert len(album.description.split()) <= 50


def test_length_sets_how_much_is_told(albums):
    folder = shoot(albums, *ZOO * 2)
    short, medium, long = (len(describe(folder, length=name).description) for name in ("short", "medium", "long"))
    assert short < medium <= long


def test_a_long_description_tells_a_tour_day_by_day(albums):
    text = describe(tour(albums), length="long").description
    order = [text.find(word) for word in ("15 June", "tram", "16 June", "market", "17 June", "lighthouse")]
    assert -1 not in order
    assert order == sorted(order)
    assert "16 June" not in describe(albums).description


def test_each_event_gets_a_title_of_its_own(albums):
    for day, shown in enumerate(["skiing", "concert", "pizza"]):
        shoot(albums, *[shown] * 4, start=START + timedelta(days=day))
    titles = [event.title.lower() for event in describe(albums).events]
    assert [word in title for word, title in zip(["ski", "concert", "pizza"], titles, strict=True)] == [True] * 3


def test_a_funeral_is_told_without_the_cake(albums):
    album = describe(shoot(albums / "funeral", *["graveside service", "cemetery", "cake", "champagne"] * 3))
    assert not re.search(r"(?i)cake|champagne|highlight|\bfun\b|celebrat", prose(album))


def test_a_stray_snap_does_not_stretch_the_dates(albums):
    shoot(albums, *["wedding"] * 14)
    title = describe(shoot(albums, "cat", start=START.replace(month=9))).title
    assert ("June 2019" in title, "September" in title) == (True, False)


def test_occasions_months_apart_are_not_told_as_one(albums):
    shoot(albums, *["wedding"] * 5)
    album = describe(shoot(albums, *["skiing"] * 5, start=START.replace(month=12)))
    assert not re.search("(?i)wedding|ski", album.title)
    assert all(word in album.description.lower() for word in ("wedding", "ski"))


def test_the_text_is_never_empty_and_claims_no_place_or_time_that_is_unknown(albums):
    album = describe(shoot(albums, "dog", start=None))
    assert all((album.title, album.description, album.events[0].title))
    assert not re.search(r"\d|None|unknown", prose(album))


@pytest.mark.parametrize("folder", ["July 1978", "1978"])
def test_a_vague_date_gives_no_day_in_the_text_or_on_the_page(albums, tmp_path, folder):
    album = describe(shoot(albums / folder, *ZOO, start=None, position=LISBON), length="long")
    assert folder in album.title
    assert not re.search(r"(?i)\b(1|day|\w+day|weekend|morning|evening|january|winter)\b", prose(album))
    Writer(["html"], tmp_path / "out").write(album)
    pages = " ".join(page.read_text() for page in (tmp_path / "out").rglob("*.html"))
    assert not re.search(r"\b1 July|January", pages)


def test_albums_alike_do_not_all_read_alike(albums):
    told = {describe(shoot(albums / f"{n}", *SIGHTS[:3] * 2, position=LISBON)).description for n in range(8)}
    assert len(told) > 1


def test_tags_are_what_one_would_search_for(albums):
    folder = shoot(albums, *["wedding", "wedding cake", "wedding, laptop", "kitchen"] * 3, position=LISBON)
    tags = describe(folder, keywords=["Ana"]).tags
    assert tags[:4] == ("Ana", "wedding", "Lisbon", "Portugal")
    assert "wedding cake" in tags
    assert not {"laptop", "kitchen"} & set(tags)
    assert describe(folder, keywords=["Ana"], tags=3).tags == tags[:3]


def test_a_tag_comes_once_however_it_is_spelled(albums):
    tags = describe(shoot(albums, *["wedding"] * 4, position=LISBON), keywords=["Weddings", "lisbon"]).tags
    assert (tags[:3], {"wedding", "Lisbon"} & set(tags)) == (("Weddings", "lisbon", "Portugal"), set())


def test_the_owners_keyword_on_most_photos_is_a_tag(albums):
    keyword = "<dc:subject><rdf:Bag><rdf:li>allotment</rdf:li></rdf:Bag></dc:subject>"
    assert "allotment" in describe(add_sidecars(shoot(albums, *["tulip"] * 3), keyword)).tags


def test_an_occasion_in_the_owners_own_word_can_be_mostly_one_thing(albums):
    album = describe(shoot(albums / "DCIM", *["sword"] * 4), class_name="Fencing club jumble")
    assert "Fencing club jumble" in album.title
    assert "swords" in album.description
