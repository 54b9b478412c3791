"""The towns and villages of the world, offline, from GeoNames."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

import numpy as np

from album_caption.places.countries import zone_of
from album_caption.places.sites import SEARCH_KM, site_at
from album_caption.places.table import EARTH_KM, KNOWN_TOWN, Position, read_text, table, to_points

__all__ = ["Town", "best_known_town", "nearest_town", "to_points", "towns_named"]


@dataclass(frozen=True, slots=True)
class Town:
    row: int

    @property
    def name(self) -> str:
        return table().names[self.row]

    @property
    def zone(self) -> str:
        return zone_of(table().position_of(self.row))

    @property
    def other_names(self) -> str:
        """Each between two "|"."""
        return "|".join(["", *table().other_names(self.row), ""])


def nearest_town(position: Position) -> Town:
    """The nearest town, district or village, in whatever country."""
    limit = SEARCH_KM
    rows, km = table().within(position, limit)
    while not len(rows) and limit < 2 * EARTH_KM:
        limit *= 3
        rows, km = table().within(position, limit)
    return Town(int(rows[km.argmin()]))


def best_known_town(position: Position) -> Town:
    """The town that a position is in or near, so Paris and not its district; failing that, the nearest."""
    site = site_at(position)
    if site is None or site.town is None:
        return nearest_town(position)
    return Town(site.town)


def towns_named(name: str) -> np.ndarray:
    """The points where the towns of this name are.

    Villages, and names in other languages, count only if no town has the name as its own.
    """
    towns = table()
    is_town = towns.population >= KNOWN_TOWN
    own = _rows_with(name, "names")
    if is_town[own].any():
        return towns.points[own[is_town[own]]]
    translated = _rows_with(name, "other_names")
    rows = np.union1d(own, translated[is_town[translated]])
    return towns.points[rows if len(rows) else translated]


def _rows_with(name: str, column: str) -> np.ndarray:
    wanted = _fold_lines(name.replace("|", " ").replace("\n", " "))
    text = _folded_column(column)
    rows = []
    row = counted = 0
    start = text.find(f"|{wanted}|") if wanted else -1
    while start >= 0:
        row += text.count("\n", counted, start)
        rows.append(row)
        counted = start
        start = text.find(f"|{wanted}|", start + 1)
    return np.array(rows, int)


@cache
def _folded_column(column: str) -> str:
    """A line for each row, with each name between two "|"."""
    return "|" + _fold_lines(read_text(column)).replace("\n", "|\n|")


def _fold_lines(text: str) -> str:
    """As `spelling.fold`, but it keeps the separators, and is fast on megabytes."""
    return re.sub(r"[^\w|\n]+", "", unicodedata.normalize("NFKD", text).casefold())
