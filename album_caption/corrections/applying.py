"""Applying the owner's corrections to an album's facts. It needs no model, and no photo is opened."""

from dataclasses import replace

from album_caption.album import Album
from album_caption.correction_records import Corrections
from album_caption.corrections.approval import with_approval
from album_caption.corrections.events import with_dates, with_events
from album_caption.corrections.facts import with_context, with_places, without_highlights
from album_caption.corrections.key_photos import with_key_photos
from album_caption.corrections.layers import Resolved
from album_caption.progress import Progress


def corrected_album(album: Album, resolved: Resolved, progress: Progress) -> Album:
    """The album with its facts corrected, and with the owner's sentences in place for `tell` to keep."""
    corrections = resolved.whole
    album = with_dates(album, resolved.dates)
    album = with_approval(album, resolved, progress)
    album = with_context(album, corrections.context)
    album = with_places(album, corrections.place, resolved.places)
    album = with_events(album, corrections.events)
    album = with_key_photos(album, [*corrections.captions, corrections.cover])
    album = without_highlights(album, corrections.drop_highlights)
    return replace(
        _with_captions(album, corrections),
        title=corrections.title or "",
        description=corrections.description or "",
        cover=corrections.cover or album.cover,
        dropped_tags=corrections.drop_tags + corrections.drop_highlights,
    )


def _with_captions(album: Album, corrections: Corrections) -> Album:
    events = []
    for event in album.events:
        keys = []
        for key in event.key_photos:
            keys.append(replace(key, caption=corrections.captions.get(key.file) or key.photo.own_caption))
        events.append(replace(event, key_photos=tuple(keys)))
    return replace(album, events=tuple(events))
