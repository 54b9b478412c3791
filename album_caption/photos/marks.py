"""Finding the photos that the user pins and hides, however their names were typed."""

import os
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from album_caption.album import Photo, Skipped
from album_caption.errors import AlbumError
from album_caption.options import Options
from album_caption.photos.twins import TWIN_OF
from album_caption.progress import Progress


def apply_marks(
    folder: Path,
    photos: Sequence[Photo],
    skipped: Sequence[Skipped],
    options: Options,
    typed_now: Collection[str],
    progress: Progress,
) -> list[Photo]:
    """A mark on any file of a shot, such as its RAW one, holds for the shot. Hiding wins over pinning."""
    stand_ins = {item.file: item.reason.removeprefix(TWIN_OF) for item in skipped if item.is_twin}
    files = {file: _plain(file) for file in (*(photo.file for photo in photos), *stand_ins)}
    is_pinned = {}
    for typed, pins in (dict.fromkeys(options.pin, True) | dict.fromkeys(options.hide, False)).items():
        if file := _meant(typed, files, folder):
            while file in stand_ins:
                file = stand_ins[file]
            is_pinned[file] = pins
        elif not os.path.lexists(folder / typed):  # What exists belongs to another album, or is excluded.
            message = f"{folder} has no photo {typed} to {'pin' if pins else 'hide'}"
            if typed in typed_now:
                raise AlbumError(message)
            progress.note(message)
    return [
        replace(photo, facts=replace(photo.facts, pinned=is_pinned[photo.file], rejected=not is_pinned[photo.file]))
        if photo.file in is_pinned
        else photo
        for photo in photos
    ]


def _meant(typed: str, files: dict[str, str], folder: Path) -> str | None:
    """By its path in the album, or else by its name alone."""
    wanted = _plain(typed)
    meant = [typed] if typed in files else [file for file, plain in files.items() if plain == wanted]
    meant = meant or [file for file, plain in files.items() if plain.rpartition("/")[2] == wanted]
    if len(meant) > 1:
        raise AlbumError(f"{typed} could be {meant[0]} or {meant[1]} in {folder}; give its path")
    return meant[0] if meant else None


def _plain(file: str) -> str:
    return unicodedata.normalize("NFC", file.replace("\\", "/")).removeprefix("./").casefold()
