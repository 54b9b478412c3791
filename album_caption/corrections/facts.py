"""Correcting what an album or event is about, where it was and what it shows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from album_caption.album import UNKNOWN, Album, Event, KeyPhoto
from album_caption.corrections.layers import MOST
from album_caption.facts import Basis, Place, PlaceKind, Source
from album_caption.options import AlbumOptions
from album_caption.spelling import fold
from album_caption.subjects.vocabulary import lineage, load_vocabulary

Part = TypeVar("Part", Album, Event)


def with_context(album: Album, context: str | None) -> Album:
    """Tell the owner's words, and take from them the occasion and the place that they name."""
    if not context:
        return album
    from album_caption.occasions.choice import occasion_of
    from album_caption.occasions.recognition import without_other_festivals
    from album_caption.owner_words.reading import read_context
    from album_caption.places.locate import with_owners

    words = read_context(context, album.photos, album.known_names)
    album = replace(album, context=context)
    places = with_owners(album.places, words.places)
    if places != album.places:
        album = _moved_whole(album, places)

    subject, old = words.subject, album.occasion
    # The pixels may say it more exactly: Christmas baking, where the owner says Christmas.
    if not subject or album.options.class_name or (old and subject.tag in _lineage(old.tag)):
        return album
    occasion = occasion_of(subject, Basis(Source.OWNER))
    class_name = (subject.album_class or UNKNOWN) if subject.kind == "occasion" else None

    def retold(part: Part) -> Part:
        if class_name is None:
            return replace(part, occasion=occasion)
        vote = replace(part.vote, name=class_name, confidence=1.0)
        return replace(part, occasion=occasion, vote=vote)

    events = tuple(retold(event) if event.occasion == old else event for event in album.events)
    return without_other_festivals(replace(retold(album), events=events))


def with_places(album: Album, whole: str | None, by_subfolder: Mapping[str, str]) -> Album:
    """The album at the place that is given for it, and its events at those that are given for their subfolders."""
    if whole:
        from album_caption.corrections.places import typed_places

        album = _moved_whole(album, typed_places(whole, album.photos))
    for subfolder, text in by_subfolder.items():
        if not (subfolder and text) or text == whole:
            continue
        events = []
        for event in album.events:
            inside = sum(photo.file.startswith(subfolder) for photo in event.photos)
            events.append(with_place(event, text) if inside >= MOST * len(event.photos) else event)
        album = with_moved_events(album, events)
    return album


def with_moved_events(album: Album, events: Sequence[Event]) -> Album:
    """The album with these as its events. A place that all of them have left gives way to their new ones."""
    remaining = {place for event in events for place in event.places}
    places: list[Place] = []
    for place in album.places:
        moved = [new for old, new in zip(album.events, events, strict=True) if place in old.places]
        if moved and place not in remaining:
            places += [new for event in moved for new in event.places]
        else:
            places.append(place)
    album = replace(album, events=tuple(events))
    return album if tuple(places) == album.places else _moved(album, tuple(dict.fromkeys(places)))


def with_place(part: Part, text: str) -> Part:
    from album_caption.corrections.places import typed_places

    return _moved(part, typed_places(text, part.photos))


def with_class(part: Part, word: str, options: AlbumOptions) -> Part:
    """`word` is as for `--class`."""
    from album_caption.classes.weights import load_weights
    from album_caption.models.specs import ENCODER
    from album_caption.occasions.recognition import given_class

    name, occasion = given_class(word, load_weights(options.weights, str(ENCODER)))
    return replace(part, vote=replace(part.vote, name=name, confidence=1.0), occasion=occasion)


def without_highlights(album: Album, names: Sequence[str]) -> Album:
    """Drop these subjects and landmarks, and any narrower subject, from every fact and caption."""
    if not names:
        return album
    dropped = set(map(fold, names))
    said = words_for(names)

    def is_kept(name: str) -> bool:
        return dropped.isdisjoint(map(fold, _lineage(name)))

    def cleared(part: Part) -> Part:
        if part.occasion and not is_kept(part.occasion.tag):
            part = replace(part, occasion=None, vote=replace(part.vote, name=UNKNOWN, confidence=0.0))
        return replace(
            part,
            highlights=tuple(highlight for highlight in part.highlights if is_kept(highlight.tag)),
            landmarks=tuple(place for place in part.landmarks if is_kept(place.name)),
        )

    def cleared_key(key: KeyPhoto) -> KeyPhoto:
        return replace(
            key,
            subjects=tuple(filter(is_kept, key.subjects)),
            landmark=key.landmark if key.landmark and is_kept(key.landmark.name) else None,
            candidates=tuple(candidate for candidate in key.candidates if not said.search(candidate.text)),
        )

    events = [replace(cleared(event), key_photos=tuple(map(cleared_key, event.key_photos))) for event in album.events]
    return replace(cleared(album), events=tuple(events))


def words_for(names: Sequence[str]) -> re.Pattern[str]:
    """Finds any of these in a sentence, also in the plural."""
    return re.compile("|".join(rf"\b{re.escape(name)}(e?s)?\b" for name in names), re.IGNORECASE)


def _moved_whole(album: Album, places: tuple[Place, ...]) -> Album:
    """An event keeps a place of its own, such as a stop on a tour, unless the whole album was elsewhere."""
    from album_caption.corrections.places import bears_out

    was_elsewhere = not any(bears_out(place, found) for place in places for found in set(album.all_places))
    is_wider = all(place.kind in (PlaceKind.COUNTRY, PlaceKind.REGION) for place in places)
    events = []
    for event in album.events:
        is_own = event.places and (event.places != album.places or is_wider)
        events.append(event if is_own and not was_elsewhere else _moved(event, places))
    return replace(_moved(album, places), events=tuple(events))


def _moved(part: Part, places: tuple[Place, ...]) -> Part:
    """At these places, and without what says that it was elsewhere."""
    from album_caption.corrections.places import bears_out
    from album_caption.places.locate import countries_of

    def fits(landmark: Place) -> bool:
        return any(bears_out(place, landmark) for place in places)

    part = replace(part, places=places, countries=countries_of(places), landmarks=tuple(filter(fits, part.landmarks)))
    if isinstance(part, Event):
        keys = [
            key if not key.landmark or fits(key.landmark) else replace(key, landmark=None) for key in part.key_photos
        ]
        return replace(part, key_photos=tuple(keys))
    name = part.name
    if name and name.places and not name.is_typed and not any(place.name in name.places for place in places):
        return replace(part, name=None)
    return part


def _lineage(name: str) -> Sequence[str]:
    return lineage(name) if name in load_vocabulary() else [name]
