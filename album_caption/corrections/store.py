"""Reading and changing the corrections in a folder's album-caption.toml."""

from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

from album_caption.cache import Cache
from album_caption.correction_records import Corrections
from album_caption.corrections.document import write_corrections
from album_caption.hiding.finder import PhotoFinder
from album_caption.hiding.remembering import follow, make_way, read_marks, remember, unhide
from album_caption.hiding.seen import Seen
from album_caption.options import Options
from album_caption.settings import SETTINGS_FILE, PhotoRef, read_settings, set_fingerprints, update_settings

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

Ids = dict[str, frozenset[str]]
"""What each photo is known by, under its name."""


def read_corrections(folder: Path) -> Corrections:
    """What the folder's own file holds, with each photo under the name that it has now. Raises AlbumError."""
    return _followed(folder, PhotoFinder(Cache()))[0]


def change_corrections(folder: Path, change: Callable[[Corrections], Corrections]) -> tuple[Corrections, Corrections]:
    """Store what `change` makes of the folder's corrections. Returns them as they were, and as they are.

    Calls from any process take turns, and comments and other keys are kept. An empty text takes a correction back.
    A new pin takes back the photo's hide, and a new hide its pin. A bad value, or the name of a photo that is not
    there, raises AlbumCaptionError, and nothing is written.
    """
    finder = PhotoFinder(Cache())
    before = after = Corrections()

    def edit(document: "TOMLDocument") -> None:
        nonlocal before, after
        before, ids = _followed(folder, finder)
        after = _identified(_checked(change(before)), folder, ids, finder)
        after = _with_later_marks(before, after)
        if after != before:
            write_corrections(document, read_settings(folder).corrections, after)
            set_fingerprints(document, [PhotoRef(name, ids[name]) for name in after.photos])

    update_settings(folder, edit)
    if pins := [name for name in after.pin if name not in before.pin]:
        unhide(folder, [finder.find_typed(folder, name, "pin") for name in pins], Options(), finder)
    if after.hide != before.hide:
        # Reading the marks notes their files' traces, and forgets those of a hide that was taken back.
        read_marks(folder, Options())
    return before, after


def remember_all(folder: Path, chosen: Options) -> Path | None:
    """`--remember`: add the call's options and corrections to the folder's. Returns the file, or None if none apply."""
    # Any text at all, even an empty one, is a correction.
    if replace(chosen, pin=None, hide=None, class_name=None).corrections == Corrections():
        return remember(folder, chosen)
    change_corrections(folder, lambda stored: _added(stored, chosen.corrections, folder))
    remember(folder, chosen)
    return folder / SETTINGS_FILE


def _added(stored: Corrections, new: Corrections, folder: Path) -> Corrections:
    """A new text replaces the stored one, and a list grows."""
    finder = PhotoFinder(Cache())
    new = replace(new, pin=(), hide=()).renamed(lambda name: finder.find_one(folder, name).name)
    texts = {}
    for name in ("title", "description", "context", "place", "date", "cover"):
        if getattr(new, name) is not None:
            texts[name] = getattr(new, name)
    spans, photos = {(event.first, event.last) for event in new.events}, {trip.photo for trip in new.trips}
    return replace(
        stored,
        **texts,
        drop_tags=stored.drop_tags + new.drop_tags,
        drop_highlights=stored.drop_highlights + new.drop_highlights,
        captions={**stored.captions, **new.captions},
        events=(*(event for event in stored.events if (event.first, event.last) not in spans), *new.events),
        trips=(*(trip for trip in stored.trips if trip.photo not in photos), *new.trips),
    )


def _followed(folder: Path, finder: PhotoFinder) -> tuple[Corrections, Ids]:
    folder = finder.paths.real_folder(folder)
    settings = Seen(folder, read_settings(folder)).settings
    stored = settings.corrections
    followed, taken = [], set()
    for name in stored.photos:
        is_mark = name in stored.pin or name in stored.hide
        ref, target = follow(folder, settings.ref(name), finder, is_mark=is_mark)
        followed.append((ref, target))
        # A hide keeps its name, by which it also holds for a namesake.
        if target.shots or (target.namesakes and not is_mark):
            taken.add(ref.name)
    names: dict[str, str] = {}
    ids: Ids = {}
    for name, (ref, _) in zip(stored.photos, make_way(followed, taken), strict=True):
        names[name] = ref.name
        ids[ref.name] = ref.ids.union(ids.get(ref.name, ()))
    return stored.renamed(names.__getitem__), ids


def _checked(corrections: Corrections) -> Corrections:
    """The record in its normal form, without empty texts. Raises UsageError for a bad value."""
    values = {}
    for field in fields(corrections):
        value = getattr(corrections, field.name)
        if value and str(value).strip() and field.name != "approved":
            values[field.name] = value
    checked = Options(**values).corrections
    return replace(
        checked,
        drop_tags=tuple(dict.fromkeys(checked.drop_tags)),
        drop_highlights=tuple(dict.fromkeys(checked.drop_highlights)),
        captions={name: text for name, text in checked.captions.items() if text.strip()},
        approved=tuple(corrections.approved),
    )


def _identified(corrections: Corrections, folder: Path, ids: Ids, finder: PhotoFinder) -> Corrections:
    """The record with each new photo under its path from the folder. Their ids are added to `ids`."""

    def identify(name: str) -> str:
        if name in ids:
            return name
        if name in corrections.pin or name in corrections.hide:
            ref, target = finder.find_typed(folder, name, "pin" if name in corrections.pin else "hide")
            ref = target.identify(ref)
        else:
            ref = finder.find_one(folder, name)
        ids[ref.name] = ref.ids.union(ids.get(ref.name, ()))
        return ref.name

    return corrections.renamed(identify)


def _with_later_marks(before: Corrections, after: Corrections) -> Corrections:
    """Where a photo is both pinned and hidden, the newer mark holds."""
    new_pins, new_hides = set(after.pin) - set(before.pin), set(after.hide) - set(before.hide)
    return replace(
        after,
        pin=tuple(name for name in after.pin if name not in new_hides),
        hide=tuple(name for name in after.hide if name not in new_pins - new_hides),
    )
