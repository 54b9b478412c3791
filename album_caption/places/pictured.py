"""The landmarks that an album's photos show, as facts of the album and its events."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from album_caption.album import Album, Event
from album_caption.facts import Basis, Place, PlaceKind, Source
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.photo import Photo
from album_caption.places.landmarks import SeenPlace, Sighting, find_landmarks, place_from_landmarks

MOST_PLACES = 3
_KINDS = {"town": PlaceKind.TOWN, "area": PlaceKind.REGION, "island": PlaceKind.ISLAND, "park": PlaceKind.PARK}


def with_landmarks(album: Album, embeddings: Embeddings) -> tuple[Album, list[Place]]:
    """The album with its landmarks, and the places that those give away without GPS."""
    photos = album.photos
    sightings = find_landmarks(vectors_of(photos, embeddings), [photo.metadata.position for photo in photos])
    landmarks = tuple(_landmark(sighting, photos) for sighting in sightings)
    landmark_in = {file: landmark for landmark in landmarks for file in landmark.basis.photos}
    events = tuple(replace(event, landmarks=_shown_in(event, landmark_in)) for event in album.events)
    places = [_place(seen, photos) for seen in place_from_landmarks(sightings)[:MOST_PLACES]]
    return replace(album, events=events, landmarks=landmarks), places


def _landmark(sighting: Sighting, photos: Sequence[Photo]) -> Place:
    landmark = sighting.landmark
    return Place(
        landmark.name,
        PlaceKind.LANDMARK,
        None if landmark.is_on_border else landmark.country,
        landmark.position,
        has_article=landmark.has_article,
        basis=_basis(sighting, photos, Source.METADATA if sighting.has_position else Source.PIXELS),
    )


def _place(seen: SeenPlace, photos: Sequence[Photo]) -> Place:
    return Place(
        seen.name,
        _KINDS.get(seen.kind, PlaceKind.LANDMARK),
        seen.country,
        seen.position,
        has_article=seen.has_article,
        takes_on=seen.kind == "island",
        basis=_basis(seen, photos, Source.PIXELS),
    )


def _basis(seen: Sighting | SeenPlace, photos: Sequence[Photo], source: Source) -> Basis:
    return Basis(source, round(seen.confidence, 3), tuple(photos[index].file for index in seen.photos))


def _shown_in(event: Event, landmark_in: Mapping[str, Place]) -> tuple[Place, ...]:
    files = defaultdict(list)
    for photo in event.photos:
        if photo.file in landmark_in:
            files[landmark_in[photo.file]].append(photo.file)
    shown = [replace(place, basis=replace(place.basis, photos=tuple(own))) for place, own in files.items()]
    return tuple(sorted(shown, key=lambda landmark: -len(landmark.basis.photos)))
