import numpy as np
import pytest

from album_caption.places.areas import all_areas
from album_caption.places.countries import country_of, country_place
from album_caption.places.gazetteer import towns_named
from album_caption.places.lookup import population_of
from album_caption.places.table import FILE, km_from, table, to_point, to_points

LISBON = (38.725, -9.15)
HALLSTATT = (47.562, 13.649)


def test_the_index_finds_what_a_full_search_finds():
    towns = table()
    random = np.random.default_rng(0)
    near_towns = towns.positions[random.integers(len(towns.positions), size=40)] + random.normal(0, 0.05, (40, 2))
    seams = [(-16.8, 179.99), (-16.8, -179.99), (65, 180), (90, 0), (-90, 0)]
    for position in [*map(tuple, near_towns), *seams]:
        km = km_from(to_point(position), towns.points)
        for limit in (10, 300, 3000):
            assert sorted(towns.within(position, limit)[0]) == np.flatnonzero(km <= limit).tolist()


@pytest.mark.parametrize(
    ("name", "position"),
    [
        ("Lisbon", LISBON),
        ("lisboa", LISBON),
        ("Лиссабон", LISBON),
        ("Hallstatt", HALLSTATT),
        ("New York City", (40.714, -74.006)),
        ("koln", (50.933, 6.95)),
    ],
)
def test_towns_and_villages_are_found_by_any_of_their_names(name, position):
    assert km_from(to_points(np.array(position)), towns_named(name)).min() < 2


def test_a_town_hides_the_villages_of_its_name():
    assert len(towns_named("Lisbon")) == 1


@pytest.mark.parametrize("name", ["", " ", "|", "Xyzzyville", "Lisbon|Lisboa"])
def test_other_text_names_no_town(name):
    assert len(towns_named(name)) == 0


@pytest.mark.parametrize(
    ("position", "country"),
    [
        ((42.975, -82.424), "US"),
        ((42.975, -82.404), "CA"),
        ((36.1408, -5.3536), "GI"),
        ((55.13, 14.92), "DK"),
        ((55.05, 15.2), "DK"),  # Off its coast.
        ((21.03, 105.85), "VN"),  # Hanoi keeps Bangkok's time.
        ((13.75, 100.49), "TH"),
        ((42.66, 21.16), "XK"),  # Pristina keeps Belgrade's.
        ((44.81, 20.46), "RS"),
        ((-64.8, -63.5), "AQ"),  # Argentina's time.
        ((0, 0), None),
        ((45, -35), None),
    ],
)
def test_the_country_of_a_position(position, country):
    assert country_of(position) == country


def test_countries_have_their_articles():
    assert (country_place("NL").name, country_place("NL").has_article) == ("Netherlands", True)
    assert not country_place("FR").has_article


def test_every_area_is_sound_and_in_the_built_index():
    towns = table()
    assert len({area.name for area in all_areas()}) == len(all_areas())
    for area in all_areas():
        assert area.preposition in ("in", "on", "at"), area.name
        assert set(area.countries) <= set(towns.country_codes), area.name
        assert area.km2 > 0, area.name
        assert all(population_of(name) for name in area.names), f"{area.name}: run scripts/build_places.py"


def test_the_gazetteer_stays_small():
    assert FILE.stat().st_size < 6_500_000
