"""Finding the places that an owner's words name, and the names by which a place may be typed."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import product

import numpy as np

from album_caption.facts import Place, PlaceKind
from album_caption.places.areas import Area, all_areas
from album_caption.places.countries import country_place
from album_caption.places.gazetteer import towns_named
from album_caption.places.keys import Word, is_short, key_of, split_words
from album_caption.places.naming import evenly
from album_caption.places.sites import NEAR_KM, SEARCH_KM, Site, site_at, town_place
from album_caption.places.table import KNOWN_TOWN, Position, read_json, read_text, table, to_point

__all__ = ["find_places", "names_of", "population_of", "towns_named"]

MOST_WORDS = 7
"""In one name."""
MOST_POSITIONS = 40
EDGE_KM = 2
"""A position this far beyond a town's edge is still at the town."""
VILLAGE_KM = 5
"""How far beyond its edge a position bears out the name of a village."""
TOGETHER_KM = 300
"""Two places in one list vouch for each other up to this far apart."""
CLEARLY_BETTER_KNOWN = 4
"""A name means one of two towns if that one is this many times better known."""
LAND_POPULATION = 100_000
"""What `population_of` gives for a country or an area."""

_TRAVEL = frozenset(
    "trip trips roadtrip holiday holidays vacation honeymoon travel travels tour journey flight cruise weekend".split()
)
_LINKS = frozenset(["to", "in", "around", "through"])
_JOINS = frozenset([",", "&", "+", "/", "and", "to", ", and"])


@dataclass(frozen=True, slots=True)
class _Meaning:
    """One place that some words may mean."""

    place: Place
    is_doubtful: bool
    """The words may well mean no place at all."""
    renown: float = math.inf
    town: int | None = None
    area: Area | None = None


@dataclass(frozen=True, slots=True)
class _Mention:
    """Words that may name a place."""

    key: str
    start: int
    end: int
    has_capital: bool
    before: tuple[str, ...]
    """The keys of up to two words before it."""
    after: str | None
    meanings: list[_Meaning]


def find_places(text: str, near: Sequence[Position] = ()) -> list[tuple[Place, int, int]]:
    """The countries, areas and towns that a text names, each with where its name starts and ends in the text.

    A small town counts only if the photos were `near` it. So does a name that is also a word or a person's name,
    unless the context leaves no doubt. A name that several places share gives a place without country or position.
    """
    surroundings = _Surroundings(near)
    mentions = _mentions(split_words(text), surroundings)
    found = []
    for previous, mention, following in zip([None, *mentions], mentions, [*mentions[1:], None], strict=False):
        if place := _resolve(mention, previous, following, surroundings, text):
            found.append((place, mention.start, mention.end))
    return found


def names_of(place: Place | Position) -> set[str]:
    """Every name, in any language, of the towns, districts and local areas at a position; or of a place.

    For a position it holds any town or local area that `name_places` would give.
    """
    if not isinstance(place, Place):
        return _names_at(place)
    if place.kind is PlaceKind.TOWN and place.position:
        return {place.name} | _names_at(place.position)
    names = {place.name}
    for area in all_areas():
        if area.name == place.name:
            names |= area.names
    return names


def population_of(name: str) -> int:
    """Of the largest well-known place of this name; 0 if there is none."""
    populations = [0]
    for meaning in _known_meanings(key_of(name)):
        populations.append(LAND_POPULATION if meaning.town is None else int(table().population[meaning.town]))
    return max(populations)


def _names_at(position: Position) -> set[str]:
    towns = table()
    around, km = towns.within(position, SEARCH_KM)
    beyond_edge = km - towns.reach[around]
    rows = set(around[beyond_edge <= EDGE_KM].tolist())
    # People of the villages around a town say that they live there.
    is_town = (towns.population[around] >= KNOWN_TOWN) & (beyond_edge <= NEAR_KM)
    if is_town.any():
        rows.add(int(around[is_town][beyond_edge[is_town].argmin()]))
    if len(around):
        rows.add(int(around[km.argmin()]))

    names: set[str] = set()
    if site := site_at(position):
        if site.town is not None:
            rows.add(site.town)
        for area in site.areas:
            if area.is_local:
                names |= area.names
    for row in rows | {int(towns.city[row]) for row in rows}:
        names |= {towns.names[row], *towns.other_names(row)}
    return names


class _Surroundings:
    """What is at and around the positions of the photos."""

    def __init__(self, positions: Sequence[Position]) -> None:
        spots = {(round(position[0], 2), round(position[1], 2)): position for position in evenly(positions, 2000)}
        self._positions = evenly(list(spots.values()), MOST_POSITIONS)

    @cached_property
    def _sites(self) -> list[Site]:
        return [site for site in map(site_at, self._positions) if site]

    @cached_property
    def _beyond_edge(self) -> dict[int, float]:
        """For each town that is near for its size, how far beyond its edge the nearest photo is."""
        nearest: dict[int, float] = {}
        for position in self._positions:
            towns = table()
            rows, km = towns.within(position, SEARCH_KM)
            beyond_edge = km - towns.reach[rows]
            is_near = beyond_edge <= np.where(towns.population[rows] >= KNOWN_TOWN, NEAR_KM, VILLAGE_KM)
            for row, distance in zip(rows[is_near].tolist(), beyond_edge[is_near].tolist(), strict=True):
                nearest[row] = min(distance, nearest.get(row, math.inf))
        return nearest

    @cached_property
    def _towns_by_key(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, beyond_edge in self._beyond_edge.items():
            for key in _keys_of_town(row, beyond_edge <= EDGE_KM):
                rows.setdefault(key, []).append(row)
        return rows

    def meanings(self, key: str) -> list[_Meaning]:
        """The towns of this name that the photos are near."""
        meanings = []
        for row in self._towns_by_key.get(key, ()):
            meaning = _Meaning(town_place(row), _is_doubtful(key), int(table().population[row]), town=row)
            if self.agree_with(meaning):
                meanings.append(meaning)
        return meanings

    def agree_with(self, meaning: _Meaning) -> bool:
        if meaning.area:
            return any(meaning.area in site.areas for site in self._sites)
        if meaning.town is None:
            return any(site.country == meaning.place.country for site in self._sites)
        if not meaning.is_doubtful:
            return meaning.town in self._beyond_edge
        # Only the town that the photos are in: a wedding in Berlin is not in its district of Wedding.
        is_at_town = self._beyond_edge.get(meaning.town, math.inf) <= EDGE_KM
        return is_at_town and any(site.town == meaning.town for site in self._sites)


@lru_cache(maxsize=20_000)
def _keys_of_town(row: int, with_other_names: bool) -> frozenset[str]:
    towns = table()
    keys = {key_of(towns.names[row])}
    if with_other_names and towns.city[row] == row:
        keys.update(map(key_of, towns.other_names(row)))
    return frozenset(keys)


def _mentions(words: list[Word], surroundings: _Surroundings) -> list[_Mention]:
    """The longest names in the words, from the left."""
    keys = [word.key for word in words]
    mentions = []
    first = 0
    while first < len(words):
        for end in range(min(first + MOST_WORDS, len(words)), first, -1):
            key = " ".join(keys[first:end])
            meanings = [*_known_meanings(key), *surroundings.meanings(key)]
            if meanings or key in _word_list("not_places"):
                break
        if meanings:
            word = words[first]
            before = tuple(keys[max(first - 2, 0) : first])
            after = keys[end] if end < len(keys) else None
            mentions.append(_Mention(key, word.start, words[end - 1].end, word.has_capital, before, after, meanings))
        first = end
    return mentions


def _resolve(
    mention: _Mention, previous: _Mention | None, following: _Mention | None, surroundings: _Surroundings, text: str
) -> Place | None:
    """The place that a mention means: by the positions, else by the names next to it, else by its own fame."""
    if agreeing := [meaning for meaning in mention.meanings if surroundings.agree_with(meaning)]:
        return _choose(agreeing, agreeing)

    vouched = []
    for left, right in ((previous, mention), (mention, following)):
        if left and right:
            for pair in _fitting_pairs(left, right, text):
                vouched.append(pair[0] if left is mention else pair[1])
    if vouched:
        return _choose(vouched, vouched)

    likely = [meaning for meaning in mention.meanings if not meaning.is_doubtful or _is_destination(mention, meaning)]
    if not likely:
        return None
    place = _choose(likely, mention.meanings)
    if place.kind is PlaceKind.TOWN and following and _is_address(mention, following, text):
        # "Paris, Texas" is not the Paris that we know.
        return replace(place, country=None, position=None)
    return place


def _is_address(left: _Mention, right: _Mention, text: str) -> bool:
    """Whether a country or an area follows directly."""
    return _between(left, right, text) in ("", ",") and any(meaning.town is None for meaning in right.meanings)


def _between(left: _Mention, right: _Mention, text: str) -> str:
    return text[left.end : right.start].strip(" _-").lower()


def _fitting_pairs(left: _Mention, right: _Mention, text: str) -> Iterator[tuple[_Meaning, _Meaning]]:
    """The meanings of two names that bear each other out: "Nice, France", "Split and Dubrovnik"."""
    between = _between(left, right, text)
    for first, second in product(left.meanings, right.meanings):
        is_inside = _is_address(left, right, text) and _lies_in(first, second)
        is_list = between in _JOINS and not (first.is_doubtful and second.is_doubtful) and _are_close(first, second)
        if is_inside or is_list:
            yield first, second


def _lies_in(inner: _Meaning, outer: _Meaning) -> bool:
    if outer.town is not None or inner.place.position is None:
        return False
    if outer.area is None:
        return inner.place.country == outer.place.country
    site = site_at(inner.place.position)
    return inner.area is not outer.area and site is not None and outer.area in site.areas


def _are_close(one: _Meaning, other: _Meaning) -> bool:
    if one.place.position and other.place.position:
        return math.dist(to_point(one.place.position), to_point(other.place.position)) <= TOGETHER_KM
    if one.place.kind is other.place.kind is PlaceKind.COUNTRY:
        return other.place.country in read_json("countries")[one.place.country]["neighbours"]
    return False


def _is_destination(mention: _Mention, meaning: _Meaning) -> bool:
    """Whether the words around it make it one: "trip to Nice", "in Florence", "Turkey holiday"; not "nice holiday"."""
    is_word = mention.key in _word_list("words")
    if len(mention.before) == 2 and mention.before[0] in _TRAVEL and mention.before[1] in _LINKS:
        # In "trip to split wood" the word is a verb.
        return not is_word or mention.has_capital or mention.after is None
    is_country = meaning.place.kind is PlaceKind.COUNTRY and key_of(meaning.place.name) == mention.key
    if mention.before[-1:] == ("in",) and mention.has_capital:
        return is_country or not (is_word or is_short(mention.key))
    return mention.after in _TRAVEL and (is_country or not _is_doubtful(mention.key))


def _choose(meanings: list[_Meaning], rivals: list[_Meaning]) -> Place:
    """The best known of the meanings, without what its rivals put in doubt."""
    best = max(meanings, key=lambda meaning: meaning.renown)
    rivals = [rival for rival in rivals if CLEARLY_BETTER_KNOWN * rival.renown >= best.renown]
    if any(rival.place.country != best.place.country for rival in rivals):
        return replace(best.place, country=None, position=None)
    if best.town is not None and any(rival.town not in (None, best.town) for rival in rivals):
        return replace(best.place, position=None)
    return best.place


def _is_doubtful(key: str) -> bool:
    if key in _word_list("certain"):
        return False
    return is_short(key) or key in _word_list("words") or key in _word_list("doubtful")


def _known_meanings(key: str) -> list[_Meaning]:
    """The countries, areas and towns of this name that are known far away."""
    index = _index()
    meanings = []
    line = bisect_left(index, key + "\t")
    while line < len(index) and index[line].startswith(key + "\t"):
        _, kind, which, renown, doubt = index[line].split("\t")
        is_doubtful = bool(doubt) or _is_doubtful(key)
        if kind == "country":
            meanings.append(_Meaning(country_place(which), is_doubtful))
        elif kind == "area":
            area = next(area for area in all_areas() if area.name == which)
            meanings.append(_Meaning(area.place, is_doubtful, area=area))
        else:
            meanings.append(_Meaning(town_place(int(which)), is_doubtful, float(renown), town=int(which)))
        line += 1
    return meanings


@cache
def _index() -> list[str]:
    return read_text("index").splitlines()


@cache
def _word_list(name: str) -> frozenset[str]:
    return frozenset(read_text(name).splitlines())
