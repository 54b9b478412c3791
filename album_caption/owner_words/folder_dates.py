"""Dating photos by their folders' names, where nothing else dates them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from album_caption.owner_words.folders import named_folders
from album_caption.owner_words.typed_dates import split_dates
from album_caption.owner_words.word_lists import is_listed, month_called
from album_caption.photo import Photo, Precision, Stamp

FOLDER = "folder"
"""The source of such a date. It tells when, but not for how long."""


def dated_by_folders(photos: Sequence[Photo], album: Path) -> list[Photo]:
    """The photos, where the undated ones have the date of their folder, or of one above it.

    A folder's name counts only if no photo under it has a date of its own, since the two may well disagree.
    """
    folders = [photo.file.rpartition("/")[0] for photo in photos]
    dated: set[PurePosixPath] = set()
    for folder in {folder for folder, photo in zip(folders, photos, strict=True) if photo.taken}:
        dated.update([PurePosixPath(folder), *PurePosixPath(folder).parents])
    above = [] if dated else [folder.name for folder in reversed(named_folders(album))]

    stamps: dict[str, Stamp | None] = {}
    for folder in set(folders):
        path = PurePosixPath(folder)
        names = [each.name for each in (*reversed(path.parents), path) if each.name and each not in dated]
        stamps[folder] = date_in_path([*above, *names])

    result = []
    for folder, photo in zip(folders, photos, strict=True):
        if stamp := stamps[folder]:
            instant = (stamp.time - datetime(1970, 1, 1)).total_seconds()
            photo = replace(photo, metadata=replace(photo.metadata, stamp=stamp), taken=stamp.time, instant=instant)
        result.append(photo)
    return sorted(result, key=lambda photo: (photo.instant is None, photo.instant or 0))


def date_in_path(names: Sequence[str]) -> Stamp | None:
    """The date of the innermost of these folders that has one: "June 2019", "2025-03-19-walk" or "2019/06/15"."""
    date = None
    for name in names:
        rest, own = split_dates(name)
        if rest != name:
            is_chore = any(is_listed(word, "chores") for word in re.findall(r"[^\W\d_]+", rest))
            date = None if is_chore else own
        elif date and date.precision is not Precision.DAY and (name.isdigit() or month_called(name)):
            outer = f"{date.start:%Y}" if date.precision is Precision.YEAR else f"{date.start:%Y-%m}"
            # A lone "3" is more often a counter than March.
            date = (len(name) > 1 and split_dates(f"{outer}-{name}")[1]) or date
    return Stamp(date.start, None, FOLDER, precision=date.precision) if date else None
