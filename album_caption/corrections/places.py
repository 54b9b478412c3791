"""From the words that the owner gives as a place to records of places."""

from collections.abc import Sequence
from dataclasses import replace

from album_caption.facts import Basis, Place, PlaceKind, Source
from album_caption.photo import Photo
from album_caption.places.countries import country_of
from album_caption.places.locate import AGREEING_KM, agree
from album_caption.places.lookup import find_places, towns_named
from album_caption.places.table import Position, km_from, to_point
from album_caption.spelling import fold

_LEAD = "trip to "
"""After these words, a name that is also a word or a person's, such as Nice or Florence, counts as a place."""
_BASIS = Basis(Source.OWNER)


def typed_places(text: str, photos: Sequence[Photo]) -> tuple[Place, ...]:
    """The known places that the text consists of, or else one place that is called just that."""
    text = " ".join(text.split())
    positions = [photo.metadata.position for photo in photos if photo.metadata.position]
    known, rest = list[Place](), _LEAD + text
    for place, start, end in reversed(find_places(rest, positions)):
        # "München" stays "München".
        is_respelt = fold(rest[start:end]) not in (fold(place.name), "the" + fold(place.name))
        known.insert(0, replace(place, name=rest[start:end] if is_respelt else place.name, basis=_BASIS))
        rest = rest[:start] + rest[end:]
    rest = rest.removeprefix(_LEAD).strip(" ,")
    if known and fold(rest) in ("and", "andthe"):
        return tuple(known)
    if known and fold(rest) in ("", "the"):
        # "Lund, Sweden" is one place, and "Paris, Rome" two.
        towns = [place for place in known if place.kind is PlaceKind.TOWN]
        return tuple(towns or known[:1])

    # The photos' position tells whether it may be home. Without one, it counts as if it were.
    position = positions[len(positions) // 2] if positions else None
    named_country = next((place.country for place in known if place.country), None)
    town = rest if "," in text else text
    if len(towns_named(town)):
        country = named_country or (country_of(position) if position and _is_near(town, position) else None)
        return (Place(town, PlaceKind.TOWN, country, position, basis=_BASIS),)
    country = named_country or (country_of(position) if position else None)
    return (Place(text, PlaceKind.OTHER, country, position, takes_at=True, basis=_BASIS),)


def bears_out(own: Place, found: Place) -> bool:
    """Whether a place that was found may lie in or near the one that the owner gives."""
    if own.kind is PlaceKind.OTHER:
        return own.country in (None, found.country)
    if own.kind is PlaceKind.TOWN and not own.country:
        return own.name == found.name or _is_near(own.name, found.position)
    return agree(own, found)


def _is_near(town: str, position: Position | None) -> bool:
    """Whether any town of this name is."""
    return position is not None and bool((km_from(to_point(position), towns_named(town)) <= AGREEING_KM).any())
