"""The date that a phone, a messenger or a person put in a file's name."""

import re
import time
from datetime import UTC, datetime

from album_caption.photo import Stamp
from album_caption.photos.dates import from_unix, hour_of_day, partial_date, valid_time
from album_caption.photos.export_names import fold

FIRST_UNIX_TIME = datetime(2010, 1, 1, tzinfo=UTC).timestamp()
"""Smaller numbers are counters, such as Android's, which start at 1000000000."""

_YEAR_FIRST = re.compile(
    r"(?<!\d)((?:19|20)\d\d)([-_. ]?)(\d\d)\2(\d\d)|(?<!\d)((?:19|20)\d\d)年(\d\d?)月(\d\d?)日", re.ASCII
)
_YEAR_LAST = re.compile(r"(?<![\d.-])(\d\d)([-.])(\d\d)\2((?:19|20)\d\d)(?!\d)", re.ASCII)
_MONTH = re.compile(r"((?:19|20)\d\d)-(\d\d)[ _-]+[^\W\d]")
_PACKED_TIME = re.compile(r"[-_ t]?(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d)(?P<millis>\d{3})?(?!\d)", re.ASCII)
# Up to a few words may come first: "at", "a las", "kl." and so on.
_SPACED_TIME = re.compile(
    r"(?:[-_t]|,? (?:\D{1,10} ?)?|_at_)(?P<hour>\d\d?)[-_.: h]{1,3}(?P<minute>\d\d)[-_.: m](?P<second>\d\d)"
    r"(?P<millis>\d{3})?(?!\d)",
    re.ASCII,
)
_HALF_AFTER = re.compile(r"[\s_-]?([ap])[._]?\s?m(?![a-z])")
_HALVES_BEFORE = {"午前": "am", "上午": "am", "오전": "am", "午後": "pm", "下午": "pm", "오후": "pm"}
_RANDOM_PART = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){2,3}(?:-[0-9a-f]{12})?|(?=\d*[a-f])[0-9a-f]{12,}")
_COPY_MARK = r"(?:[-_ ~]\d{1,3}| ?\(\d+\))?"
# Ten digits are as often an id, as at Flickr, Snapchat and stock agencies, so only cameras' prefixes count for them.
_UNIX_SECONDS = re.compile(rf"(?:(?:img|image|photo|pic|vid|video|screenshot)[-_ ]?)?(\d{{10}}){_COPY_MARK}", re.ASCII)
_UNIX_MILLIS = re.compile(rf"\D*(\d{{13}}){_COPY_MARK}(?:[-_ ][^\d_]{{2,}})?", re.ASCII)


def date_in_name(name: str) -> Stamp | None:
    stem = fold(name).rpartition(".")[0]
    if unix := _UNIX_MILLIS.fullmatch(stem):
        return _unix_time(int(unix[1]) / 1000)
    if (unix := _UNIX_SECONDS.fullmatch(stem)) and (stamp := _unix_time(int(unix[1]))):
        return stamp
    stem = _RANDOM_PART.sub("#", stem)
    return _year_first(stem) or _year_last(stem) or _month(stem)


def _unix_time(seconds: float) -> Stamp | None:
    return from_unix(seconds, "name") if FIRST_UNIX_TIME <= seconds <= time.time() + 86400 else None


def _year_first(stem: str) -> Stamp | None:
    for match in _YEAR_FIRST.finditer(stem):
        year, month, day = map(int, match.group(1, 3, 4) if match[1] else match.group(5, 6, 7))
        stamp = _with_time(stem, year, month, day, rest=stem[match.end() :])
        # Eight bare digits may be a counter or an id, which a date in the future gives away.
        if stamp and (match[2] or stamp.time.time() != datetime.min.time() or year <= time.localtime().tm_year):
            return stamp
    return None


def _year_last(stem: str) -> Stamp | None:
    """Read "17.09.2022" and "09-17-2022", but not "03-04-2022", which may be in March or April."""
    match = _YEAR_LAST.search(stem)
    if not match:
        return None
    day, month = int(match[1]), int(match[3])
    if month > 12:
        day, month = month, day
    if day <= 12 and day != month:
        return None
    return _with_time(stem, int(match[4]), month, day, rest=stem[match.end() :])


def _month(stem: str) -> Stamp | None:
    match = _MONTH.match(stem)
    return partial_date("name", int(match[1]), int(match[2])) if match and int(match[2]) else None


def _with_time(stem: str, year: int, month: int, day: int, rest: str) -> Stamp | None:
    """Return the day with the time that `rest` starts with, or the day alone unless digits run on from it."""
    if match := _PACKED_TIME.match(rest) or _SPACED_TIME.match(rest):
        hour = hour_of_day(int(match["hour"]), _half(rest, match.end()))
        micros = int(match["millis"] or 0) * 1000
        if exact := valid_time(year, month, day, hour, int(match["minute"]), int(match["second"]), micros):
            return Stamp(exact, None, "name", is_utc=stem.startswith("pxl_"))
    if rest[:1].isdigit() or not month or not day:
        return None
    return partial_date("name", year, month, day)


def _half(text: str, time_end: int) -> str:
    if after := _HALF_AFTER.match(text, time_end):
        return f"{after[1]}m"
    return next((half for word, half in _HALVES_BEFORE.items() if word in text[:time_end]), "")
