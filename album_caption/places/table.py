"""The shipped table of towns, and its index by position. scripts/build_places.py builds it from GeoNames."""

import json
import math
from functools import cache
from typing import Any

import numpy as np

from album_caption.bundled import RESOURCES

Position = tuple[float, float]
"""Latitude and longitude, in degrees."""

FILE = RESOURCES / "places" / "gazetteer.npz"
EARTH_KM = 6371.0
KM_PER_DEGREE = EARTH_KM * math.pi / 180
STEPS_PER_DEGREE = 1000
BAND_DEGREES = 0.25
"""Rows are sorted by bands of latitude this wide, and by longitude within a band."""
KNOWN_TOWN = 15_000
"""From this many people, a place is a town that is known beyond its neighbours."""
SMALLEST_POPULATION = 500
"""Assumed for a village whose population is unknown."""


def read_array(name: str) -> np.ndarray:
    with np.load(FILE, allow_pickle=False) as arrays:
        return arrays[name]


def read_text(name: str) -> str:
    return read_array(name).tobytes().decode()


@cache
def read_json(name: str) -> Any:
    return json.loads(read_text(name))


class Lines:
    """A line of text for each row, decoded only when it is asked for."""

    def __init__(self, name: str) -> None:
        self._bytes = read_array(name)
        self._breaks = np.concatenate([[-1], np.flatnonzero(self._bytes == ord("\n"))])

    def __getitem__(self, row: int) -> str:
        return self._bytes[self._breaks[row] + 1 : self._breaks[row + 1]].tobytes().decode()


@cache
def lines(name: str) -> Lines:
    return Lines(name)


def to_points(positions: np.ndarray) -> np.ndarray:
    """Degrees of latitude and longitude as points in space, in kilometres, so that no seam needs care."""
    latitude, longitude = np.radians(positions).T
    across = np.cos(latitude)
    return EARTH_KM * np.stack([across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)], -1)


def to_point(position: Position) -> np.ndarray:
    """As `to_points`, and several times faster for one position."""
    latitude, longitude = math.radians(position[0]), math.radians(position[1])
    across = EARTH_KM * math.cos(latitude)
    return np.array([across * math.cos(longitude), across * math.sin(longitude), EARTH_KM * math.sin(latitude)])


def km_from(point: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Straight distances between points on the surface."""
    return np.sqrt(np.maximum(2 * EARTH_KM**2 - 2 * (points @ point), 0))


def reach_of(population: np.ndarray) -> np.ndarray:
    """How far a town reaches, in km: 1.4 for a village, 2.6 for 15,000 people, 8 for 500,000, 25 for 10 million."""
    return 1 + 0.5 * (np.maximum(population, SMALLEST_POPULATION) / 1000) ** 0.42


def sort_key(latitude: Any, longitude: Any) -> Any:
    """The order of the rows, for numbers or arrays."""
    return (latitude + 90) // BAND_DEGREES * 1000 + longitude


class Grid:
    """Finds the rows near a position. The positions must be in the order of `sort_key`."""

    def __init__(self, positions: np.ndarray) -> None:
        self.positions = positions
        self.points = to_points(positions)
        self._keys = sort_key(positions[:, 0], positions[:, 1])

    def within(self, position: Position, km: float) -> tuple[np.ndarray, np.ndarray]:
        """The rows up to this far away, and their distances."""
        edges = self._keys.searchsorted(_key_ranges(position, km)).tolist()
        rows = np.concatenate([np.arange(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)])
        distances = km_from(to_point(position), self.points.take(rows, axis=0))
        is_within = distances <= km
        return rows[is_within], distances[is_within]


def _key_ranges(position: Position, km: float) -> list[float]:
    """The first and last key, in turn, of each run of rows that may be this near."""
    latitude, longitude = position
    degrees = math.degrees(2 * math.asin(min(km / (2 * EARTH_KM), 1)))
    south, north = max(latitude - degrees, -90), min(latitude + degrees, 90)
    across = degrees / max(math.cos(math.radians(max(-south, north))), 1e-9)
    west, east = longitude - across, longitude + across
    if across >= 180:
        spans = [-181.0, 181.0]
    elif west < -180:
        spans = [-181, east, west + 360, 181]
    elif east > 180:
        spans = [-181, east - 360, west, 181]
    else:
        spans = [west, east]
    keys = []
    for band in range(int(sort_key(south, 0)), int(sort_key(north, 0)) + 1, 1000):
        keys += [band + edge for edge in spans]
    return keys


class Table(Grid):
    """Every place of 500 people or more, as columns."""

    def __init__(self) -> None:
        # Neighbouring rows are close, so their differences compress well.
        super().__init__(read_array("position_steps").cumsum(axis=1).T / STEPS_PER_DEGREE)
        self.population = read_array("population")
        self.reach = reach_of(self.population)
        self.city = np.arange(len(self.population)) + read_array("city_offset")
        """The row of the city of which each is a district or suburb; else its own."""
        self.country = read_array("country")
        self.division = read_array("division")
        self.country_codes: list[str] = read_json("country_codes")
        self.division_codes: list[str] = read_json("division_codes")
        self.country_numbers = {code: number for number, code in enumerate(self.country_codes)}
        self.names = lines("names")

    def position_of(self, row: int) -> Position:
        latitude, longitude = self.positions[row].tolist()
        return latitude, longitude

    def country_of(self, row: int) -> str:
        return self.country_codes[self.country[row]]

    def other_names(self, row: int) -> list[str]:
        line = lines("other_names")[row]
        return line.split("|") if line else []


@cache
def table() -> Table:
    return Table()
