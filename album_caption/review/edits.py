"""Each thing that the owner can do, as a function from the stored corrections to new ones.

An edit changes only its own key. It is given the corrections as they are at that moment, so it loses no other's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from album_caption.album import Event
from album_caption.correction_records import Corrections, EventCorrection
from album_caption.errors import AlbumError
from album_caption.photo import Photo


def with_text(stored: Corrections, field: str, text: str, was: str | None) -> Corrections:
    """An empty text takes the correction back. `was` is what the page showed."""
    _check_seen(getattr(stored, field), was)
    return replace(stored, **_one(field, text or None))


def with_caption(stored: Corrections, file: str, text: str, was: str | None) -> Corrections:
    _check_seen(stored.captions.get(file), was)
    captions = {**stored.captions, file: text}
    if not text:
        del captions[file]
    return replace(stored, captions=captions)


def with_item(stored: Corrections, field: str, item: str) -> Corrections:
    return replace(stored, **_one(field, tuple(dict.fromkeys([*getattr(stored, field), item]))))


def without_item(stored: Corrections, field: str, item: str) -> Corrections:
    return replace(stored, **_one(field, tuple(other for other in getattr(stored, field) if other != item)))


def with_event_text(stored: Corrections, event: Event, field: str, text: str, was: str | None) -> Corrections:
    row, others = _take_row(stored, event.photos)
    _check_seen(getattr(row, field), was)
    row = replace(row, **_one(field, text or None))
    if row == EventCorrection(row.first):
        return replace(stored, events=others)
    return replace(stored, events=(*others, row))


def with_split(stored: Corrections, event: Event, at: Photo) -> Corrections:
    """Start a new event at this photo. What the owner wrote of the event stays with its first part."""
    index = event.photos.index(at)
    if index == 0:
        raise AlbumError("An event already starts at this photo.")
    row, others = _take_row(stored, event.photos)
    before = replace(row, first=event.photos[0].file, last=event.photos[index - 1].file)
    return replace(stored, events=(*others, before, EventCorrection(at.file, event.photos[-1].file)))


def with_merge(stored: Corrections, earlier: Event, later: Event) -> Corrections:
    photos = earlier.photos + later.photos
    row, others = _take_row(stored, photos)
    return replace(stored, events=(*others, replace(row, first=photos[0].file, last=photos[-1].file)))


def reverted(stored: Corrections, before: Corrections, after: Corrections) -> Corrections:
    """Take back the edit from `before` to `after`, and keep all that has been changed since."""
    values = {}
    for field in fields(Corrections):
        now, old, new = (getattr(each, field.name) for each in (stored, before, after))
        if old != new:
            values[field.name] = _reverted(now, old, new)
    return replace(stored, **values)


def _reverted(now: Any, old: Any, new: Any) -> Any:
    if now in (old, new):
        return old
    if isinstance(now, Mapping):
        texts = dict(now)
        for key in {*old, *new}:
            if old.get(key) != new.get(key):
                texts[key] = _reverted(now.get(key), old.get(key), new.get(key))
        return {key: text for key, text in texts.items() if text is not None}
    if isinstance(now, tuple):
        added = [item for item in new if item not in old]
        removed = [item for item in old if item not in new and item not in now]
        if not removed or all(item in now for item in added):
            return (*(item for item in now if item not in added), *removed)
    raise AlbumError("That has been changed elsewhere since, so it is left as it is.")


def _take_row(stored: Corrections, photos: Sequence[Photo]) -> tuple[EventCorrection, tuple[EventCorrection, ...]]:
    """One row with all that is stored of these photos' events, and the other rows."""
    order = {photo.file: index for index, photo in enumerate(photos)}
    own = sorted((row for row in stored.events if row.first in order), key=lambda row: order[row.first])
    others = tuple(row for row in stored.events if row.first not in order)
    spanning = next((row for row in own if row.last), EventCorrection(photos[0].file))
    texts: dict[str, Any] = {}
    for name in ("title", "description", "class_name", "place"):
        texts[name] = next((getattr(row, name) for row in own if getattr(row, name)), None)
    return replace(spanning, **texts), others


def _check_seen(stored: str | None, was: str | None) -> None:
    if stored and was is not None and stored.split() != was.split():
        raise AlbumError(f"This was changed elsewhere to “{stored}”. Enter saves yours over it; Esc keeps that.")


def _one(field: str, value: object) -> dict[str, Any]:
    return {field: value}
