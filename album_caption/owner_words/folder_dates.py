"""Dating photos by their folders' names, where nothing else dates them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from album_caption.language.english.dates import MONTHS
from album_caption.owner_words.folders import named_folders
from album_caption.photo import Photo, Precision, Stamp

FOLDER = "folder"
"""The source of such a date. It tells when, but not for how long."""
_YEAR = r"(?<![^\W_a-z])(?P<year>(?:19|20)\d\d)"
_MONTH_NAME = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS).lower()
_FORMS = tuple(
    re.compile(form + r"(?![^\W_])")
    for form in (
        _YEAR + r"(?P<gap>[-_. /]?)(?P<month>0[1-9]|1[0-2])(?P=gap)(?P<day>[0-3]\d)",
        rf"(?<![^\W_])(?P<day>[0-3]?\d)(?:st|nd|rd|th)?[-_. ]+(?P<month>{_MONTH_NAME})[-_., ]+{_YEAR}",
        rf"(?<![a-z])(?P<month>{_MONTH_NAME})[-_., ]*{_YEAR}",
        _YEAR + rf"[-_. /](?P<month>0[1-9]|1[0-2]|{_MONTH_NAME})",
        _YEAR,
    )
)


def dated_by_folders(photos: Sequence[Photo], album: Path) -> list[Photo]:
    """The photos, where those of a folder without any dated photo have the date that its path gives."""
    dated = {photo.file.rpartition("/")[0] for photo in photos if photo.taken}
    above = "/".join(folder.name for folder in reversed(named_folders(album)))
    stamps: dict[str, Stamp | None] = {}
    result = []
    for photo in photos:
        folder = photo.file.rpartition("/")[0]
        if folder not in stamps:
            stamps[folder] = None if folder in dated else date_in_path(f"{above}/{folder}")
        if stamp := stamps[folder]:
            instant = (stamp.time - datetime(1970, 1, 1)).total_seconds()
            photo = replace(photo, metadata=replace(photo.metadata, stamp=stamp), taken=stamp.time, instant=instant)
        result.append(photo)
    return sorted(result, key=lambda photo: (photo.instant is None, photo.instant or 0))


def date_in_path(path: str) -> Stamp | None:
    """The date nearest the end of a path, as exactly as it is given: "2019/06", "June 2019" or "2025-03-19-walk"."""
    matches = [match for form in _FORMS for match in form.finditer(path.lower())]
    if not matches:
        return None
    last = max(matches, key=lambda match: match.end())
    parts = last.groupdict()
    month = parts.get("month") or "1"
    number = int(month) if month.isdigit() else [name[:3].lower() for name in MONTHS].index(month[:3]) + 1
    try:
        time = datetime(int(parts["year"]), number, int(parts.get("day") or 1))
    except ValueError:
        return None
    if time > datetime.now():
        return None
    precision = Precision.DAY if "day" in parts else Precision.MONTH if "month" in parts else Precision.YEAR
    return Stamp(time, None, FOLDER, precision=precision)
