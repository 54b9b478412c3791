"""Finding the towns and villages of a name, offline, in the table made from GeoNames."""

import re
import unicodedata
from functools import cache

import numpy as np

from album_caption.places.table import KNOWN_TOWN, read_text, table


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
