"""The country and the time zone of a position, from the outlines of the time zones."""

import math
from functools import cache

import tzfpy

from album_caption.facts import Place, PlaceKind
from album_caption.places.table import Position, read_json, table

ANTARCTIC_LATITUDE = -60
"""South of here the treaty holds, though the stations keep the time zones of their countries."""
CLAIM_KM = 150
CLEARLY_NEARER = 2
"""Where a zone is shared or a border disputed, a country's towns must be this many times nearer than the other's."""


def zone_of(position: Position) -> str:
    """The IANA time zone. On the open sea it is one such as Etc/GMT+2."""
    return tzfpy.get_tz(position[1], position[0]) or "UTC"


def country_of(position: Position) -> str | None:
    """The ISO code of the country whose land or coastal waters hold the position. None at sea, or if in doubt."""
    if position[0] <= ANTARCTIC_LATITUDE:
        return "AQ"
    claimants: set[str] = set()
    zone_countries = read_json("zone_countries")
    for zone in tzfpy.get_tzs(position[1], position[0]):
        claimants.update(zone_countries.get(zone, ()))
    if len(claimants) > 1:
        return _with_nearest_town(position, claimants)
    return next(iter(claimants), None)


@cache
def country_place(code: str) -> Place:
    country = read_json("countries")[code]
    return Place(country["name"], PlaceKind.COUNTRY, code, has_article=country["the"], takes_on=country["on"])


def km2_of(code: str) -> float:
    return read_json("countries")[code]["km2"]


def _with_nearest_town(position: Position, claimants: set[str]) -> str | None:
    towns = table()
    rows, km = towns.within(position, CLAIM_KM)
    countries = towns.country[rows]
    nearest = []
    for code in claimants:
        is_its = countries == towns.country_numbers[code]
        nearest.append((km[is_its].min(initial=math.inf), code))
    (first_km, first), (second_km, _) = sorted(nearest)[:2]
    return first if CLEARLY_NEARER * first_km < second_km else None
