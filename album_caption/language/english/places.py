"""Places in English."""

from collections.abc import Sequence

from album_caption.facts import Place, PlaceKind
from album_caption.language.english.grammar import series


def place_name(place: Place) -> str:
    return f"the {place.name}" if place.has_article else place.name


def place_names(places: Sequence[Place]) -> str:
    """The places as one phrase: "Lisbon and Porto", "the Netherlands", "Porto, Portugal"."""
    if len(places) == 2 and places[1].kind is PlaceKind.COUNTRY and places[0].country == places[1].country:
        return f"{place_name(places[0])}, {places[1].name}"
    return series([place_name(place) for place in places])


def where(places: Sequence[Place]) -> str:
    """The places with their preposition: "in Lisbon", "near Porto", "on Bornholm". Empty for none."""
    prepositions = {_preposition(place) for place in places}
    if not prepositions:
        return ""
    return f"{prepositions.pop() if len(prepositions) == 1 else 'around'} {place_names(places)}"


def _preposition(place: Place) -> str:
    if place.is_near:
        return "near"
    if place.takes_on:
        return "on"
    return "at" if place.takes_at or place.kind is PlaceKind.LANDMARK else "in"
