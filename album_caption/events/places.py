"""The name of the place where most of some photos were taken."""

from collections import Counter
from collections.abc import Sequence

from album_caption.album import Photo, Place
from album_caption.photos.gazetteer import Town, best_known_town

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


def place_of(photos: Sequence[Photo]) -> Place | None:
    """One town if it dominates, else two, else the country. A few strays change nothing."""
    towns = [best_known_town(photo.facts.position) for photo in photos if photo.facts.position]
    near = [town for town in towns if town.km <= town.radius + NEAR_KM]
    if names := _leading([town.name for town in near], len(towns)):
        is_inside = [town.km <= town.radius for town in near if town.name in names]
        return Place(" and ".join(names), "in" if 2 * sum(is_inside) >= len(is_inside) else "near")
    if names := _leading([_country(town) for town in towns if town.km <= COUNTRY_KM], len(towns)):
        return Place(" and ".join(names))
    return None


def _leading(names: list[str], total: int) -> list[str]:
    ranked = Counter(names).most_common(2)
    if ranked and ranked[0][1] >= DOMINANT * total:
        return [ranked[0][0]]
    if len(ranked) == 2 and ranked[1][1] >= SECOND * total and ranked[0][1] + ranked[1][1] >= TOGETHER * total:
        return sorted((name for name, _ in ranked), key=names.index)
    return []


def _country(town: Town) -> str:
    name = town.country.removeprefix("The ")
    return f"the {name}" if name.startswith(_TAKE_THE) else name
