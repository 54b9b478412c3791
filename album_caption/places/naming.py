"""The name of the place where most of some photos were taken."""

from collections import Counter
from collections.abc import Sequence

from album_caption.facts import Place, PlaceKind
from album_caption.places.gazetteer import best_known_town

NEAR_KM = 30
"""Beyond a town's edge by more than this, only the country is named."""
COUNTRY_KM = 200
DOMINANT, TOGETHER, SECOND = 0.65, 0.8, 0.2
"""Shares of the photos: for one place to be named alone, for two together, and for the lesser of two."""

_TAKE_THE = (
    "United ",
    "Netherlands",
    "Philippines",
    "Bahamas",
    "Maldives",
    "Dominican Republic",
    "Seychelles",
)


def name_places(positions: Sequence[tuple[float, float]]) -> tuple[Place, ...]:
    """One town if it dominates, else two, else the country. A few strays change nothing."""
    towns = [best_known_town(position) for position in positions]
    near = [town for town in towns if town.km <= town.radius + NEAR_KM]
    if names := _leading([town.name for town in near], len(towns)):
        is_inside = [town.km <= town.radius for town in near if town.name in names]
        return tuple(Place(name, is_near=2 * sum(is_inside) < len(is_inside)) for name in names)
    countries = [town.country.removeprefix("The ") for town in towns if town.km <= COUNTRY_KM]
    names = _leading(countries, len(towns))
    return tuple(Place(name, PlaceKind.COUNTRY, has_article=name.startswith(_TAKE_THE)) for name in names)


def _leading(names: list[str], total: int) -> list[str]:
    ranked = Counter(names).most_common(2)
    if ranked and ranked[0][1] >= DOMINANT * total:
        return [ranked[0][0]]
    if len(ranked) == 2 and ranked[1][1] >= SECOND * total and ranked[0][1] + ranked[1][1] >= TOGETHER * total:
        return sorted((name for name, _ in ranked), key=names.index)
    return []
