"""Dropping what an audience must not learn. Facts are dropped whole, and no sentence is ever cut."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from album_caption.album import Album
from album_caption.facts import Place, Tag, TagKind
from album_caption.narrative import Corrections, Story
from album_caption.story.audience import Audience


def redact(story: Story, audience: Audience) -> Story:
    return replace(
        story,
        album=redact_album(story.album, audience),
        tags=_tags(story.tags, audience),
        learned_tags=_tags(story.learned_tags, audience),
        corrections=_corrections(story.corrections, audience),
    )


def redact_album(album: Album, audience: Audience) -> Album:
    """The album without the withheld people and places."""
    events = []
    for event in album.events:
        keys = event.key_photos
        if audience.withholds_people:
            keys = tuple(replace(key, people=(), portrait_of=None) for key in keys)
        events.append(replace(event, key_photos=keys, places=_places(event.places, audience)))
    return replace(
        album,
        events=tuple(events),
        name=_typed(album.name, audience),
        places=_places(album.places, audience),
        people=() if audience.withholds_people else album.people,
    )


def _places(places: Sequence[Place], audience: Audience) -> tuple[Place, ...]:
    return tuple(place for place in places if place not in audience.places)


def _tags(tags: Sequence[Tag], audience: Audience) -> tuple[Tag, ...]:
    if audience.withholds_people:
        tags = [tag for tag in tags if tag.kind not in (TagKind.PERSON, TagKind.POSSIBLE_NAME)]
    return tuple(tag for tag in tags if tag.kind is TagKind.OCCASION or audience.may_read(tag.text))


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
