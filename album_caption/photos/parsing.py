"""Dates and positions as metadata and file names spell them. What is not valid is unknown."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Any

from album_caption.photo import Precision, Stamp, TypedPlace

FIRST_YEAR, LAST_YEAR = 1826, 2100
MAX_ALTITUDE = 100_000
"""Metres. Receivers without a fix write numbers near the largest that the field holds."""
# What a clock that holds zero seconds reads, under the Unix, QuickTime and Windows conventions.
_ZERO_TIMES = (datetime(1970, 1, 1), datetime(1904, 1, 1), datetime(1899, 12, 30))

_DATE = re.compile(
    r"\s*(\d{4})[-:/.](\d\d?)[-:/.](\d\d?)"
    r"(?:[T\s]+(\d\d?)[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d+))?)?)?\s*(Z|[+-]\d\d:?\d\d)?",
    re.ASCII,
)
_OFFSET = re.compile(r"\s*([+-])(\d\d):?([0-5]\d)", re.ASCII)
_NAME_DATE = re.compile(
    r"(?<![0-9])(?P<y>(?:19|20)\d\d)(?P<sep>[-_.]?)(?P<m>\d\d)(?P=sep)(?P<d>\d\d)"
    r"(?:(?:[-_ t]| at )?(?P<h>\d\d|\d(?=\.))[-_.:h]?(?P<min>\d\d)[-_.:m]?(?P<s>\d\d)(?P<ms>\d{3})?"
    r"(?:[ \u202f]?(?P<half>[ap]m)\b)?)?(?![0-9])",
    re.ASCII,
)
_RANDOM_NAME = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){2,3}(?:-[0-9a-f]{12})?|(?=\d*[a-f])[0-9a-f]{12,}")
# What cameras and programs put where a caption goes.
_FILLERS = (
    r"[\s\0\ufffd._-]*|default|<?untitled>?|screenshot|user comments?|binary comment|(ascii|unicode|jis)\W*",
    r"(?-i:[A-Z <]{0,24}DIGITAL (STILL )?CAMERA)\W*|<?(samsung )?digital camera>?|<(digimax|samsung|kenox) .*>",
    r"(samsung|sony|kodak|minolta)( (dsc|csc|camera pictures))?|exif_jpeg_\w+|dcim\W\d{3}\S*",
    r"dav|mde|sdr|hdr(pl)?|cof|fbt|oznor\w*|rpt|rhdr|btf|ptr|edf|bmd",  # Huawei's camera modes.
    r"(created with (the )?gimp|creator: gd-jpeg|lavc\d|lead technologies|file written by adobe).*",
    r"(processed with vsco|optimized by jpeg).*",
    r"applemark|intel\(r\) jpeg.*|acd systems digital imaging",
    r'\{".*|[0-9a-z+/=]{32,}|(\w+ ?(=[^;]*|:[^;a-z]*|:[^; ]*);\s*){3}.*',  # Settings and codes.
)
_FILLER = re.compile("|".join(_FILLERS), re.IGNORECASE | re.DOTALL)


def captions(*texts: object) -> tuple[str, ...]:
    """Those of the texts that a person may have written."""
    stripped = (text.strip("\0 \t\r\n") for text in texts if isinstance(text, str))
    return tuple(dict.fromkeys(text for text in stripped if not _FILLER.fullmatch(text[:300])))


def decoded(text: object) -> str:
    """EXIF and IPTC text is UTF-8 from newer programs and Latin from older ones, and few of either say which."""
    try:
        return text.decode() if isinstance(text, bytes) else ""
    except UnicodeDecodeError as error:
        return error.object.decode("cp1252", "replace")


def flat_tags(words: Iterable[str]) -> tuple[tuple[str, ...], ...]:
    return tuple((word.strip(),) for word in words if word.strip())


def parse_date(text: str, source: str, fraction: str = "", offset: str = "") -> Stamp | None:
    """An EXIF or ISO 8601 date. EXIF keeps the fraction of a second and the offset in other tags."""
    if not (match := _DATE.match(text)):
        return None
    fraction = match[7] or fraction.strip()
    micros = int(fraction[:6].ljust(6, "0")) if fraction.isascii() and fraction.isdigit() else 0
    time = _valid(*(int(part or 0) for part in match.groups()[:6]), micros)
    if time is None:
        return None
    if match[8] == "Z":
        return Stamp(time, None, source, is_utc=True)
    return Stamp(time, _parse_offset(match[8] or offset), source)


def from_unix(seconds: float, source: str) -> Stamp | None:
    if not seconds or not abs(seconds) < 4e9:
        return None
    time = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
    return Stamp(time.replace(tzinfo=None), None, source, is_utc=True)


def date_in_name(name: str) -> Stamp | None:
    """The date that a phone, a messenger or a person put in a file's name."""
    name = name.lower()
    if not (match := _NAME_DATE.search(_RANDOM_NAME.sub("#", name))):
        return None
    # Eight bare digits are as often a counter or an id as a date.
    if not match["sep"] and not match["h"] and not re.search(r"-wa\d|^\d{8}[-_ ]\D|^\d{8}_\d{1,4}\.", name):
        return None
    hour = int(match["h"] or 0)
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] == "pm")
    minute, second, millis = (int(match[part] or 0) for part in ("min", "s", "ms"))
    time = _valid(int(match["y"]), int(match["m"]), int(match["d"]), hour, minute, second, millis * 1000)
    if time is None:
        return None
    if not match["h"]:
        return Stamp(time, None, "name", precision=Precision.DAY)
    return Stamp(time, None, "name", is_utc=name.startswith("pxl_"))


def position(latitude: Any, longitude: Any) -> tuple[float, float] | None:
    try:
        north, east = float(latitude), float(longitude)
    except (TypeError, ValueError, OverflowError):
        return None
    return (north, east) if abs(north) <= 90 and abs(east) <= 180 and (north or east) else None


def altitude(metres: Any, is_below_sea: bool = False) -> float | None:
    try:
        value = float(metres)
    except (TypeError, ValueError, OverflowError, ZeroDivisionError):
        return None
    if not abs(value) < MAX_ALTITUDE:
        return None
    return -abs(value) if is_below_sea else value


def typed_place(location: str, city: str, state: str, country: str, country_code: str) -> TypedPlace | None:
    typed = (location, city, state, country, country_code.upper())
    names = [" ".join(name.strip("\0").split()) or None for name in typed]
    return TypedPlace(*names) if any(names) else None


def degrees(parts: list[float], hemisphere: str) -> float | None:
    """Degrees, minutes and seconds, negative in the south and west."""
    if not parts:
        return None
    value = sum(part / 60**power for power, part in enumerate(parts[:3]))
    return -abs(value) if hemisphere.strip().upper().startswith(("S", "W")) else value


def _parse_offset(text: str) -> int | None:
    match = _OFFSET.match(text)
    if not match or int(match[2]) > 14:
        return None
    return (int(match[2]) * 3600 + int(match[3]) * 60) * (-1 if match[1] == "-" else 1)


def _valid(*parts: Any) -> datetime | None:
    try:
        time = datetime(*parts)
    except ValueError:
        return None
    return time if FIRST_YEAR <= time.year <= LAST_YEAR and time not in _ZERO_TIMES else None
