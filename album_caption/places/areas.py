"""The islands, parks and regions that travellers name, and which of them hold a position."""

import csv
import math
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from album_caption.bundled import RESOURCES
from album_caption.facts import Place, PlaceKind
from album_caption.places.table import KM_PER_DEGREE, Position, table

LOCAL_KM2 = {PlaceKind.PARK: math.inf, PlaceKind.ISLAND: 20_000, PlaceKind.REGION: 6_000}
"""Up to this size an area is one destination, as Crete or the Cotswolds are. Tuscany is several."""


@dataclass(frozen=True, slots=True)
class Box:
    south: float
    west: float
    north: float
    east: float

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        return self.south, self.west, self.north, self.east

    @property
    def centre(self) -> Position:
        return (self.south + self.north) / 2, (self.west + self.east) / 2

    @property
    def km2(self) -> float:
        north, east = _offset_km((self.south, self.west), (self.north, self.east), self.centre[0])
        return north * east

    def holds(self, position: Position) -> bool:
        return self.south <= position[0] <= self.north and self.west <= position[1] <= self.east


@dataclass(frozen=True, slots=True)
class Strip:
    """All that is within some distance of a line. A circle is a strip that ends where it starts."""

    start: Position
    end: Position
    km: float

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        south, north = sorted((self.start[0], self.end[0]))
        west, east = sorted((self.start[1], self.end[1]))
        up = self.km / KM_PER_DEGREE
        across = up / math.cos(math.radians(self.centre[0]))
        return south - up, west - across, north + up, east + across

    @property
    def centre(self) -> Position:
        return (self.start[0] + self.end[0]) / 2, (self.start[1] + self.end[1]) / 2

    @property
    def km2(self) -> float:
        length = math.hypot(*_offset_km(self.start, self.end, self.centre[0]))
        return 2 * self.km * length + math.pi * self.km**2

    def holds(self, position: Position) -> bool:
        latitude = self.centre[0]
        line_north, line_east = _offset_km(self.start, self.end, latitude)
        north, east = _offset_km(self.start, position, latitude)
        along = (north * line_north + east * line_east) / max(line_north**2 + line_east**2, 1e-9)
        along = min(max(along, 0), 1)
        return math.hypot(north - along * line_north, east - along * line_east) <= self.km


def _offset_km(start: Position, end: Position, latitude: float) -> tuple[float, float]:
    """North and east, on a flat map that is true at this latitude."""
    east = (end[1] - start[1]) * math.cos(math.radians(latitude))
    return (end[0] - start[0]) * KM_PER_DEGREE, east * KM_PER_DEGREE


@dataclass(frozen=True, eq=False)
class Area:
    name: str
    kind: PlaceKind
    preposition: str
    has_article: bool
    countries: tuple[str, ...]
    other_names: tuple[str, ...]
    shapes: tuple[Box | Strip, ...]
    divisions: tuple[str, ...]

    @cached_property
    def km2(self) -> float:
        """Roughly how large it is."""
        if self.shapes:
            return sum(shape.km2 for shape in self.shapes)
        # The ellipse that has the same spread as its towns.
        positions = self._town_positions()
        km = positions * [KM_PER_DEGREE, KM_PER_DEGREE * math.cos(math.radians(positions[:, 0].mean()))]
        return 4 * math.pi * math.sqrt(np.linalg.det(np.cov(km.T)))

    @property
    def is_local(self) -> bool:
        return self.km2 <= LOCAL_KM2[self.kind]

    @cached_property
    def place(self) -> Place:
        """It has no country if it lies in several."""
        return Place(
            self.name,
            self.kind,
            self.countries[0] if len(self.countries) == 1 else None,
            self._centre(),
            has_article=self.has_article,
            takes_on=self.preposition == "on",
            takes_at=self.preposition == "at",
        )

    def place_in(self, country: str | None) -> Place:
        if country == self.place.country:
            return self.place
        return replace(self.place, country=country)

    @property
    def names(self) -> set[str]:
        return {self.name, self.name.removesuffix(" National Park"), *self.other_names}

    def _centre(self) -> Position:
        if self.shapes:
            return max(self.shapes, key=lambda shape: shape.km2).centre
        latitude, longitude = np.median(self._town_positions(), axis=0).tolist()
        return latitude, longitude

    def _town_positions(self) -> np.ndarray:
        towns = table()
        numbers = [towns.division_codes.index(code) for code in self.divisions]
        return np.concatenate([towns.positions[towns.division == number] for number in numbers])


@cache
def all_areas() -> tuple[Area, ...]:
    text = (RESOURCES / "places" / "areas.csv").read_text(encoding="utf-8")
    rows = [line for line in text.splitlines() if not line.startswith("#")]
    return tuple(_parse_area(row) for row in csv.DictReader(rows, delimiter="|"))


def areas_at(position: Position, country: str, division: str | None) -> tuple[Area, ...]:
    """The areas that hold a position, the smallest first."""
    found = dict.fromkeys(_by_division().get(division or "", ()))
    for (south, west, north, east), shape, area in _by_country().get(country, ()):
        if south <= position[0] <= north and west <= position[1] <= east and shape.holds(position):
            found[area] = None
    return tuple(sorted(found, key=lambda area: area.km2))


@cache
def _by_country() -> dict[str, list[tuple[tuple[float, float, float, float], Box | Strip, Area]]]:
    shapes: dict[str, list] = {}
    for area in all_areas():
        for country in area.countries:
            shapes.setdefault(country, []).extend((shape.bounds, shape, area) for shape in area.shapes)
    return shapes


@cache
def _by_division() -> dict[str, list[Area]]:
    areas: dict[str, list[Area]] = {}
    for area in all_areas():
        for division in area.divisions:
            areas.setdefault(division, []).append(area)
    return areas


def _parse_area(row: dict[str, str]) -> Area:
    preposition, name = row["name"].split(" ", 1)
    shapes: list[Box | Strip] = []
    divisions = []
    for part in row["extent"].split("; "):
        first, rest = part.split(" ", 1)
        if first == "division":
            divisions.append(rest)
        elif first == "box":
            shapes.append(Box(*map(float, rest.split())))
        else:
            shapes += _parse_strips(float(first.removesuffix(":")), rest)
    return Area(
        name=name.removeprefix("the "),
        kind=PlaceKind(row["kind"]),
        preposition=preposition,
        has_article=name.startswith("the "),
        countries=tuple(row["countries"].split()),
        other_names=tuple(filter(None, row["also"].split(";"))),
        shapes=tuple(shapes),
        divisions=tuple(divisions),
    )


def _parse_strips(km: float, line: str) -> list[Strip]:
    corners = []
    for corner in line.split(","):
        latitude, longitude = corner.split()
        corners.append((float(latitude), float(longitude)))
    return [Strip(start, end, km) for start, end in zip(corners, corners[1:] or corners, strict=False)]
