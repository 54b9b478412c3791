"""What is at one position: its country, its town, its areas, and which of them a traveller would name."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from album_caption.facts import Place, PlaceKind
from album_caption.places.areas import Area, areas_at
from album_caption.places.countries import country_of, country_place, km2_of
from album_caption.places.table import KNOWN_TOWN, Position, table

CLOSE_KM = 8
CLOSE_REACHES = 3
"""Up to the greater of these beyond a town's edge, "near" the town says more than a large region does."""
NEAR_KM = 30
"""Beyond a town's edge by more than this, the town is not named."""
TINY_KM2 = 100
"""An island or a country up to this size is named, and not its towns: Capri, San Marino."""
SMALL_KM2 = 1_000
"""Up to this size it is named, and not its villages: Santorini, Barbados."""
SEARCH_KM = 45
DIVISION_KM = 150
DIVISION_MARGIN = 1.5
"""A position is in a state or province if all the towns up to this many times as far as the nearest are."""
CELLS_PER_DEGREE = 200
"""Positions in one cell, about 500 m across, and in one country are one site."""


@dataclass(frozen=True, slots=True)
class Site:
    position: Position
    country: str
    place: Place
    """What a traveller would name. It is never marked as near."""
    is_outside: bool
    """That place is a town, and the site is beyond its edge."""
    town: int | None
    """The row of the town that the site is in or near."""
    areas: tuple[Area, ...]
    """The smallest first."""

    @property
    def is_destination(self) -> bool:
        """Whether its place is small enough to be a stop of a tour."""
        if self.place.kind is PlaceKind.TOWN or km2_of(self.country) <= SMALL_KM2:
            return True
        return any(area.is_local for area in self.areas)


def site_at(position: Position) -> Site | None:
    """None where the country is unknown, as on the open sea."""
    country = country_of(position)
    if country is None:
        return None
    return _site_in_cell(round(position[0] * CELLS_PER_DEGREE), round(position[1] * CELLS_PER_DEGREE), country)


def town_place(row: int) -> Place:
    towns = table()
    return Place(towns.names[row], PlaceKind.TOWN, towns.country_of(row), towns.position_of(row))


@lru_cache(maxsize=50_000)
def _site_in_cell(north: int, east: int, country: str) -> Site:
    position = north / CELLS_PER_DEGREE, east / CELLS_PER_DEGREE
    rows, km = _towns_within(position, country, SEARCH_KM)
    town = _town_at(rows, km)
    is_inside = is_close = town is not None
    if town is None:
        town, is_close = _town_near(rows, km)
    if not len(rows):
        rows, km = _towns_within(position, country, DIVISION_KM)
    areas = areas_at(position, country, _division_among(rows, km))
    local = [area for area in areas if area.is_local]
    is_in_known_town = is_inside and table().population[town] >= KNOWN_TOWN

    if whole := _small_land(areas, country, TINY_KM2 if is_in_known_town else SMALL_KM2):
        place = whole
    elif local and not is_inside:
        place = local[0].place_in(country)
    elif town is not None and (is_close or not areas):
        place = town_place(town)
    elif areas:
        place = areas[0].place_in(country)
    else:
        place = country_place(country)
    return Site(position, country, place, place.kind is PlaceKind.TOWN and not is_inside, town, areas)


def _small_land(areas: tuple[Area, ...], country: str, most_km2: float) -> Place | None:
    for area in areas:
        if area.kind is PlaceKind.ISLAND and area.km2 <= most_km2:
            return area.place_in(country)
    return country_place(country) if km2_of(country) <= most_km2 else None


def _towns_within(position: Position, country: str, limit: float) -> tuple[np.ndarray, np.ndarray]:
    towns = table()
    rows, km = towns.within(position, limit)
    is_in_country = towns.country[rows] == towns.country_numbers[country]
    return rows[is_in_country], km[is_in_country]


def _town_at(rows: np.ndarray, km: np.ndarray) -> int | None:
    """Of the towns that reach the position, the nearest for its size; or the city of which that is a part."""
    towns = table()
    distance = km / towns.reach[rows]
    if not len(rows) or distance.min() > 1:
        return None
    return int(towns.city[rows[distance.argmin()]])


def _town_near(rows: np.ndarray, km: np.ndarray) -> tuple[int | None, bool]:
    """The town by which to tell where a position out of town is, and whether it is close."""
    towns = table()
    reach = towns.reach[rows]
    is_near = km - reach <= NEAR_KM
    if not is_near.any():
        return None, False
    # Size counts twice, since a hamlet tells a reader nothing.
    best = np.where(is_near, km / reach**2, np.inf).argmin()
    is_close = km[best] - reach[best] <= max(CLOSE_KM, CLOSE_REACHES * reach[best])
    return int(towns.city[rows[best]]), bool(is_close)


def _division_among(rows: np.ndarray, km: np.ndarray) -> str | None:
    if not len(rows):
        return None
    towns = table()
    divisions = set(towns.division[rows[km <= DIVISION_MARGIN * km.min()]].tolist())
    return towns.division_codes[divisions.pop()] if len(divisions) == 1 else None
