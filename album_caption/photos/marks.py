"""Leaving out the rejected and hidden photos, and marking the pinned, however their names were typed."""

import os
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from album_caption.errors import AlbumError, AllHiddenError
from album_caption.options import AlbumOptions
from album_caption.photo import Photo, SkipKind, Skipped
from album_caption.progress import Progress


def apply_marks(
    folder: Path, photos: Sequence[Photo], options: AlbumOptions, typed_now: Collection[str], progress: Progress
) -> tuple[list[Photo], list[Skipped]]:
    """The photos that the album may show and tell of, and the others. A mark on a RAW file holds for its JPEG too."""
    shots = {file: photo.file for photo in photos for file in (photo.file, *photo.twins)}
    files = {file: _plain(file) for file in shots} if options.pin or options.hide else {}
    is_pinned: dict[str, bool] = {}
    for typed, pins in (dict.fromkeys(options.pin, True) | dict.fromkeys(options.hide, False)).items():
        meant = _meant(typed, files, folder)
        is_pinned |= {shots[file]: pins for file in meant}
        # What exists but is not among the photos belongs to another album, or is excluded.
        if not meant and not os.path.lexists(folder / typed):
            message = f"{folder} has no photo {typed} to {'pin' if pins else 'hide'}"
            if typed in typed_now:
                raise AlbumError(message)
            progress.note(message)
    shown, left_out = [], []
    for photo in photos:
        if is_pinned.get(photo.file, not photo.metadata.rejected):
            shown.append(
                replace(photo, metadata=replace(photo.metadata, pinned=True)) if photo.file in is_pinned else photo
            )
        elif photo.file in is_pinned:
            left_out.append(Skipped(photo.file, "hidden", SkipKind.HIDDEN))
        else:
            left_out.append(Skipped(photo.file, "rejected, archived or trashed", SkipKind.REJECTED))
    if not shown:
        raise AllHiddenError(folder, list(shots))
    return shown, left_out


def _meant(typed: str, files: dict[str, str], folder: Path) -> list[str]:
    """A file by its path in the album or else by its name alone, or all the files of a folder."""
    wanted = _plain(typed).rstrip("/")
    meant = [typed] if typed in files else [file for file, plain in files.items() if plain == wanted]
    meant = meant or [file for file, plain in files.items() if plain.rpartition("/")[2] == wanted]
    if len(meant) > 1:
        raise AlbumError(f"{typed} could be {meant[0]} or {meant[1]} in {folder}; give its path")
    is_all = set(wanted.split("/")) <= {".", ".."}
    return meant or [file for file, plain in files.items() if is_all or plain.startswith(f"{wanted}/")]


def _plain(file: str) -> str:
    return unicodedata.normalize("NFC", file.replace("\\", "/")).removeprefix("./").casefold()
