"""Planning what to say about an album: what it is, where, when, who, and the few highlights."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from album_caption.album import Album, Event
from album_caption.facts import Highlight, Occasion, Place, PlaceKind, Source
from album_caption.narrative import Item, Mood, OwnText, Passage, Role, Story
from album_caption.photo import Precision
from album_caption.story.calendar import day_of, span_of
from album_caption.story.items import as_items, ending_of, main_setting, role_of, worth_telling
from album_caption.story.tags import album_tags
from album_caption.subjects.vocabulary import is_room, lineage, load_vocabulary

MOST_ITEMS = {"short": 3, "medium": 7, "long": 9}
"""How many landmarks and highlights a description tells, by `--length`."""
EVENT_ITEMS = 3
MOST_STOPS, MOST_DAYS = 4, 21
MAIN_LANDMARK_SHARE = 0.5
MOOD_VOTE, MOOD_SHARE = 0.5, 0.33
"""The share of the class vote, or else of the photos, that sets the tone where no occasion does."""
OCCASION_DAYS = 3
"""A party or a match does not last longer. It is only a part of an album that does."""
HOUSE_ROOMS = 4
"""Photos of this many rooms, and of no occasion, are photos of a house."""
STRAY_SHARE = 0.1
"""An event with less than this share of the photos, days from the others, does not stretch the album's dates."""

_MOODS = {
    Mood.GATHERING: "wedding birthday graduation christmas halloween party meal family_gathering religious "
    "concert theater sports conference protest",
    Mood.VISIT: "zoo museum theme_park",
    Mood.OUTDOORS: "hiking camping beach ski nature_trip road_trip cruise",
    Mood.SIGHTSEEING: "city_trip architecture",
}
_MOOD_OF_CLASS = {name: mood for mood, names in _MOODS.items() for name in names.split()}
_PLACELESS = (Mood.SIGHTSEEING, Mood.PORTRAIT, Mood.CLOSEUP, Mood.HOUSE, Mood.MIXED)
"""These are not told as happening in one setting."""
_MOOD_OF_ROLE = {Role.SIGHT: Mood.SIGHTSEEING, Role.SCENERY: Mood.OUTDOORS}


def plan_story(album: Album, corrections: OwnText) -> Story:
    placed = (place.position for place in album.all_places if place.position)
    latitude = next(placed, (None,))[0]
    whole = _passage(album, _main_events(album), latitude, MOST_ITEMS[album.options.length])
    if album.is_collection and not album.occasion:
        whole = replace(whole, mood=Mood.MIXED, setting=None, star=None)
    days = _days(album) if album.options.length == "long" else []
    return Story(
        whole=replace(whole, stops=_stops(album)),
        events=tuple(_passage(event, [event], latitude, EVENT_ITEMS) for event in album.events),
        days=tuple(_passage(day, [day], latitude, EVENT_ITEMS) for day in days),
        key_photos=tuple(album.key_photos),
        options=album.options,
        is_collection=album.is_collection,
        name=album.name,
        context=album.context,
        people=album.people,
        main_people=album.main_people,
        tags=album_tags(album),
        learned_tags=album.learned_tags,
        corrections=corrections,
    )


def _passage(part: Album | Event, events: Sequence[Event], latitude: float | None, most: int) -> Passage:
    photos, span, mood = part.photos, span_of(events, latitude), _mood(part) or _mood_shown(part)
    if span and span.days and span.days > OCCASION_DAYS and mood in (Mood.GATHERING, Mood.PASTIME):
        span = replace(span, days=None)
    # Several sights by name say more than "ancient ruins".
    occasion = None if mood is Mood.SIGHTSEEING and len(part.landmarks) > 1 and _is_pictured(part) else part.occasion
    highlights = worth_telling(part.highlights, occasion, mood, len(photos))
    landmarks = part.landmarks[: max(1, 2 * most // 3)]

    star = _star(part.highlights, part.occasion) if mood in (Mood.PORTRAIT, Mood.CLOSEUP) else None
    setting = None if landmarks or mood in _PLACELESS else main_setting(highlights, len(photos))
    ending = ending_of(highlights, [photo.file for photo in photos]) if span and span.days == 1 else None
    highlights = [each for each in highlights if each not in (star, ending)]
    if landmarks:
        # "A bridge" says nothing beside the Rialto Bridge.
        on_landmarks = {file for place in part.landmarks for file in place.basis.photos}
        highlights = [each for each in highlights if not _is_the_landmark(each, on_landmarks)]

    first_day = span and day_of(span.start)
    day_of_file = {photo.file: (day_of(photo.taken) - first_day).days for photo in photos if photo.taken and first_day}
    main = (place for place in landmarks if len(place.basis.photos) >= MAIN_LANDMARK_SHARE * len(photos))
    return Passage(
        id=part.id if isinstance(part, Event) else "",
        photos=len(photos),
        mood=mood,
        seed=zlib.crc32(photos[0].fingerprint.encode()),
        class_name=part.vote.name,
        occasion=occasion,
        span=span,
        places=part.places,
        landmarks=landmarks,
        main_landmark=next(main, None),
        setting=setting.tag if setting else None,
        star=star,
        items=tuple(_first(as_items(highlights, [photo.file for photo in photos], day_of_file), most - len(landmarks))),
        ending=ending,
    )


def _is_pictured(part: Album | Event) -> bool:
    return part.occasion is not None and part.occasion.basis.source is Source.PIXELS


def _first(items: Sequence[Item], most: int) -> list[Item]:
    """The most important items. Rooms and plain details come on top, since they only fill gaps."""
    fillers = [item for item in items if item.is_filler]
    return [item for item in items if not item.is_filler][:most] + fillers


def _mood(part: Album | Event) -> Mood | None:
    subject = load_vocabulary().get(part.occasion.tag) if part.occasion else None
    if subject:
        if subject.is_solemn:
            return Mood.SOLEMN
        if subject.kind == "animal":
            return Mood.PORTRAIT
        if not subject.is_event and subject.kind not in ("setting", "occasion"):
            return Mood.CLOSEUP
        if subject.kind == "activity" and _MOOD_OF_CLASS.get(subject.album_class) is not Mood.OUTDOORS:
            return Mood.PASTIME
        if subject.album_class in _MOOD_OF_CLASS:
            return _MOOD_OF_CLASS[subject.album_class]
        if subject.kind == "setting":
            return Mood.OUTDOORS if role_of(subject.tag) is Role.SCENERY else Mood.VISIT
        return Mood.GATHERING
    if part.landmarks and _MOOD_OF_CLASS.get(part.vote.name) is not Mood.OUTDOORS:
        return Mood.SIGHTSEEING
    return _MOOD_OF_CLASS.get(part.vote.name) if part.vote.confidence >= MOOD_VOTE else None


def _mood_shown(part: Album | Event) -> Mood:
    """For photos of no known occasion: whether they are mostly of towns, of scenery or of company."""
    telling = [each for each in part.highlights if load_vocabulary()[each.tag].kind != "detail"]
    rooms = sum(is_room(each.tag) for each in telling)
    if rooms >= HOUSE_ROOMS or rooms == len(telling) > 1:
        return Mood.HOUSE
    if telling and role_of(telling[0].tag) is Role.THING and len(telling[0].basis.photos) >= len(part.photos) / 2:
        return Mood.CLOSEUP
    showing: dict[Mood, set[str]] = defaultdict(set)
    for highlight in part.highlights:
        by_class = _MOOD_OF_CLASS.get(load_vocabulary()[highlight.tag].album_class)
        is_detail = load_vocabulary()[highlight.tag].kind == "detail"
        if mood := by_class if is_detail else _MOOD_OF_ROLE.get(role_of(highlight.tag)):
            showing[mood].update(highlight.basis.photos)
    # A garden or a games room is a sight only among streets.
    if "townscape" not in [each.tag for each in part.highlights]:
        showing.pop(Mood.SIGHTSEEING, None)
    mood = max(showing, key=lambda mood: len(showing[mood]), default=Mood.MIXED)
    return mood if len(showing[mood]) >= MOOD_SHARE * len(part.photos) else Mood.MIXED


def _star(highlights: Sequence[Highlight], occasion: Occasion | None) -> Highlight | None:
    if not occasion or occasion.tag not in load_vocabulary():
        return highlights[0]
    kin = [each for each in highlights if occasion.tag in lineage(each.tag)]
    return max(kin, key=lambda each: len(each.basis.photos), default=Highlight(occasion.tag, occasion.basis))


def _is_the_landmark(highlight: Highlight, on_landmarks: set[str]) -> bool:
    shared = on_landmarks.intersection(highlight.basis.photos)
    return role_of(highlight.tag) is Role.SIGHT and 2 * len(shared) >= len(highlight.basis.photos)


def _main_events(album: Album) -> Sequence[Event]:
    """The events, without a stray snap from another trip."""
    sizes = Counter[int]()
    for event in album.events:
        sizes[event.trip] += len(event.photos)
    trip, size = sizes.most_common(1)[0]
    if size < (1 - STRAY_SHARE) * len(album.photos):
        return album.events
    return [event for event in album.events if event.trip == trip]


def _stops(album: Album) -> tuple[Place, ...]:
    """The most photographed places of a tour that the album's own places do not name, in order."""
    sizes = Counter[Place]()
    by_name: dict[str, Place] = {}
    for event in album.events:
        for place in event.places:
            if place.kind is not PlaceKind.COUNTRY and place.name not in [own.name for own in album.places]:
                sizes[by_name.setdefault(place.name, replace(place, is_near=False))] += len(event.photos)
    largest = {place for place, _ in sizes.most_common(MOST_STOPS)}
    return tuple(place for place in sizes if place in largest) if len(largest) > 1 else ()


def _days(album: Album) -> list[Event]:
    """Each day's events as one, if there are several days and not too many."""
    by_day = defaultdict(list)
    for event in album.events:
        if event.start and event.precision in (Precision.TIME, Precision.DAY):
            by_day[event.start.date() if event.has_days_only else day_of(event.start)].append(event)
    days = []
    for events in by_day.values():
        largest_first = sorted(events, key=lambda event: -len(event.photos))
        highlights = {each.tag: each for event in largest_first for each in event.highlights[:EVENT_ITEMS]}
        days.append(
            replace(
                largest_first[0],
                photos=tuple(photo for event in events for photo in event.photos),
                landmarks=tuple(dict.fromkeys(place for event in events for place in event.landmarks)),
                highlights=tuple(highlights.values()),
            )
        )
    largest = sorted(days, key=lambda day: -len(day.photos))[:MOST_DAYS]
    return [day for day in days if day in largest] if len(days) > 1 else []
