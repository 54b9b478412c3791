"""Dropping what an audience must not learn. Facts are dropped whole, and no sentence is ever cut."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from album_caption.album import Album, KeyPhoto
from album_caption.facts import Name, Occasion, Place, Source, Tag, TagKind
from album_caption.narrative import Corrections, Passage, Story
from album_caption.story.audience import Audience
from album_caption.subjects.vocabulary import load_vocabulary


def redact(story: Story, audience: Audience) -> Story:
    """The story without the withheld people and places, and without any text of the owner's that names one."""
    return replace(
        story,
        whole=_passage(story.whole, audience),
        events=tuple(_passage(event, audience) for event in story.events),
        days=tuple(_passage(day, audience) for day in story.days),
        key_photos=tuple(_key_photo(key, audience) for key in story.key_photos),
        name=_name(story.name, audience),
        context=_typed(story.context, audience),
        people=() if audience.withholds_people else story.people,
        main_people=() if audience.withholds_people else story.main_people,
        tags=_tags(story.tags, audience),
        learned_tags=_tags(story.learned_tags, audience),
        corrections=_corrections(story.corrections, audience),
    )


def redact_album(album: Album, audience: Audience) -> Album:
    """The same for the album's own facts, so that no writer can come upon a withheld one."""
    events = []
    for event in album.events:
        events.append(
            replace(
                event,
                occasion=_occasion(event.occasion, audience),
                places=_places(event.places, audience),
                landmarks=_places(event.landmarks, audience),
                key_photos=tuple(_key_photo(key, audience) for key in event.key_photos),
            )
        )
    return replace(
        album,
        events=tuple(events),
        name=_name(album.name, audience),
        context=_typed(album.context, audience),
        occasion=_occasion(album.occasion, audience),
        places=_places(album.places, audience),
        landmarks=_places(album.landmarks, audience),
        people=() if audience.withholds_people else album.people,
        main_people=() if audience.withholds_people else album.main_people,
    )


def _passage(passage: Passage, audience: Audience) -> Passage:
    return replace(
        passage,
        occasion=_occasion(passage.occasion, audience),
        places=_places(passage.places, audience),
        stops=_places(passage.stops, audience),
        landmarks=_places(passage.landmarks, audience),
        main_landmark=_place(passage.main_landmark, audience),
    )


def _key_photo(key: KeyPhoto, audience: Audience) -> KeyPhoto:
    key = replace(key, landmark=_place(key.landmark, audience))
    return replace(key, people=(), portrait_of=None) if audience.withholds_people else key


def _places(places: Sequence[Place], audience: Audience) -> tuple[Place, ...]:
    return tuple(place for place in places if _place(place, audience))


def _place(place: Place | None, audience: Audience) -> Place | None:
    # A tour's stops are told without "near", so both forms count.
    if place is None or place in audience.places or replace(place, is_near=not place.is_near) in audience.places:
        return None
    return place


def _occasion(occasion: Occasion | None, audience: Audience) -> Occasion | None:
    """`--class` takes any word, and so may hold a name."""
    is_typed = occasion and occasion.basis.source is Source.OWNER and occasion.tag not in load_vocabulary()
    return None if occasion and is_typed and not audience.may_read(occasion.title) else occasion


def _name(name: Name | None, audience: Audience) -> Name | None:
    return name if name and audience.may_read(name.text) else None


def _tags(tags: Sequence[Tag], audience: Audience) -> tuple[Tag, ...]:
    def is_allowed(tag: Tag) -> bool:
        if tag.place:
            return _place(tag.place, audience) is not None
        if audience.withholds_people and tag.kind in (TagKind.PERSON, TagKind.POSSIBLE_NAME):
            return False
        is_ours = tag.kind in (TagKind.SUBJECT, TagKind.OCCASION) and tag.text in load_vocabulary()
        return is_ours or audience.may_read(tag.text)

    return tuple(filter(is_allowed, tags))


def _corrections(corrections: Corrections, audience: Audience) -> Corrections:
    """Where the owner's text says something withheld, ours is used."""

    def readable(texts: Mapping[str, str]) -> dict[str, str]:
        return {key: text for key, text in texts.items() if audience.may_read(text)}

    return Corrections(
        title=_typed(corrections.title, audience),
        description=_typed(corrections.description, audience),
        tags=corrections.tags and tuple(filter(audience.may_read, corrections.tags)),
        event_titles=readable(corrections.event_titles),
        event_descriptions=readable(corrections.event_descriptions),
        captions=readable(corrections.captions),
    )


def _typed(text: str | None, audience: Audience) -> str | None:
    return text if text is not None and audience.may_read(text) else None
