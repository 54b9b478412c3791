"""Which place an album and its events get: the owner's word, typed places and positions."""

from datetime import timedelta

import pytest

from album_caption import describe, find_events
from tests.fake_albums import add_sidecars, names, shoot
from tests.making import BERLIN, LISBON, PARIS, PORTO, START

BORNHOLM, CAPRILE = (55.13, 14.92), (46.4394, 11.9936)
VIEWS = ["harbour", "church", "market"]


@pytest.mark.parametrize(
    ("position", "name", "country"),
    [
        pytest.param((42.975, -82.424), "Port Huron", "US", id="a town on a border"),
        pytest.param((36.1408, -5.3536), "Gibraltar", "GI", id="a small territory"),
        pytest.param(BORNHOLM, "Bornholm", "DK", id="an island nearer another country"),
        pytest.param((51.8113, 5.7979), "Nijmegen", "NL", id="a city and not its district"),
        pytest.param((68.0353, 13.3496), "Lofoten", "NO", id="a village in a known area"),
    ],
)
def test_a_position_is_named_as_a_traveller_would(albums, position, name, country):
    album = describe(shoot(albums / "DCIM", *VIEWS, position=position))
    for part in (album, *album.events, *find_events(album.folder).events):
        assert (names(part.places), [each.country for each in part.countries]) == ([name], [country])
    assert name in album.title
    assert name in album.tags


def test_photos_from_a_plane_are_in_no_place(albums):
    for step in range(4):
        over_belgium = (51.02 - 0.09 * step, 4.48 + 0.4 * step)
        shoot(albums, "low cloud", start=START + timedelta(minutes=2 * step), position=over_belgium, prefix=f"{step}")
    assert describe(albums).places == ()
    shoot(albums, *VIEWS, start=START + timedelta(hours=4), position=BERLIN)
    assert names(describe(albums).places) == ["Berlin"]


@pytest.mark.parametrize("position", [CAPRILE, None])
def test_a_typed_place_wins(albums, position):
    typed = 'photoshop:City="Caprile" photoshop:State="Veneto" photoshop:Country="Italy"'
    album = describe(add_sidecars(shoot(albums / "DCIM", *VIEWS, position=position), attributes=typed))
    assert (names(album.places), names(album.countries)) == (["Caprile"], ["Italy"])
    assert (album.places[0].basis.source, len(album.places[0].basis.photos)) == ("owner", 3)


def test_a_typed_country_says_less_than_the_positions(albums):
    folder = add_sidecars(shoot(albums / "DCIM", *VIEWS, position=LISBON), attributes='photoshop:Country="Portugal"')
    assert names(describe(folder).places) == ["Lisbon"]


@pytest.mark.parametrize(
    ("folder", "position", "name"),
    [
        ("Lisbon", None, "Lisbon"),
        ("Portugal", LISBON, "Lisbon"),
        ("Lisbon", (38.80, -9.38), "Lisbon"),
        ("Tuscany", (43.77, 11.25), "Tuscany"),
        ("California", (32.72, -117.16), "California"),
        # The positions contradict the name.
        ("Berlin", LISBON, "Lisbon"),
        ("Lisbon", PORTO, "Porto"),
        ("Lake District", (51.51, -0.12), "London"),
        ("Aarhus", BORNHOLM, "Bornholm"),
        ("Amsterdam", (51.22, 4.40), "Antwerp"),
    ],
)
def test_the_owners_place_holds_unless_the_positions_know_better(albums, folder, position, name):
    assert names(describe(shoot(albums / folder / "DCIM", *VIEWS, position=position)).places) == [name]


def test_an_event_without_positions_is_where_its_album_is_but_not_months_later(albums):
    for folder, days, expected in ((albums / "1", 1, ["Paris"]), (albums / "2", 90, [])):
        shoot(folder, *VIEWS, position=PARIS)
        shoot(folder, *VIEWS, start=START + timedelta(days=days))
        assert names(describe(folder).events[-1].places) == expected


def test_a_tour_names_its_country_and_tells_its_stops_in_order(albums):
    stops = {"Porto": PORTO, "Coimbra": (40.21, -8.43), "Lisbon": LISBON, "Faro": (37.02, -7.93)}
    for day, position in enumerate(stops.values()):
        shoot(albums, *VIEWS, start=START + timedelta(days=day), position=position)
    album = describe(albums)
    assert ("Portugal" in album.title, [event.places[0].name for event in album.events]) == (True, list(stops))
    assert 0 <= album.description.find("Porto") < album.description.find("Faro")
    assert all(name in event.title for name, event in zip(stops, album.events, strict=True))


VENICE = ["Rialto Bridge", "Doge's Palace"] * 3


def test_landmarks_place_an_album_without_gps_and_are_told_and_tagged(albums):
    album = describe(shoot(albums, *VENICE))
    assert (names(album.places), names(album.countries), album.places[0].basis.source) == (
        ["Venice"],
        ["Italy"],
        "pixels",
    )
    assert set(names(album.landmarks)) == set(VENICE) <= set(album.tags)
    assert all(name in f"{album.title} {album.description}" for name in ("Venice", *VENICE))
    assert all(key.landmark.name in key.caption for key in album.key_photos)


def test_a_landmark_far_from_the_positions_is_not_named(albums):
    album = describe(shoot(albums, *VENICE, position=(36.11, -115.17)))
    assert (album.landmarks, names(album.places)) == ((), ["Las Vegas"])


def test_the_owners_place_outranks_the_landmarks(albums):
    album = describe(shoot(albums / "Las Vegas", *VENICE))
    assert (names(album.places), album.landmarks) == (["Las Vegas"], ())
    assert "Rialto" not in str(album.text)


def test_the_context_does_not_move_an_album_whose_positions_bear_out_its_name(albums):
    folder = shoot(albums / "Lisbon", *VIEWS, position=(38.80, -9.38))
    assert names(describe(folder, context="With friends from Berlin").places) == ["Lisbon"]
