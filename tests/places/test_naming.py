import random

import pytest

from album_caption.facts import Place, PlaceKind
from album_caption.places.flights import taken_in_flight
from album_caption.places.naming import country_of, name_places, stops_of

PARIS, LONDON, BERLIN, VIENNA = (48.858, 2.294), (51.501, -0.125), (52.516, 13.378), (48.208, 16.373)
ROME, FLORENCE, VENICE, NAPLES = (41.89, 12.492), (43.773, 11.256), (45.434, 12.339), (40.85, 14.26)
TUSCAN_TOWNS = [(43.468, 11.043), (43.402, 10.861), (43.077, 11.679), (43.275, 11.985), (43.843, 10.503)]
SEA = (45.0, -35.0)


def names(positions):
    return [place.name for place in name_places(positions)]


@pytest.mark.parametrize(
    ("position", "place"),
    [
        ((42.975, -82.424), Place("Port Huron", PlaceKind.TOWN, "US")),
        ((36.1408, -5.3536), Place("Gibraltar", PlaceKind.COUNTRY, "GI")),
        ((55.13, 14.92), Place("Bornholm", PlaceKind.ISLAND, "DK", takes_on=True)),
        ((51.8113, 5.7979), Place("Nijmegen", PlaceKind.TOWN, "NL")),
        ((68.0353, 13.3496), Place("Lofoten", PlaceKind.ISLAND, "NO")),
        ((46.4394, 11.9936), Place("Dolomites", PlaceKind.REGION, "IT", has_article=True)),
        ((47.562, 13.649), Place("Hallstatt", PlaceKind.TOWN, "AT")),
        ((44.46, -110.83), Place("Yellowstone National Park", PlaceKind.PARK, "US")),
        ((36.1, -112.1), Place("Grand Canyon", PlaceKind.PARK, "US", has_article=True, takes_at=True)),
        ((40.65, -73.95), Place("New York", PlaceKind.TOWN, "US")),
        ((48.805, 2.12), Place("Versailles", PlaceKind.TOWN, "FR")),
        ((28.418, -81.581), Place("Orlando", PlaceKind.TOWN, "US", is_near=True)),
        ((75.0, -42.0), Place("Greenland", PlaceKind.COUNTRY, "GL")),
    ],
)
def test_a_position_is_named_as_a_traveller_would(position, place):
    assert name_places([position] * 3) == (place,)


def test_a_place_is_never_in_another_country_than_its_position():
    chance = random.Random(0)
    for latitude, longitude in [(47.56, 7.59), (42.3, -83.05), (50.76, 6.02), (22.5, 114.1), (-25.6, -54.57)]:
        for _ in range(60):
            position = (latitude + chance.uniform(-0.2, 0.2), longitude + chance.uniform(-0.2, 0.2))
            assert [place.country for place in name_places([position])] == [country_of(position)]


@pytest.mark.parametrize("positions", [[], [SEA], [(0, 0)], [SEA] * 9 + [LONDON]])
def test_the_open_sea_has_no_name(positions):
    assert name_places(positions) == ()


@pytest.mark.parametrize("count", [2, 5, 30, 3000])
@pytest.mark.parametrize("stray", [LONDON, FLORENCE, SEA])
def test_a_stale_fix_changes_nothing(count, stray):
    assert names([stray] + [ROME] * count) == ["Rome"]


def test_a_tour_is_named_by_its_stops_in_order():
    route = [VENICE] * 4 + [FLORENCE] * 9 + [ROME] * 6
    assert names(route) == ["Venice", "Florence", "Rome"]
    assert names(route[::-1]) == ["Rome", "Florence", "Venice"]


def test_a_tour_of_small_towns_is_named_by_its_region():
    assert names([town for town in TUSCAN_TOWNS for _ in range(4)]) == ["Tuscany"]
    assert names([TUSCAN_TOWNS[0]] * 4 + [TUSCAN_TOWNS[2]] * 4) == ["Tuscany"]


def test_towns_of_one_island_are_named_by_the_island():
    assert names([(39.57, 2.65)] * 5 + [(39.85, 3.12)] * 5) == ["Mallorca"]


def test_a_long_tour_is_named_by_its_countries():
    italy = [VENICE, FLORENCE, ROME, NAPLES] * 3
    assert names(italy) == ["Italy"]
    assert names([VIENNA] * 4 + italy) == ["Austria", "Italy"]


def test_a_tour_of_many_countries_has_no_name():
    assert names([LONDON, PARIS, BERLIN, VIENNA, ROME] * 3) == []


def test_an_area_in_two_countries_has_the_country_of_the_photos():
    polish, slovak = (49.25, 19.93), (49.16, 20.08)
    assert name_places([polish])[0].country == "PL"
    assert [(place.name, place.country) for place in name_places([polish, slovak] * 3)] == [("Tatra Mountains", None)]


def test_stops_have_their_photos_and_leave_out_strays():
    route = [ROME, VENICE, VENICE, VENICE, SEA, FLORENCE, FLORENCE, LONDON, ROME, ROME, ROME]
    stops = [(stop.place.name, stop.indices) for stop in stops_of(route)]
    assert stops == [("Venice", (1, 2, 3)), ("Florence", (5, 6)), ("Rome", (0, 8, 9, 10))]
    assert stops_of([]) == stops_of([SEA]) == ()


OVER_BELGIUM = [(51.02, 4.48), (50.93, 5.33), (50.85, 5.69)]


@pytest.mark.parametrize("altitudes", [[11_000] * 3, None])
def test_a_flight_shows_in_its_altitude_or_its_speed(altitudes):
    assert taken_in_flight(OVER_BELGIUM, altitudes, [0, 240, 360]) == [True] * 3


def test_altitude_alone_shows_a_flight():
    assert taken_in_flight([PARIS, PARIS, None], [11_000, 40, None], [None] * 3) == [True, False, False]


def test_the_airports_at_both_ends_are_on_the_ground():
    assert taken_in_flight([LONDON, ROME], None, [0, 2.5 * 3600]) == [False, False]


def test_a_fast_train_is_on_the_ground():
    positions = [(48 - step * 0.45, 3.5) for step in range(4)]
    assert not any(taken_in_flight(positions, None, [step * 600 for step in range(4)]))


def test_a_climber_is_on_the_ground():
    assert not any(taken_in_flight([(27.985, 86.925), (27.988, 86.925)], [8_700, 8_849], [0, 1500]))


def test_a_stale_fix_does_not_lift_the_next_photos_off_the_ground():
    assert taken_in_flight([FLORENCE, ROME, ROME], None, [0, 1200, 1500])[1:] == [False, False]


def test_an_impossible_altitude_is_ignored():
    assert taken_in_flight([PARIS], [4_294_967_295], [0]) == [False]
