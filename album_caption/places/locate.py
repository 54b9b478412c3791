"""Giving an album and each of its events its places and landmarks: the owner's word, then GPS, then the pixels."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from album_caption.album import Album
from album_caption.facts import Basis, Place, PlaceKind, Source
from album_caption.photo import Photo, TypedPlace
from album_caption.places.countries import country_of, country_place
from album_caption.places.flights import taken_in_flight
from album_caption.places.lookup import find_places
from album_caption.places.naming import name_places
from album_caption.places.sites import site_at
from album_caption.places.table import to_point

TYPED_SHARE = 0.6
"""The share of the located photos that must have one typed place for it to be their event's."""
AGREEING_KM = 150
"""A place that the owner names is where the photos were taken if they were this near it, in its country."""


def locate(album: Album, owners: Sequence[Place] = (), pictured: Sequence[Place] = ()) -> Album:
    """`owners` are the places that the owner's words name, and `pictured` those that landmarks establish."""
    # An Eiffel Tower in an album called "Las Vegas" is the copy.
    pictured = _possible(pictured, owners)
    grounded = set(_on_the_ground(album.photos))

    def found(photos: Sequence[Photo]) -> tuple[Place, ...]:
        files = {photo.file for photo in photos}
        shown = tuple(place for place in pictured if not files.isdisjoint(place.basis.photos))
        return places_of([photo for photo in photos if photo in grounded]) or shown

    places = with_owners(found(album.photos), owners)
    events = []
    for event in album.events:
        # An event without evidence of its own is where the whole album is.
        inherited = places if len(places) == 1 and not album.is_collection and _lacks_position(event.photos) else ()
        own = places if len(album.events) == 1 else found(event.photos) or inherited
        landmarks = _possible(event.landmarks, owners)
        events.append(replace(event, places=own, countries=countries_of(own), landmarks=landmarks))
    landmarks = _possible(album.landmarks, owners)
    return replace(album, events=tuple(events), places=places, countries=countries_of(places), landmarks=landmarks)


def _possible(seen: Sequence[Place], owners: Sequence[Place]) -> tuple[Place, ...]:
    """Without those that only the pixels suggest, and that lie far from every place that the owner names."""
    if not owners or not all(own.country for own in owners):
        return tuple(seen)
    return tuple(p for p in seen if p.basis.source is not Source.PIXELS or any(agree(own, p) for own in owners))


def places_of(photos: Sequence[Photo]) -> tuple[Place, ...]:
    """What the photos' own metadata says: a place that was typed into it, or else their positions."""
    located = [photo for photo in photos if photo.metadata.position or photo.metadata.typed_place]
    placed = [photo for photo in photos if photo.metadata.position]
    positions = [photo.metadata.position for photo in placed if photo.metadata.position]
    typed = [photo for photo in located if photo.metadata.typed_place]
    if typed and len(typed) >= TYPED_SHARE * len(located) and (place := _typed(typed, positions)):
        return (place,)
    basis = Basis(Source.METADATA, 1.0, tuple(photo.file for photo in placed))
    return tuple(replace(place, basis=basis) for place in name_places(positions))


def countries_of(places: Sequence[Place]) -> tuple[Place, ...]:
    basis = {place.country: place.basis for place in places if place.country}
    return tuple(replace(country_place(code), basis=basis[code]) for code in basis)


def _on_the_ground(photos: Sequence[Photo]) -> list[Photo]:
    positions = [photo.metadata.position for photo in photos]
    if not any(positions):
        return list(photos)
    altitudes = [photo.metadata.altitude for photo in photos]
    flying = taken_in_flight(positions, altitudes, [None if photo.has_day_only else photo.instant for photo in photos])
    return [photo for photo, is_flying in zip(photos, flying, strict=True) if not is_flying]


def _lacks_position(photos: Sequence[Photo]) -> bool:
    return not any(photo.metadata.position for photo in photos)


def _typed(photos: Sequence[Photo], positions: Sequence[tuple[float, float]]) -> Place | None:
    """The smallest place that nearly all these photos have typed into them."""
    records = [photo.metadata.typed_place or TypedPlace() for photo in photos]
    levels = (
        (PlaceKind.TOWN, [record.city or record.location for record in records]),
        (PlaceKind.REGION, [record.state for record in records]),
        (PlaceKind.COUNTRY, [record.country for record in records]),
    )
    for kind, names in levels:
        name, count = Counter(names).most_common(1)[0]
        if not name or count < TYPED_SHARE * len(photos):
            continue
        index = names.index(name)
        position = photos[index].metadata.position
        # A country alone says less than the positions do.
        if kind is not PlaceKind.TOWN and positions:
            return None
        known = [place for place, _, _ in find_places(f"{name}, {records[index].country or ''}", positions)]
        place = next((place for place in known if place.name == name), Place(name, kind))
        country = (position and country_of(position)) or next((each.country for each in known if each.country), None)
        basis = Basis(Source.OWNER, 1.0, tuple(photo.file for photo in photos))
        return replace(place, country=country or None, position=position or place.position, basis=basis)
    return None


def with_owners(found: tuple[Place, ...], owners: Sequence[Place]) -> tuple[Place, ...]:
    """The owner's places, unless the evidence says the same more exactly, or GPS contradicts them."""
    if not owners or not found:
        return tuple(owners) or found
    agreeing = []
    for own in owners:
        if alike := [place for place in found if agree(own, place)]:
            photos = dict.fromkeys(file for place in alike for file in place.basis.photos)
            agreeing.append(replace(own, basis=replace(own.basis, photos=tuple(photos))))
    if not agreeing:
        # Only the photos' own metadata outweighs the owner, and neither the pixels nor an earlier word do.
        is_recorded = found[0].basis.source is not Source.PIXELS and bool(found[0].basis.photos)
        return found if is_recorded else tuple(owners)
    is_vaguer = all(own.kind is PlaceKind.COUNTRY for own in agreeing) and len(found) == 1
    return found if is_vaguer or set(found) == set(agreeing) else tuple(agreeing)


def agree(own: Place, found: Place) -> bool:
    """Whether the place that the owner names holds the one that was found, or is near it."""
    if own.country and found.country and own.country != found.country:
        return False
    if own.name == found.name:
        return True
    if PlaceKind.COUNTRY in (own.kind, found.kind) or not found.position:
        return own.country is not None and own.country == found.country
    site = site_at(found.position)
    if site and any(area.name == own.name for area in site.areas):
        return True
    return own.position is not None and math.dist(to_point(own.position), to_point(found.position)) <= AGREEING_KM
