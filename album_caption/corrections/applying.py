"""Applying the owner's corrections to an album's facts. It needs no model, and no photo is opened."""

from collections.abc import Sequence
from dataclasses import replace

from album_caption.album import Album, facts_of
from album_caption.correction_records import Corrections
from album_caption.corrections.approval import with_approval
from album_caption.corrections.events import lacks_date, with_dates, with_events
from album_caption.corrections.facts import with_context, with_places, without_highlights
from album_caption.corrections.key_photos import with_key_photos
from album_caption.corrections.layers import Resolved
from album_caption.progress import Progress
from album_caption.settings_format import did_you_mean
from album_caption.story.tags import album_tags
from album_caption.subjects.vocabulary import load_vocabulary


def corrected_album(album: Album, resolved: Resolved, progress: Progress) -> Album:
    """The album with its facts corrected, and with the owner's sentences in place for `tell` to keep."""
    corrections = resolved.whole
    if resolved.own.date and not any(map(lacks_date, album.photos)):
        progress.note(f"date is for photos that have none, and all in {album.folder} have one; see --shift")
    _note_misspelt_drops(album, resolved.own.drop_tags + resolved.own.drop_highlights, progress)
    album = with_dates(album, resolved.dates)
    album = with_approval(album, resolved, progress)
    album = with_context(album, corrections.context)
    album = with_places(album, corrections.place, resolved.places)
    album = with_events(album, corrections.events)
    album = with_key_photos(album, [*corrections.captions, corrections.cover])
    album = without_highlights(album, corrections.drop_highlights)
    # The only event of an album has no heading, so the owner's words for it are the album's.
    only = album.events[0] if len(album.events) == 1 else Corrections()
    return replace(
        _with_captions(album, corrections),
        title=corrections.title or only.title or "",
        description=corrections.description or only.description or "",
        cover=corrections.cover or album.cover,
        dropped_tags=corrections.drop_tags + corrections.drop_highlights,
    )


def _note_misspelt_drops(album: Album, drops: Sequence[str], progress: Progress) -> None:
    """A drop that is no longer needed is no mistake, so only one that is near a tag is told."""
    if not drops:
        return
    tags = [tag.text for tag in (*album_tags(album), *album.learned_tags)]
    tags += [value for event in album.events for _, value, _ in facts_of(event)]
    for drop in drops:
        is_known = drop.lower() in load_vocabulary() or not all(
            map(replace(album, dropped_tags=(drop,)).keeps_tag, tags)
        )
        if not is_known and (advice := did_you_mean(drop, tags)):
            progress.note(f"{album.folder} has no tag {drop} to drop{advice}")


def _with_captions(album: Album, corrections: Corrections) -> Album:
    events = []
    for event in album.events:
        keys = []
        for key in event.key_photos:
            keys.append(replace(key, caption=corrections.captions.get(key.file) or key.photo.own_caption))
        events.append(replace(event, key_photos=tuple(keys)))
    return replace(album, events=tuple(events))
