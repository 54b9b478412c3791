"""An approved album's text, which takes the place of what we would say now."""

from collections.abc import Mapping
from dataclasses import replace

from album_caption.album import Approved, Text
from album_caption.story.audience import Audience


def with_approved(ours: Text, approved: Approved, audience: Audience) -> Text:
    """Each approved part that the audience may read. Ours stands in for any other, and for what is new."""
    # The text may name a person or a place that the album's facts no longer hold.
    if audience.withholds_people:
        audience = replace(audience, people=audience.people.union(approved.people))
    if audience.may_be_home:
        audience = replace(audience, towns=audience.towns.union(set(approved.places) - audience.public_places))

    def readable(text: str | None, otherwise: str) -> str:
        return text if text is not None and audience.may_read(text) else otherwise

    def each(texts: Mapping[str, str], otherwise: Mapping[str, str]) -> dict[str, str]:
        return {key: readable(texts.get(key), text) for key, text in otherwise.items()}

    text = approved.text
    private_tags = approved.keywords if audience.withholds_people else ()
    return Text(
        title=readable(text.title, ours.title),
        description=readable(text.description, ours.description),
        tags=tuple(tag for tag in text.tags if tag not in private_tags and audience.may_read(tag)),
        event_titles=each(text.event_titles, ours.event_titles),
        event_descriptions=each(text.event_descriptions, ours.event_descriptions),
        captions=each(text.captions, ours.captions),
    )
