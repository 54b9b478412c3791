"""What a traveller would call the place, or the tour, where some photos were taken."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from album_caption.facts import Place, PlaceKind
from album_caption.places.areas import Area
from album_caption.places.countries import country_of, country_place
from album_caption.places.sites import Site, site_at
from album_caption.places.table import KNOWN_TOWN, Position, km_from, table, to_points

__all__ = ["Stop", "country_of", "name_places", "stops_of"]

MOST_NAMES = 3
MOST_POSITIONS = 200
"""An even sample of this many names a large album as well as all its photos would."""
ONE_STOP_KM = 12
"""Places this close are one stop."""

# Shares of the photos.
NEARLY_ALL = 0.8
"""What is named must hold this share."""
ALONE = 2 / 3
"""Enough for one place, if the other photos are strays."""
NAMED = 0.1
"""The least for one of several names."""
STOP = 0.04
"""The least for a stop."""
ON_LAND = 0.25
"""With less in any country, it was a voyage, and its port does not name it."""


@dataclass(frozen=True, slots=True)
class Stop:
    place: Place
    indices: tuple[int, ...]
    """Of its positions, among those given."""


def name_places(positions: Sequence[Position]) -> tuple[Place, ...]:
    """One place if it will do; else a tour's stops in order, its region or its countries. Give positions in time order.

    A few strays change nothing. The result is empty if nothing true can be said in three names.
    """
    sample = evenly(positions, MOST_POSITIONS)
    sites = [site for site in map(site_at, sample) if site]
    if not sites or len(sites) < ON_LAND * len(sample):
        return ()
    if place := _one_place(sites):
        return (place,)

    stops = _main(_stops(dict(enumerate(sites))), len(sites))
    is_compact = sum(len(stop.indices) for stop in stops) >= NEARLY_ALL * len(sites)
    if stops and is_compact and (len(stops) == 1 or all(_is_known(stop, sites) for stop in stops)):
        return tuple(stop.place for stop in stops)
    if areas := _shared_areas(sites):
        return (_area_place(areas[0], sites),)
    return tuple(stop.place for stop in stops or _main(_countries(sites), len(sites)))


def stops_of(positions: Sequence[Position]) -> tuple[Stop, ...]:
    """The places where several photos were taken, each once, in the order of the route."""
    sites = {index: site for index, site in enumerate(map(site_at, positions)) if site}
    return tuple(stop for stop in _stops(sites) if _is_enough(stop, STOP, len(sites)))


def evenly(positions: Sequence[Position], most: int) -> Sequence[Position]:
    """At most this many, evenly spread."""
    if len(positions) <= most:
        return positions
    return [positions[step * len(positions) // most] for step in range(most)]


def _one_place(sites: Sequence[Site]) -> Place | None:
    """The place, or else the local area, that holds nearly all the sites."""
    place, count = Counter(site.place for site in sites).most_common(1)[0]
    if count >= NEARLY_ALL * len(sites):
        return _in_or_near(place, sites)
    for area in _shared_areas(sites):
        if area.is_local:
            return _area_place(area, sites)
    return None


def _in_or_near(place: Place, sites: Sequence[Site]) -> Place:
    inside = sum(site.place == place and not site.is_outside for site in sites)
    if place.kind is PlaceKind.TOWN and 2 * inside < len(sites):
        return replace(place, is_near=True)
    return place


def _shared_areas(sites: Sequence[Site]) -> list[Area]:
    """Those that hold nearly all the sites, the smallest first."""
    counts = Counter(area for site in sites for area in site.areas)
    shared = [area for area, count in counts.items() if count >= NEARLY_ALL * len(sites)]
    return sorted(shared, key=lambda area: area.km2)


def _area_place(area: Area, sites: Sequence[Site]) -> Place:
    countries = {site.country for site in sites if area in site.areas}
    return area.place_in(countries.pop() if len(countries) == 1 else None)


def _stops(sites: dict[int, Site]) -> list[Stop]:
    """The towns and local areas among the sites, with neighbours taken together."""
    by_place: dict[Place, list[int]] = {}
    for index, site in sites.items():
        if site.is_destination:
            by_place.setdefault(site.place, []).append(index)

    # Two stops may come to one name, as two coasts of an island do.
    merged: dict[Place, list[int]] = {}
    for indices in _join_neighbours(list(by_place.values()), sites):
        members = [sites[index] for index in indices]
        commonest = Counter(site.place for site in members).most_common(1)[0][0]
        place = _one_place(members) or _in_or_near(commonest, members)
        merged.setdefault(place, []).extend(indices)
    return _in_route_order(merged)


def _join_neighbours(groups: list[list[int]], sites: dict[int, Site]) -> list[list[int]]:
    """Each group of sites, joined to the largest group that is close by in the same country."""
    groups = sorted(groups, key=len, reverse=True)
    middles = [sites[group[len(group) // 2]] for group in groups]
    points = to_points(np.array([site.position for site in middles]).reshape(-1, 2))
    countries = np.array([site.country for site in middles])
    is_free = np.ones(len(groups), bool)
    joined = []
    for number, point in enumerate(points):
        if is_free[number]:
            is_taken = is_free & (countries == countries[number]) & (km_from(point, points) <= ONE_STOP_KM)
            joined.append([index for other in np.flatnonzero(is_taken) for index in groups[other]])
            is_free &= ~is_taken
    return joined


def _countries(sites: Sequence[Site]) -> list[Stop]:
    by_country: dict[Place, list[int]] = {}
    for index, site in enumerate(sites):
        by_country.setdefault(country_place(site.country), []).append(index)
    return _in_route_order(by_country)


def _in_route_order(indices_by_place: dict[Place, list[int]]) -> list[Stop]:
    stops = [Stop(place, tuple(sorted(indices))) for place, indices in indices_by_place.items()]
    # Not by the very first photo, whose fix may be stale.
    return sorted(stops, key=lambda stop: stop.indices[len(stop.indices) // 4])


def _main(stops: list[Stop], total: int) -> list[Stop]:
    """The few stops that hold nearly all the photos; none if there are no such few."""
    main = [stop for stop in stops if _is_enough(stop, NAMED, total)]
    needed = ALONE if len(main) == 1 else NEARLY_ALL
    if len(main) > MOST_NAMES or sum(len(stop.indices) for stop in main) < needed * total:
        return []
    return main


def _is_enough(stop: Stop, share: float, total: int) -> bool:
    """One photo alone may be a stray, unless it is the only one."""
    return len(stop.indices) >= max(share * total, min(2, total))


def _is_known(stop: Stop, sites: Sequence[Site]) -> bool:
    if stop.place.kind is not PlaceKind.TOWN:
        return True
    row = next(sites[index].town for index in stop.indices if sites[index].place.name == stop.place.name)
    return not stop.place.is_near and bool(table().population[row] >= KNOWN_TOWN)
