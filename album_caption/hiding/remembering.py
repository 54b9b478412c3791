"""`--remember`: keeping a call's options in an album's settings, and with each pin and hide the ids of its photos."""

from dataclasses import fields, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from album_caption.cache import Cache
from album_caption.errors import AlbumError
from album_caption.hiding.finder import PhotoFinder, Target
from album_caption.hiding.marks import Marks
from album_caption.hiding.seen import Seen
from album_caption.options import AlbumOptions, Options
from album_caption.photos.kinds import MEDIA, extension
from album_caption.photos.scan import scan
from album_caption.progress import Progress
from album_caption.settings import (
    SETTINGS_FILE,
    PhotoRef,
    read_settings,
    set_fingerprints,
    set_option,
    update_settings,
)

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

Followed = list[tuple[PhotoRef, Target]]
REMEMBERED = [field.name for field in fields(AlbumOptions) if field.name != "viewer"]
"""The viewer belongs to the moment. Corrections are kept by corrections/store.py."""


def remember(folder: Path, chosen: Options) -> Path | None:
    """Add the chosen options to the album's file, keeping all else in it. Returns the file, or None if none apply.

    Pins and hides add to the earlier ones. A pin takes back the photo's hide, whichever folder's file has it.
    """
    options = {name: value for name, value in chosen.chosen().items() if name in REMEMBERED}
    if not options:
        return None
    finder = PhotoFinder(Cache())
    pins = [finder.find_typed(folder, typed, "pin") for typed in options.pop("pin", ())]
    hides = [finder.find_typed(folder, typed, "hide") for typed in options.pop("hide", ())]
    if pins:
        unhide(folder, pins, chosen, finder)
    # Identifying a photo decodes it, which other calls should not have to wait for.
    pins = [(target.identify(ref), target) for ref, target in pins]
    hides = [(target.identify(ref), target) for ref, target in hides]

    def change(document: "TOMLDocument") -> None:
        for name, value in options.items():
            set_option(document, name, value, folder)
        stored_pins, stored_hides = _stored_marks(folder, finder)
        stored_pins = _without(stored_pins, hides)
        taken = {ref.name for ref, target in pins + hides + stored_pins + stored_hides if target.shots}
        _set_marks(document, folder, make_way(stored_pins, taken) + pins, make_way(stored_hides, taken) + hides)

    path = update_settings(folder, change)
    if hides:
        # Reading the marks notes their files' traces, so that even a move before the next run is followed.
        read_marks(folder, Options())
    return path


def read_marks(root: Path, chosen: Options) -> Marks:
    return Marks(root, [item.file for item in scan(root)], chosen, Cache(), Progress())


def unhide(root: Path, pins: Followed, chosen: Options, finder: PhotoFinder) -> None:
    """Take the pinned photos' hides out of every settings file that bears on the root."""
    pinned_ids = _file_ids(pins)
    hiding_folders = set()
    for folder in read_marks(root, chosen).settings_folders:
        for ref, target in _stored_marks(folder, finder)[1]:
            if target.file_ids & pinned_ids and not _is_covered(ref, target, pinned_ids):
                path = folder / SETTINGS_FILE
                raise AlbumError(f"the pin cannot be remembered while {path} hides all of {ref.name}; take that out")
            if ref.ids & pinned_ids:
                hiding_folders.add(folder)
    for folder in sorted(hiding_folders):
        update_settings(folder, partial(_drop_hides, folder=folder, pins=pins, finder=finder))
        # The settings now hold all the ids that still count.
        Seen(folder, read_settings(folder)).keep([], {})


def _drop_hides(document: "TOMLDocument", folder: Path, pins: Followed, finder: PhotoFinder) -> None:
    stored_pins, stored_hides = _stored_marks(folder, finder)
    pinned_ids = _file_ids(pins)
    hides = []
    for ref, target in _without(stored_hides, pins):
        # A hidden folder goes on hiding the photos that have left it, but not these.
        hides.append((replace(ref, ids=ref.ids - pinned_ids), target))
    _set_marks(document, folder, stored_pins, hides)


def _stored_marks(folder: Path, finder: PhotoFinder) -> tuple[Followed, Followed]:
    """The folder's pins and hides, each under the name and with the ids that its photos have now."""
    folder = finder.paths.real_folder(folder)
    settings = Seen(folder, read_settings(folder)).settings
    pins = [follow(folder, settings.ref(name), finder) for name in settings.options.pin or ()]
    hides = [follow(folder, settings.ref(name), finder) for name in settings.options.hide or ()]
    return pins, hides


def follow(folder: Path, ref: PhotoRef, finder: PhotoFinder, *, is_mark: bool = True) -> tuple[PhotoRef, Target]:
    """The reference under the name and with the ids that its photos have now, and what it means."""
    target = finder.find(folder, ref) if is_mark else finder.find_corrected(folder, ref)
    ref = target.identify(ref)
    named = map(finder.paths.real, finder.paths.named(folder, ref.name))
    if (not is_mark and target.shots) or (
        target.paths and not target.is_folder and set(named).isdisjoint(target.paths)
    ):
        ref = replace(ref, name=target.name_from(folder))
    return ref, target


def make_way(marks: Followed, taken: set[str]) -> Followed:
    """Rename each mark whose photo is gone and whose name is now another mark's. One name has one set of ids."""
    renamed = []
    for ref, target in marks:
        if ref.ids and not target.shots and ref.name in taken:
            path = PurePosixPath(ref.name)
            ref = replace(ref, name=str(path.with_stem(f"{path.stem} (moved, {min(ref.ids)[:6]})")))
        renamed.append((ref, target))
    return renamed


def _without(marks: Followed, later: Followed) -> Followed:
    """The marks that the later ones do not replace."""
    ids = _file_ids(later)
    return [(ref, target) for ref, target in marks if not _is_covered(ref, target, ids)]


def _is_covered(ref: PhotoRef, target: Target, ids: set[str]) -> bool:
    """Whether all the photos of a mark are among those with these ids."""
    if target.shots:
        return all(shot.ids & ids for shot in target.shots)
    return extension(ref.name) in MEDIA and not ref.ids.isdisjoint(ids)


def _file_ids(marks: Followed) -> set[str]:
    return {known for _, target in marks for known in target.file_ids}


def _set_marks(document: "TOMLDocument", folder: Path, pins: Followed, hides: Followed) -> None:
    stored = read_settings(folder)
    for option, marks in (("pin", pins), ("hide", hides)):
        names = tuple(dict.fromkeys(ref.name for ref, _ in marks))
        # A list that is written anew loses the comments inside it.
        if names != (getattr(stored.options, option) or ()):
            set_option(document, option, names, folder)
    ids = {name: stored.ref(name).ids for name in stored.corrections.corrected_photos}
    for ref, _ in pins + hides:
        ids[ref.name] = ref.ids.union(ids.get(ref.name, ()))
    set_fingerprints(document, [PhotoRef(name, known) for name, known in ids.items()])
