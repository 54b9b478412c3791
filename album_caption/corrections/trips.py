"""Joining the trips that a corrected event spans."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from album_caption.album import Album
from album_caption.corrections.events import facts_in
from album_caption.corrections.layers import Layer
from album_caption.hiding.ids import file_id


def joined_trips(trips: Iterable[Album], layers: Sequence[Layer]) -> Iterator[Album]:
    """Yield each trip as soon as it is known that no event goes on into a later one."""
    spans = []
    for layer in layers:
        for event in layer.settings.corrections.events:
            if event.last:
                spans.append((layer.settings.ref(event.first).ids, layer.settings.ref(event.last).ids))
    waiting: list[tuple[Album, set[str]]] = []
    for trip in trips:
        ids = {file_id(photo.fingerprint) for photo in trip.photos}
        closed = [first for first, last in spans if last & ids]
        start = next((n for n, (_, own) in enumerate(waiting) if any(first & own for first in closed)), len(waiting))
        for earlier, own in reversed(waiting[start:]):
            trip, ids = _joined(earlier, trip), own | ids
        waiting[start:] = [(trip, ids)]
        spans = [(first, last) for first, last in spans if not last & ids]
        while waiting and not any(first & waiting[0][1] for first, _ in spans):
            yield waiting.pop(0)[0]
    # The last photo of an event is hidden or gone.
    yield from (trip for trip, _ in waiting)


def _joined(first: Album, second: Album) -> Album:
    """The larger says what it is about."""
    from album_caption.places.locate import countries_of, places_of

    larger, smaller = sorted((first, second), key=lambda trip: -len(trip.photos))
    photos = first.photos + second.photos
    files = {photo.file for photo in photos}
    places = larger.places if larger.places == smaller.places else places_of(photos) or larger.places
    return replace(
        larger,
        events=(*first.events, *(replace(event, trip=first.events[0].trip) for event in second.events)),
        skipped=first.skipped + second.skipped,
        places=places,
        countries=countries_of(places),
        landmarks=facts_in([*larger.landmarks, *smaller.landmarks], files),
        highlights=facts_in([*larger.highlights, *smaller.highlights], files),
        people=tuple(dict.fromkeys(larger.people + smaller.people)),
    )
