"""Dropping what an audience must not learn. Facts are dropped whole, and no sentence is ever cut."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from album_caption.album import UNKNOWN, Album, KeyPhoto, Vote
from album_caption.facts import Name, Occasion, Place, Tag, TagKind
from album_caption.narrative import OwnText, Passage, Story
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
                vote=_vote(event.vote, audience),
                occasion=_occasion(event.occasion, audience),
                places=_places(event.places, audience),
                countries=_places(event.countries, audience),
                landmarks=_places(event.landmarks, audience),
                key_photos=tuple(_key_photo(key, audience) for key in event.key_photos),
            )
        )
    return replace(
        album,
        events=tuple(events),
        name=_name(album.name, audience),
        context=_typed(album.context, audience),
        vote=_vote(album.vote, audience),
        occasion=_occasion(album.occasion, audience),
        places=_places(album.places, audience),
        countries=_places(album.countries, audience),
        landmarks=_places(album.landmarks, audience),
        learned_tags=_tags(album.learned_tags, audience),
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
    """The captioner reads signs and is steered by the owner's keywords, so it too can say a name."""
    key = replace(
        key,
        landmark=_place(key.landmark, audience),
        candidates=tuple(each for each in key.candidates if audience.may_read_caption(each.text)),
        draft=key.draft if audience.may_read_caption(key.draft) else "",
        keywords=tuple(each for each in key.keywords if audience.may_read_caption(each.word)),
    )
    return replace(key, people=(), portrait_of=None) if audience.withholds_people else key


def _places(places: Sequence[Place], audience: Audience) -> tuple[Place, ...]:
    return tuple(place for place in places if _place(place, audience))


def _place(place: Place | None, audience: Audience) -> Place | None:
    return place if place and audience.may_know(place) else None


def _occasion(occasion: Occasion | None, audience: Audience) -> Occasion | None:
    """`--class` takes any word, and the owner's own classes have any name."""
    if occasion is None:
        return None
    subject = load_vocabulary().get(occasion.tag)
    is_ours = subject and (subject.title, subject.phrase) == (occasion.title, occasion.phrase)
    if is_ours or all(map(audience.may_read, (occasion.tag, occasion.title, occasion.phrase))):
        return occasion
    return None


def _vote(vote: Vote, audience: Audience) -> Vote:
    """A page that explains itself lists the classes by name."""
    shares = tuple((name, share) for name, share in vote.shares if audience.may_read(name))
    return replace(vote, name=_typed(vote.name, audience) or UNKNOWN, shares=shares)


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


def _corrections(corrections: OwnText, audience: Audience) -> OwnText:
    """Where the owner's text says something withheld, ours is used."""

    def readable(texts: Mapping[str, str]) -> dict[str, str]:
        return {key: text for key, text in texts.items() if audience.may_read(text)}

    return OwnText(
        title=_typed(corrections.title, audience),
        description=_typed(corrections.description, audience),
        tags=corrections.tags and tuple(filter(audience.may_read, corrections.tags)),
        event_titles=readable(corrections.event_titles),
        event_descriptions=readable(corrections.event_descriptions),
        captions=readable(corrections.captions),
    )


def _typed(text: str | None, audience: Audience) -> str | None:
    return text if text is not None and audience.may_read(text) else None
