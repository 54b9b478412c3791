import random
import unicodedata

import pytest

from album_caption.facts import PlaceKind
from album_caption.places.lookup import find_places, names_of, population_of
from album_caption.places.naming import name_places
from album_caption.places.table import table

NICE, BERLIN, HALLSTATT, LISBON = (43.7, 7.27), (52.55, 13.36), (47.562, 13.649), (38.72, -9.14)


def found(text, near=()):
    return [(place.name, place.country) for place, _, _ in find_places(text, near)]


@pytest.mark.parametrize(
    ("text", "name", "country", "typed"),
    [
        ("Austria Funeral", "Austria", "AT", "Austria"),
        ("sao paulo trip", "São Paulo", "BR", "sao paulo"),
        ("Lisboa 2019", "Lisbon", "PT", "Lisboa"),
        ("2019_new_york", "New York", "US", "new_york"),
        ("OurNewYork2019", "New York", "US", "NewYork"),
        ("newyork", "New York", "US", "newyork"),
        ("tromso", "Tromsø", "NO", "tromso"),
        ("Urlaub Österreich", "Austria", "AT", "Österreich"),
        ("東京旅行", "Tokyo", "JP", "東京"),
        ("Москва 2012", "Moscow", "RU", "Москва"),
        ("lake district walk", "Lake District", "GB", "lake district"),
        ("Yellowstone", "Yellowstone National Park", "US", "Yellowstone"),
        ("Mexico City", "Mexico City", "MX", "Mexico City"),
    ],
)
def test_names_are_found_and_restored(text, name, country, typed):
    [(place, start, end)] = find_places(text)
    assert (place.name, place.country, text[start:end]) == (name, country, typed)


def test_accents_may_be_separate_characters():
    assert found(unicodedata.normalize("NFD", "São Paulo")) == [("São Paulo", "BR")]


@pytest.mark.parametrize(
    "text",
    [
        *["Nice day", "Bath time", "Reading", "Turkey dinner", "Victoria birthday", "Split", "nice holiday"],
        *["Ben in the garden", "Sofia's party", "Charlotte weekend", "Chad and Jordan", "Baby in Bath", "Natale 2019"],
        *["Boston terrier", "trip to split wood", "Hallstatt's", "Obertraun", "", "2019", "'"],
    ],
)
def test_words_names_and_villages_are_no_places_on_their_own(text):
    assert found(text) == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Trip to Nice", ["Nice"]),
        ("Nice, France", ["Nice", "France"]),
        ("Split and Dubrovnik", ["Split", "Dubrovnik"]),
        ("Turkey holiday", ["Turkey"]),
        ("Easter in Florence", ["Florence"]),
        ("Nice day in Cannes", ["Cannes"]),
    ],
)
def test_a_context_can_leave_no_doubt(text, names):
    assert [name for name, _ in found(text)] == names


def test_positions_bear_out_a_word_or_a_village():
    assert found("Nice day", [NICE]) == [("Nice", "FR")]
    assert found("Nice day", [BERLIN]) == []
    assert found("obertraun", [HALLSTATT]) == [("Obertraun", "AT")]
    assert found("obertraun", [BERLIN]) == []


def test_a_district_that_is_a_word_is_no_place():
    assert found("Wedding", [BERLIN]) == []


def test_positions_or_an_address_choose_among_namesakes():
    assert found("Paris") == [("Paris", "FR")]
    assert found("Paris", [(33.66, -95.55)]) == [("Paris", "US")]
    assert found("Valencia, Spain")[0] == ("Valencia", "ES")


@pytest.mark.parametrize("text", ["Valencia", "Cambridge", "Georgia trip", "Paris, Texas"])
def test_a_shared_name_has_no_country(text):
    place, _, _ = find_places(text)[0]
    assert (place.country, place.position) == (None, None)


def test_a_position_has_the_names_of_its_city_and_districts_in_any_language():
    assert {"Lisbon", "Lisboa", "Lissabon", "里斯本"} <= names_of(LISBON)
    assert {"Berlin", "Wedding"} <= names_of(BERLIN)
    assert not {"Portugal", "Porto", "LIS"} & names_of(LISBON)


def test_a_place_has_its_other_names():
    assert "Lisboa" in names_of(name_places([LISBON])[0])
    assert names_of(find_places("Mallorca")[0][0]) == {"Mallorca", "Majorca"}


def test_whatever_town_names_a_position_is_among_its_names():
    chance = random.Random(0)
    for row in chance.sample(range(len(table().positions)), 300):
        latitude, longitude = table().position_of(row)
        position = (latitude + chance.uniform(-0.1, 0.1), longitude + chance.uniform(-0.1, 0.1))
        for place in name_places([position]):
            if place.kind in (PlaceKind.TOWN, PlaceKind.PARK):
                assert place.name in names_of(position)


def test_the_population_of_a_name():
    assert 300_000 < population_of("nice") < 400_000
    assert population_of("newyork") > 5_000_000
    assert population_of("sunset") == 0
