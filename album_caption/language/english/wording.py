"""A story in English. Another language is a folder beside this one, with a `render` of its own."""

from album_caption.album import Text
from album_caption.language.english.captions import caption
from album_caption.language.english.descriptions import album_description, passage_sentences
from album_caption.language.english.titles import album_title, event_title
from album_caption.narrative import Story


def render(story: Story, tags: tuple[str, ...]) -> Text:
    occasion = None if story.is_collection else story.whole.occasion
    text = Text(
        title=album_title(story),
        description=album_description(story),
        tags=tags,
        event_titles={event.id: event_title(event, story.whole) for event in story.events},
        event_descriptions={event.id: " ".join(filter(None, passage_sentences(event))) for event in story.events},
        captions={key.file: caption(key, occasion) for key in story.key_photos},
    )
    if not story.options.templates:
        return text
    from album_caption.language.english.templates import Templates

    return Templates(story.options.templates).reword(text, story)
