"""Merging, splitting, dating and naming events. A new event takes its facts from those that its photos were in."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TypeVar

from album_caption.album import Album, Event
from album_caption.correction_records import OWNER, EventCorrection, date_stamp
from album_caption.corrections.facts import with_class, with_moved_events, with_place
from album_caption.facts import Highlight, Light, Place
from album_caption.photo import Photo

Fact = TypeVar("Fact", Highlight, Place)


def with_events(album: Album, corrections: Sequence[EventCorrection]) -> Album:
    if not corrections:
        return album
    files = [photo.file for photo in album.photos]
    order = {file: index for index, file in enumerate(files)}
    sources = [event.id for event in album.events for _ in event.photos]
    labels: list[Hashable] = list(sources)
    for number, correction in enumerate(corrections):
        if correction.last:
            start, end = sorted((order[correction.first], order[correction.last]))
            labels[start : end + 1] = [number] * (end + 1 - start)

    # What comes before and after a span that was cut out of an event's middle makes two events.
    runs, run = {}, 0
    for index, file in enumerate(files):
        run += index > 0 and labels[index] != labels[index - 1]
        runs[file] = run
    album = regrouped(album, runs)

    events = list(album.events)
    for number, correction in enumerate(corrections):
        # A later span may have taken some of its photos, or all.
        file = correction.first
        if correction.last:
            file = next((file for file, label in zip(files, labels, strict=True) if label == number), "")
        if file:
            events[runs[file]] = _corrected(events[runs[file]], correction, album)
    return _as_whole(with_moved_events(album, events), corrections)


def with_dates(album: Album, dates: Mapping[str, str]) -> Album:
    """Give each photo without a date of its own that of its subfolder. Such photos are events apart from the dated."""
    if not any(dates.values()):
        return album
    groups: dict[str, Hashable] = {}
    events = []
    for event in album.events:
        photos = {}
        for photo in event.photos:
            typed = [date for subfolder, date in dates.items() if photo.file.startswith(subfolder)]
            date = typed[-1] if typed and lacks_date(photo) else ""
            photos[photo.file] = _dated(photo, date)
            groups[photo.file] = (event.id, date)
        keys = tuple(replace(key, photo=photos[key.file]) for key in event.key_photos)
        events.append(replace(event, photos=tuple(photos.values()), key_photos=keys))
    album = regrouped(replace(album, events=tuple(events)), groups)
    return replace(album, events=_in_order(album.events))


def regrouped(album: Album, groups: Mapping[str, Hashable]) -> Album:
    """The album with one event for each group. `groups` has each photo's, by its file."""
    members: dict[Hashable, list[tuple[Photo, Event]]] = defaultdict(list)
    for event in album.events:
        for photo in event.photos:
            members[groups[photo.file]].append((photo, event))
    events, uses = [], Counter[str]()
    for pairs in members.values():
        event = _event_of(pairs)
        uses[event.id] += 1
        events.append(replace(event, id=f"{event.id}-{uses[event.id]}") if uses[event.id] > 1 else event)
    return replace(album, events=tuple(events))


def _event_of(pairs: Sequence[tuple[Photo, Event]]) -> Event:
    """One event of these photos, each of which comes with the event that it was in."""
    first, photos = pairs[0][1], tuple(photo for photo, _ in pairs)
    if photos == first.photos:
        return first
    from album_caption.places.locate import countries_of, places_of

    by_id = {event.id: event for _, event in pairs}
    sources = [by_id[name] for name, _ in Counter(event.id for _, event in pairs).most_common()]
    files = {photo.file for photo in photos}
    keys = {key.file: key for event in sources for key in event.key_photos}
    places = tuple(dict.fromkeys(place for event in by_id.values() for place in event.places))
    if len(places) > 1:
        places = places_of(photos) or places
    event = replace(
        sources[0],
        id=first.id,
        trip=first.trip,
        photos=photos,
        places=places,
        countries=countries_of(places),
        landmarks=facts_in([place for event in sources for place in event.landmarks], files),
        highlights=facts_in([highlight for event in sources for highlight in event.highlights], files),
        light=first.light if all(event.light is first.light for event in sources) else Light.UNKNOWN,
        key_photos=tuple(keys[photo.file] for photo in photos if photo.file in keys),
    )
    if event.start and photos[0] != first.photos[0]:
        return replace(event, id=f"{event.start:%Y%m%d-%H%M%S}")
    return event


def facts_in(facts: Sequence[Fact], files: set[str]) -> tuple[Fact, ...]:
    """The facts that these photos support, each once and with just those photos."""
    kept: dict[str, Fact] = {}
    for fact in facts:
        if photos := tuple(file for file in fact.basis.photos if file in files):
            name = fact.tag if isinstance(fact, Highlight) else fact.name
            earlier = kept[name].basis.photos if name in kept else ()
            kept[name] = replace(kept.get(name, fact), basis=replace(fact.basis, photos=earlier + photos))
    return tuple(kept.values())


def _corrected(event: Event, correction: EventCorrection, album: Album) -> Event:
    if correction.place:
        event = with_place(event, correction.place)
    if correction.class_name:
        event = with_class(event, correction.class_name, album.options)
    return replace(
        event, title=correction.title or event.title, description=correction.description or event.description
    )


def _as_whole(album: Album, corrections: Sequence[EventCorrection]) -> Album:
    """An album of one event is where and what that event is said to be."""
    if len(album.events) > 1:
        return album
    for correction in corrections:
        if correction.place:
            album = with_place(album, correction.place)
        if correction.class_name:
            album = with_class(album, correction.class_name, album.options)
    return album


def lacks_date(photo: Photo) -> bool:
    from album_caption.owner_words.folder_dates import FOLDER

    stamp = photo.metadata.stamp
    # A photo that knows only its day has no `taken` when it lies among timed ones.
    return stamp is None or stamp.source == FOLDER or not (photo.taken or stamp.has_day_only)


def _dated(photo: Photo, date: str) -> Photo:
    stamp = date_stamp(date)
    if stamp is None:
        return photo
    instant = (stamp.time - datetime(1970, 1, 1)).total_seconds()
    return replace(photo, metadata=replace(photo.metadata, stamp=stamp), taken=stamp.time, instant=instant)


def _in_order(events: Sequence[Event]) -> tuple[Event, ...]:
    """By time, the undated last. One that the owner has dated is a trip of its own, apart from the dated ones."""
    if len(events) == 1:
        return tuple(events)
    trips: dict[Hashable, int] = {}
    first_trip = min(event.trip for event in events)
    ordered = []
    for event in sorted(events, key=lambda event: event.start or datetime.max):
        stamp = event.photos[0].metadata.stamp
        trip = stamp.time if stamp and stamp.source == OWNER else event.trip
        ordered.append(replace(event, trip=trips.setdefault(trip, first_trip + len(trips))))
    return tuple(ordered)
