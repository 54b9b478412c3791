"""Giving an album and each of its events its places."""

from collections.abc import Sequence
from dataclasses import replace

from album_caption.album import Album
from album_caption.facts import Place
from album_caption.photo import Photo
from album_caption.places.naming import name_places


def locate(album: Album) -> Album:
    events = tuple(replace(event, places=places_of(event.photos)) for event in album.events)
    return replace(album, events=events, places=places_of(album.photos))


def places_of(photos: Sequence[Photo]) -> tuple[Place, ...]:
    return name_places([photo.metadata.position for photo in photos if photo.metadata.position])
