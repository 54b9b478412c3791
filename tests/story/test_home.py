"""Names and any place that may be home are withheld, whichever photo or words they are known from."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from album_caption import Session, describe, describe_trips, people
from album_caption.album import Album, Event, Vote
from album_caption.audiences import Audiences
from album_caption.errors import UsageError
from album_caption.facts import Basis, Place, PlaceKind, Source
from album_caption.places.lookup import find_places
from album_caption.places.naming import name_places
from album_caption.story.audience import Audience
from album_caption.story.home import Homes
from tests.making import BERLIN, LISBON, PARIS, START, photo, save, xmp

pytestmark = pytest.mark.usefixtures("fake", "zone")
TYPED, SEEN = Basis(Source.OWNER), Basis(Source.PIXELS)
LANDMARK = PlaceKind.LANDMARK
HALLSTATT = (47.562, 13.649)


def audience_of(*places, home=(), position=None, kind="birthday"):
    event = Event("1", 1, (photo("a.jpg", position=position),), places=places)
    return Homes(home).withhold(Album(Path(), (event,), vote=Vote(kind)), Audience())


def public(album, within=None, library=(), by_trip=False):
    return Audiences((), (), library, by_trip, Session()).of(album, within)


def tag(path, text):
    space = 'xmlns:lr="http://ns.adobe.com/lightroom/1.0/"'
    tags = f"<lr:hierarchicalSubject><rdf:Bag><rdf:li>{text}</rdf:li></rdf:Bag></lr:hierarchicalSubject>"
    path.with_suffix(".xmp").write_text(xmp(tags, space))


@pytest.mark.parametrize(
    ("place", "home", "is_named"),
    [
        (Place("Paris", position=PARIS, basis=TYPED), [], False),
        (Place("Paris", position=PARIS, basis=TYPED), ["Lisbon"], True),
        (Place("Paris", position=PARIS, basis=TYPED), ["Versailles"], False),
        (Place("Cambridge", basis=TYPED), ["Boston"], False),
        (Place("Cambridge", basis=TYPED), ["Lisbon"], True),
        (Place("The old farm", basis=TYPED), ["Lisbon"], False),
        (Place("France", PlaceKind.COUNTRY, "FR"), ["Paris"], True),
        (Place("Eiffel Tower", LANDMARK, position=PARIS, basis=SEEN), ["Paris"], True),
        (Place("Paris", position=PARIS, basis=SEEN), [], True),
        (Place("Paris", position=PARIS, basis=SEEN), ["Lisbon"], True),
        (Place("Paris", position=PARIS, basis=SEEN), ["Paris"], False),
        (Place("The Lisbon crowd's cabin", position=PARIS, basis=TYPED), ["Lisbon"], False),
        (Place("Singapura", PlaceKind.COUNTRY, "SG", basis=TYPED), ["Singapore"], False),
        (Place("Lisboa", position=PARIS, basis=TYPED), ["Lisbon"], False),
        (Place("Singapore", PlaceKind.COUNTRY, "SG"), ["Singapore"], False),
        (Place("Singapore", PlaceKind.COUNTRY, "SG"), [], False),
        (Place("Singapore", PlaceKind.COUNTRY, "SG"), ["Paris"], True),
        (Place("Mexico", PlaceKind.COUNTRY, "MX"), ["Mexico City"], True),
        (Place("Eiffel Tower", LANDMARK, position=PARIS), ["Paris"], False),
        (Place("Tower of London", LANDMARK, position=(51.508, -0.076), basis=SEEN), ["London"], True),
        (find_places("Tuscany")[0][0], ["Carrara"], False),
        (find_places("Tuscany")[0][0], ["Lisbon"], True),
    ],
)
def test_each_place_is_judged_by_its_own_position_and_basis(place, home, is_named):
    audience = audience_of(place, home=home)
    assert (audience.may_know(place), audience.may_read(place.name)) == (is_named, is_named)


@pytest.mark.parametrize("position", [HALLSTATT, (55.13, 14.92), (37.74, -119.59), (54.45, -3.1), (52.5, 13.42)])
def test_a_village_island_or_park_at_home_is_withheld(position):
    (place,) = name_places([position])
    at_home = audience_of(place, position=position, home=[f"{position[0]},{position[1]}"])
    assert (at_home.places, at_home.may_read(f"Our days, {place.name}")) == ({place}, False)
    away = audience_of(place, position=position, home=["Lisbon"])
    assert (away.places, away.may_read(f"Our days, {place.name}")) == (set(), True)


@pytest.mark.parametrize(
    ("machine", "kind", "is_named"),
    [
        ("UTC", "city_trip", False),
        ("Europe/Berlin", "city_trip", False),
        ("America/New_York", "city_trip", True),
        ("America/New_York", "birthday", False),
    ],
)
def test_without_a_home_only_travel_in_another_zone_is_evidence(zone, machine, kind, is_named):
    zone(machine)
    assert (not audience_of(*name_places([PARIS]), position=PARIS, kind=kind).places) == is_named


def test_a_town_that_only_a_text_names_needs_evidence_too():
    texts = ["Leeds party", "Sheffield fair", "Berlin 2019", "Summer in Portugal", "Nice day"]
    assert list(filter(audience_of().may_read, texts)) == texts[3:]
    assert list(filter(audience_of(home=["Leeds"]).may_read, texts)) == texts[2:]
    assert not audience_of(home=["Leeds"]).may_read("Dewsbury fair")
    assert audience_of(home=["Paris"]).may_read("Summer in France")


def test_a_typed_place_that_is_also_a_persons_name_is_withheld(tmp_path):
    tag(save(tmp_path / "a.jpg", taken=START), "People|Sydney")
    sydney = Place("Sydney", position=(-33.87, 151.21), basis=TYPED)
    album = replace(describe(tmp_path), places=(sydney,))
    assert not Audiences(["home"], (), (), False, Session()).of(album, None).may_know(sydney)


@pytest.mark.parametrize("home", ["Nowhereville Upon Nothing", "", "95,200"])
def test_a_home_that_cannot_be_found_is_an_error(home):
    with pytest.raises(UsageError, match="home must be"):
        Homes([home])


def test_hidden_photos_tell_their_people_and_their_place(tmp_path):
    save(tmp_path / "a.jpg", taken=START)
    tag(save(tmp_path / "b.jpg", taken=START, position=HALLSTATT), "People|Family|Siobhán O'Neill")
    audience = public(describe(tmp_path, hide="b.jpg"))
    assert list(filter(audience.may_read, ["Siobhan at 5", "O'Neills", "Hallstatt", "Birthday"])) == ["Birthday"]


def test_home_is_learned_from_hidden_photos(tmp_path):
    for week in range(6):
        save(tmp_path / f"home/{week}.jpg", taken=START - timedelta(weeks=week + 1), position=LISBON)
    save(tmp_path / "a.jpg", taken=START, position=BERLIN)
    audience = public(describe(tmp_path, hide="home"))
    assert (audience.places, audience.may_read("Berlin"), audience.may_read("Lisboa")) == (set(), True, False)


def test_a_name_in_another_album_of_the_call_is_withheld(tmp_path):
    save(tmp_path / "one/a.jpg", taken=START)
    tag(save(tmp_path / "two/a.jpg", taken=START), "People|Anabel")
    album = describe(tmp_path / "one")
    assert public(album).may_read("Anabel at 5")
    assert not public(album, within=tmp_path).may_read("Anabel at 5")
    assert not public(album, library=[tmp_path / "one", tmp_path / "two"]).may_read("Anabel at 5")


def test_what_a_library_withheld_stays_withheld_when_one_album_is_published_alone(tmp_path):
    save(tmp_path / "one/a.jpg", taken=START)
    tag(save(tmp_path / "two/a.jpg", taken=START), "People|Anabel")
    for week in range(6):
        save(tmp_path / f"home/{week}.jpg", taken=START - timedelta(weeks=week + 1), position=(50.908, -0.536))
    album, texts = describe(tmp_path / "one"), ["Anabel at 5", "Amberley fair"]
    public(album, within=tmp_path)
    assert list(filter(public(album).may_read, texts)) == []
    people.forget_all()
    assert list(filter(public(album).may_read, texts)) == texts


def test_an_undated_trip_does_not_tell_the_village_that_its_folder_shows(tmp_path):
    village = (50.963, -0.508)
    save(tmp_path / "a.jpg", taken=START, position=village, shows="a beach")
    save(tmp_path / "b.jpg", shows="a cake")
    name = name_places([village])[0].name
    albums = list(describe_trips(tmp_path))
    assert [public(album, by_trip=True).may_read(name) for album in albums] == [False] * len(albums)
