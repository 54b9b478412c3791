"""The second half of the method: from an album's facts to its text. It needs no model, and no photo is opened."""

from dataclasses import replace

from album_caption.album import Album
from album_caption.language.english import wording
from album_caption.story.approved import with_approved
from album_caption.story.audience import OWNER, Audience
from album_caption.story.corrections import corrected, corrections_of
from album_caption.story.plan import plan_story
from album_caption.story.redaction import redact, redact_album
from album_caption.story.tags import final_tags


def tell(album: Album, audience: Audience = OWNER) -> Album:
    """The album with its text for this audience, and without the facts that are withheld from them."""
    if not album.options.names:
        audience = replace(audience, withholds_people=True, people=audience.people.union(album.known_names))
    story = redact(plan_story(album, corrections_of(album)), audience)
    own, learned = ([tag for tag in tags if album.keeps_tag(tag.text)] for tags in (story.tags, story.learned_tags))
    ours = wording.render(story, final_tags(own, learned, album.options.tags))
    if album.approved:
        ours = with_approved(ours, album.approved, audience)
        ours = replace(ours, tags=tuple(filter(album.keeps_tag, ours.tags)))
    told = redact_album(album, audience).with_text(corrected(ours, story.corrections))
    return replace(told, worded=ours)
