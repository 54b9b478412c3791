"""Saving one change that the page sends, in album-caption.toml or the register of people."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from werkzeug.exceptions import BadRequest

from album_caption.album import Album, Event
from album_caption.correction_records import Corrections
from album_caption.corrections.approval import approve, unapprove
from album_caption.corrections.store import change_corrections, read_corrections
from album_caption.errors import AlbumError
from album_caption.photo import Photo, SkipKind
from album_caption.review import edits, faces
from album_caption.review.shelf import Entry, Shelf

Undo = Callable[[], object]
Edit = Callable[[Corrections], Corrections]


@dataclass(frozen=True, slots=True)
class Change:
    what: str
    text: str = ""
    was: str | None = None
    """The text that the page showed. With None, it replaces even one that the owner has not seen."""
    photo: str = ""
    """A photo's key."""
    face: str = ""
    version: str = ""
    """Of the album that the page showed."""

    @classmethod
    def read(cls, values: object) -> "Change":
        if not isinstance(values, dict):
            raise BadRequest
        given = {name: value for name, value in values.items() if value is not None}
        if not all(isinstance(value, str) for value in given.values()):
            raise BadRequest
        try:
            return cls(**given)
        except TypeError as error:
            raise BadRequest from error


def save(shelf: Shelf, entry: Entry, change: Change) -> Undo:
    """Save the change, and return the function that undoes it."""
    if change.what == "name":
        if not change.face.isdecimal():
            raise BadRequest
        return faces.name_face(_photo(shelf, entry, change), int(change.face), change.text)
    if not entry.is_writable:
        raise AlbumError(f"{entry.folder} is read-only, so nothing can be saved in it.")
    if change.what == "approve":
        opened = shelf.opened(entry, is_fresh=True)
        if opened.version != change.version or not opened.album.events:
            raise AlbumError("The album's text has just changed. Look at it again, and then approve it.")
        return _undo_for(entry.folder, *approve(opened.album))
    if change.what == "withdraw":
        return _undo_for(entry.folder, *unapprove(shelf.opened(entry).album))
    if change.what in ("unpin", "show"):
        return _unmark(shelf, entry, change)
    return _store(entry.folder, _edit_for(shelf, entry, change))


def _edit_for(shelf: Shelf, entry: Entry, change: Change) -> Edit:
    what, text, was = change.what, change.text, change.was
    match what:
        case "title" | "description" | "context" | "place" | "date":
            return partial(edits.with_text, field=what, text=text, was=was)
        case "class":
            return partial(edits.with_text, field="class_name", text=text, was=was)
        case "drop-tag" | "drop-highlight":
            return partial(edits.with_item, field=f"drop_{what.removeprefix('drop-')}s", item=text)
        case "keep-tag" | "keep-highlight":
            return partial(edits.without_item, field=f"drop_{what.removeprefix('keep-')}s", item=text)
        case "caption":
            return partial(edits.with_caption, file=_photo(shelf, entry, change).file, text=text, was=was)
        case "cover":
            return partial(replace, cover=_photo(shelf, entry, change).file)
        case "pin" if _is_hidden(shelf, entry, _photo(shelf, entry, change)):
            # A pin would take the hide out of other folders' settings too, where no undo could put it back.
            raise AlbumError("That photo is hidden. Show it first.")
        case "pin" | "hide":
            return partial(edits.with_item, field=what, item=_photo(shelf, entry, change).file)
        case "event-title" | "event-description" | "split" | "merge":
            return _event_edit(shelf.opened(entry, is_fresh=True).album, _photo(shelf, entry, change), change)
    raise BadRequest


def _event_edit(album: Album, photo: Photo, change: Change) -> Edit:
    event = _event_of(album, photo)
    if change.what == "split":
        return partial(edits.with_split, event=event, at=photo)
    if change.what == "merge":
        index = album.events.index(event)
        if index == 0 or event.photos[0] != photo:
            raise AlbumError("These events are one already.")
        return partial(edits.with_merge, earlier=album.events[index - 1], later=event)
    field = change.what.removeprefix("event-")
    return partial(edits.with_event_text, event=event, field=field, text=change.text, was=change.was)


def _unmark(shelf: Shelf, entry: Entry, change: Change) -> Undo:
    """Take a pin or a hide out of the album's settings, or those of the folder above that has it."""
    photo = _photo(shelf, entry, change)
    field = "pin" if change.what == "unpin" else "hide"
    for folder in (entry.folder, *entry.folder.parents):
        name = (entry.folder / photo.file).relative_to(folder).as_posix()
        if name in getattr(read_corrections(folder), field):
            return _store(folder, partial(edits.without_item, field=field, item=name))
        if folder == shelf.root:
            break
    skipped = shelf.opened(entry).album.skipped
    if field == "hide" and any(item.file == photo.file and item.kind is SkipKind.REJECTED for item in skipped):
        # The rejection is in the photo's own metadata, which only a pin overrules.
        return _store(entry.folder, partial(edits.with_item, field="pin", item=photo.file))
    raise AlbumError(f"Its {field} is not under its own name. Look for its folder, or a copy, in album-caption.toml.")


def _store(folder: Path, edit: Edit) -> Undo:
    return _undo_for(folder, *change_corrections(folder, edit))


def _undo_for(folder: Path, before: Corrections, after: Corrections) -> Undo:
    return partial(change_corrections, folder, partial(edits.reverted, before=before, after=after))


def _photo(shelf: Shelf, entry: Entry, change: Change) -> Photo:
    photo = shelf.opened(entry).photos.get(change.photo)
    if not photo:
        raise AlbumError("That photo is no longer in the album.")
    return photo


def _is_hidden(shelf: Shelf, entry: Entry, photo: Photo) -> bool:
    if photo.file not in shelf.opened(entry).album.hidden:
        return False
    # It may have been shown a moment ago.
    return photo.file in shelf.opened(entry, is_fresh=True).album.hidden


def _event_of(album: Album, photo: Photo) -> Event:
    for event in album.events:
        if photo in event.photos:
            return event
    raise AlbumError("That photo is hidden.")
