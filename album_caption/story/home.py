"""Keeping the home town out of what is published. A place is named only on evidence that it is not home."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache, lru_cache, partial
from zoneinfo import ZoneInfo

import numpy as np

from album_caption.album import Album
from album_caption.errors import UsageError
from album_caption.events.trips import AWAY_KM, HOME_WEEKS, WEEK, home_of, instants_of, points_of
from album_caption.facts import Place, PlaceKind, Source
from album_caption.photo import Photo
from album_caption.photos import parsing
from album_caption.places.countries import country_place, zone_of
from album_caption.places.lookup import names_of, towns_named
from album_caption.places.sites import site_at, town_place
from album_caption.places.table import Position, km_from, to_point, to_points
from album_caption.story.audience import Audience

TRAVEL = ("city_trip", "road_trip", "nature_trip", "architecture", "hiking", "camping", "beach", "ski", "cruise")
"""The classes of album that are seldom taken at home."""
SPOT_DIGITS = 2
"""Positions that agree to this many decimals, about a kilometre, are one spot."""


class Homes:
    """Where the owner lives: as they say, and as the photos of a library show."""

    def __init__(self, named: Sequence[str] = ()) -> None:
        self._named_towns = {name.strip() for name in named if not _typed_position(name)}
        self._named = [position for name in named for position in _locate(name)]
        self.learn(())

    def learn(self, photos: Sequence[Photo], other_haunts: Iterable[Position] = ()) -> None:
        """Learn from a library, hidden photos and all. Earlier ones are forgotten.

        The towns at `other_haunts` are withheld too, but are no evidence for any other.
        """
        self._library = photos
        self._library_towns: dict[bool, frozenset[str]] = {}
        placed = [photo for photo in photos if photo.metadata.position and photo.instant is not None]
        positions = _positions(placed)
        instants, points = instants_of(placed), points_of(placed)
        self._homes = list(self._named)
        centre = home_of(instants, points)
        if centre is not None:
            self._homes.append(positions[np.linalg.norm(points - centre, axis=1).argmin()])
        self._home_points = to_points(np.array(self._homes).reshape(-1, 2))

        visits = list(set(zip(map(_spot, positions), (instants // WEEK).tolist(), strict=True)))
        self._visit_points = to_points(np.array([spot for spot, _ in visits]).reshape(-1, 2))
        self._visit_weeks = np.array([week for _, week in visits])
        weeks_at = Counter(spot for spot, _ in visits)
        haunts = [spot for spot, weeks in weeks_at.items() if weeks >= HOME_WEEKS]
        self.learned = frozenset([*haunts, *self._homes[len(self._named) :]])
        """Where these photos show that the owner lives or keeps going."""
        self._haunts = self.learned.union(other_haunts)

    @property
    def is_known(self) -> bool:
        """Whether anything says where home is. If not, places are withheld for lack of evidence."""
        return bool(self._homes)

    def withhold(self, album: Album, audience: Audience, unshown: Sequence[Photo] = ()) -> Audience:
        """The audience, with every place withheld that may be home.

        `unshown` are the other photos of the album's folder, such as the hidden: its name may tell where they were.
        """
        is_travel = _is_travel(album)
        spots = {_spot(position): position for position in _positions([*album.photos, *unshown])}
        private = [position for position in spots.values() if not self._is_away(position, is_travel)]
        towns, areas, other_names = _names_at([*private, *self._homes, *self._haunts])
        towns |= self._named_towns
        may_be_home = partial(self._may_be_home, is_travel=is_travel, private_names=frozenset(towns | areas))

        withheld = frozenset(filter(may_be_home, album.all_places))
        for place in [*withheld, *filter(may_be_home, _typed_towns(unshown))]:
            towns.add(place.name)
            other_names |= names_of(place)
        audience = replace(
            audience,
            places=withheld,
            towns=frozenset(towns),
            other_town_names=frozenset(other_names),
            library_towns=self._towns_of_library(is_travel),
            homes=tuple(self._homes),
            may_be_home=may_be_home,
        )
        private_names = {place.name for place in album.all_places if not audience.may_know(place)}
        return replace(audience, public_places=frozenset(place.name for place in album.all_places) - private_names)

    def _towns_of_library(self, is_travel: bool) -> frozenset[str]:
        """While no home is known, any town where the library's photos were taken may be it."""
        if self.is_known:
            return frozenset()
        if is_travel not in self._library_towns:
            spots = {_spot(position): position for position in _positions(self._library)}
            sites = [site_at(position) for position in spots.values() if not self._is_away(position, is_travel)]
            towns = {town_place(site.town).name for site in sites if site and site.town is not None}
            self._library_towns[is_travel] = frozenset(towns)
        return self._library_towns[is_travel]

    def _may_be_home(self, place: Place, is_travel: bool, private_names: frozenset[str]) -> bool:
        # A country is too large to be a secret, unless it is called as its city is.
        if place.kind is PlaceKind.COUNTRY and place.country:
            return not all(self._is_away(city, is_travel) for city in _namesake_cities(place.country))
        is_pictured = place.basis.source is Source.PIXELS
        if is_pictured and place.kind is PlaceKind.LANDMARK:
            return False
        # The middle of a park or a region may be far from a home at its edge.
        if place.name in private_names:
            return True
        # A landmark is there for all to see, but "Birthday in Paris" would say of the other photos where they were.
        if is_pictured and not self.is_known:
            return False
        positions = [place.position] if place.position else _towns_named(place.name)
        return not (positions and all(self._is_away(position, is_travel) for position in positions))

    def _is_away(self, position: Position, is_travel: bool) -> bool:
        """Whether there is evidence that this is not home."""
        point = to_point(position)
        # People move, and some have two homes.
        weeks_there = np.unique(self._visit_weeks[km_from(point, self._visit_points) < AWAY_KM])
        if len(weeks_there) >= HOME_WEEKS:
            return False
        if self.is_known:
            return bool(km_from(point, self._home_points).min() > AWAY_KM)
        return is_travel and _is_in_another_zone(position)


def _names_at(positions: Iterable[Position]) -> tuple[set[str], set[str], set[str]]:
    """The names of the towns at these positions, those of the areas, and all that anything there is called."""
    towns: set[str] = set()
    areas: set[str] = set()
    other_names: set[str] = set()
    for position in positions:
        other_names |= names_of(position)
        if site := site_at(position):
            areas.update(area.name for area in site.areas)
            if site.town is not None:
                towns.add(town_place(site.town).name)
    return towns, areas, other_names


def _typed_towns(photos: Iterable[Photo]) -> set[Place]:
    typed = filter(None, (photo.metadata.typed_place for photo in photos))
    return {Place(place.city) for place in typed if place.city}


def _positions(photos: Iterable[Photo]) -> list[Position]:
    return [photo.metadata.position for photo in photos if photo.metadata.position]


def _spot(position: Position) -> Position:
    return round(position[0], SPOT_DIGITS), round(position[1], SPOT_DIGITS)


def _locate(home: str) -> list[Position]:
    """Where a home may be that the owner gave as a position or as a town's name."""
    if position := _typed_position(home):
        return [position]
    if positions := _towns_named(home.strip()):
        return positions
    expected = "the name alone of a town or village, or a position such as 38.7,-9.1"
    raise UsageError(f"home must be {expected}, not {home!r}")


def _typed_position(home: str) -> Position | None:
    if re.fullmatch(r"[-+\d. ]+,[-+\d. ]+", home):
        return parsing.position(*home.split(","))
    return None


@lru_cache(maxsize=1000)
def _towns_named(name: str) -> list[Position]:
    positions = []
    for x, y, z in towns_named(name).tolist():
        positions.append((math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(y, x))))
    return positions


@cache
def _namesake_cities(country: str) -> list[Position]:
    """Where a country has a town of its own name, as Singapore and Luxembourg do."""
    name, cities = country_place(country).name, []
    for position in _towns_named(name):
        site = site_at(position)
        if site and site.country == country and site.town is not None and town_place(site.town).name == name:
            cities.append(position)
    return cities


def _is_travel(album: Album) -> bool:
    """A laptop abroad has another zone than home, so the zone alone is no evidence."""
    travelling = sum(len(event.photos) for event in album.events if event.vote.name in TRAVEL)
    return album.vote.name in TRAVEL or 2 * travelling > len(album.photos)


def _is_in_another_zone(position: Position) -> bool:
    """Whether its clocks differ from this machine's in winter and in summer. A server on UTC could be anywhere."""
    days = [datetime(datetime.now().year, month, 15) for month in (1, 7)]
    here = [day.astimezone().utcoffset() for day in days]
    there = [ZoneInfo(zone_of(position)).utcoffset(day) for day in days]
    return any(here) and all(own != other for own, other in zip(here, there, strict=True))
