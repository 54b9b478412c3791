"""The owner's corrections, which outrank all that we would say."""

from collections.abc import Mapping
from dataclasses import replace

from album_caption.album import Album, Text
from album_caption.narrative import OwnText


def corrections_of(album: Album) -> OwnText:
    """Whatever the caller has changed in the album's text since it was worded."""
    now, worded = album.text, album.worded or Text()
    return OwnText(
        title=now.title if now.title != worded.title else None,
        description=now.description if now.description != worded.description else None,
        tags=now.tags if now.tags != worded.tags else None,
        event_titles=_changed(now.event_titles, worded.event_titles),
        event_descriptions=_changed(now.event_descriptions, worded.event_descriptions),
        captions=_changed(now.captions, worded.captions),
    )


def corrected(text: Text, corrections: OwnText) -> Text:
    """Our text, with the owner's in its place wherever they gave any."""
    whole = {name: getattr(corrections, name) for name in ("title", "description", "tags")}
    return replace(
        text,
        **{name: value for name, value in whole.items() if value is not None},
        event_titles={**text.event_titles, **corrections.event_titles},
        event_descriptions={**text.event_descriptions, **corrections.event_descriptions},
        captions={**text.captions, **corrections.captions},
    )


def _changed(now: Mapping[str, str], worded: Mapping[str, str]) -> dict[str, str]:
    return {key: text for key, text in now.items() if text != worded.get(key, "")}
