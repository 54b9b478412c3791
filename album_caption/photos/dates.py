"""Dates as metadata spells them, and which of two to believe. What is not valid is unknown."""

import re
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime

from album_caption.photo import Precision, Stamp

FIRST_YEAR, LAST_YEAR = 1826, 2100
EPOCH = datetime(1970, 1, 1)
WIDEST_OFFSET = timedelta(hours=14)
ZONE_STEP_SECONDS = 900
"""Every time zone is a whole number of quarter hours from UTC."""

# What a clock that holds zero seconds reads, under the Unix, QuickTime and Windows conventions; and the constant
# that Qualcomm's camera driver wrote into the photos of many Android phones.
_PLACEHOLDERS = (EPOCH, datetime(1904, 1, 1), datetime(1899, 12, 30), datetime(2002, 12, 8, 12))

_DATE = re.compile(
    r"""\s*(?P<year>\d{4})(?!\d)
    (?:[-:/.](?P<month>\d\d?|\ \ ) (?:[-:/.](?P<day>\d\d?|\ \ ))? )?
    (?:[T\s:]+(?P<hour>\d\d?)[-:.](?P<minute>\d\d) (?:[-:.](?P<second>\d\d) (?:[.,](?P<fraction>\d+))? )? )?
    \s*(?P<half>[ap]m)? \s*(?P<zone>Z|UTC|[+-]\d\d(?::?\d\d)?)?""",
    re.ASCII | re.VERBOSE | re.IGNORECASE,
)
# ISO 8601's basic format, which IPTC uses.
_COMPACT_DATE = re.compile(r"^\s*(\d{4})(\d\d)(\d\d)(?!\d)", re.ASCII)
_COMPACT_TIME = re.compile(r"T(\d\d)(\d\d)(\d\d)", re.ASCII)
_OFFSET = re.compile(r"\s*([+-])(\d\d)(?::?([0-5]\d))?", re.ASCII)


def parse_date(text: str, source: str, fraction: str = "", offset: str = "") -> Stamp | None:
    """Parse an EXIF, IPTC or ISO 8601 date. EXIF keeps the fraction of a second and the offset in other tags.

    XMP leaves out the parts that are unknown, IPTC writes zeros for them, and EXIF blanks.
    """
    text = _COMPACT_TIME.sub(r"T\1:\2:\3", _COMPACT_DATE.sub(r"\1-\2-\3", text))
    match = _DATE.match(text)
    if not match:
        return None
    year, month, day = (int((match[part] or "").strip() or 0) for part in ("year", "month", "day"))
    if not month or not day:
        is_whole_text = not text[match.end() :].strip(" :\0")
        return partial_date(source, year, month) if is_whole_text and not day else None
    if not match["hour"]:
        return partial_date(source, year, month, day)

    fraction = match["fraction"] or fraction.strip()
    micros = int(fraction[:6].ljust(6, "0")) if fraction.isascii() and fraction.isdigit() else 0
    hour = hour_of_day(int(match["hour"]), (match["half"] or "").lower())
    time = valid_time(year, month, day, hour, int(match["minute"]), int(match["second"] or 0), micros)
    if time is None:
        return None
    zone = match["zone"] or offset
    if zone.upper() in ("Z", "UTC"):
        return Stamp(time, None, source, is_utc=True)
    return Stamp(time, parse_offset(zone), source)


def parse_mail_date(text: str, source: str) -> Stamp | None:
    """Parse a date such as "Sat, 15 Jun 2019 09:00:00 +0200", which is the form that PNG recommends."""
    try:
        time = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return parse_date(time.isoformat().replace("+00:00", "Z"), source)


def partial_date(source: str, year: int, month: int = 0, day: int = 0) -> Stamp | None:
    """Return the stamp of a day, or of a month or year if the smaller parts are 0."""
    if not FIRST_YEAR <= year <= LAST_YEAR:
        return None
    if not month:
        return Stamp(datetime(year, 1, 1), None, source, precision=Precision.YEAR)
    if not day:
        return Stamp(datetime(year, month, 1), None, source, precision=Precision.MONTH) if month <= 12 else None
    time = valid_time(year, month, day)
    return Stamp(time, None, source, precision=Precision.DAY) if time else None


def from_unix(seconds: float, source: str) -> Stamp | None:
    if not seconds or not abs(seconds) < 4e9:
        return None
    return Stamp(EPOCH + timedelta(seconds=seconds), None, source, is_utc=True)


def hour_of_day(hour: int, half: str) -> int:
    """Return the hour from 0 to 23. `half` is "am", "pm" or empty."""
    if half:
        return hour % 12 + (12 if half == "pm" else 0)
    # Apps that format with Java's "kk" count the hours from 1 to 24, and mean the first hour of the same day.
    return 0 if hour == 24 else hour


def valid_time(
    year: int, month: int, day: int, hour: int = 0, minute: int = 0, second: int = 0, micros: int = 0
) -> datetime | None:
    try:
        time = datetime(year, month, day, hour, minute, 59 if second == 60 else second, micros)
    except ValueError:
        return None
    if time in _PLACEHOLDERS or not FIRST_YEAR <= year <= LAST_YEAR:
        return None
    return time


def parse_offset(text: str) -> int | None:
    match = _OFFSET.match(text)
    if not match or timedelta(hours=int(match[2])) > WIDEST_OFFSET:
        return None
    seconds = int(match[2]) * 3600 + int(match[3] or 0) * 60
    return -seconds if match[1] == "-" else seconds


def offset_between(local: datetime, utc: datetime, slack_seconds: float) -> int | None:
    """Return the UTC offset that makes the two one moment, to within the slack, if there is such an offset."""
    apart = (local - utc).total_seconds()
    # The whole hour is tried first, since a long slack would also reach the rare zones beside it.
    for step in (3600, 1800, ZONE_STEP_SECONDS):
        offset = round(apart / step) * step
        if abs(apart - offset) <= slack_seconds and abs(offset) <= WIDEST_OFFSET.total_seconds():
            return offset
    return None


def covers(period: Stamp, other: Stamp) -> bool:
    """Whether the other stamp lies in this day, month or year."""
    parts = {Precision.TIME: 0, Precision.DAY: 3, Precision.MONTH: 2, Precision.YEAR: 1}
    known = parts[period.precision]
    if not known or 0 < parts[other.precision] < known:
        return False
    slack = WIDEST_OFFSET if other.is_utc else timedelta()
    return period.time.timetuple()[:known] in (
        (other.time - slack).timetuple()[:known],
        other.time.timetuple()[:known],
        (other.time + slack).timetuple()[:known],
    )


def best_of(*stamps: Stamp | None) -> Stamp | None:
    """Return the first stamp that is known, or a later one that agrees with it and says more.

    A bare month or year comes before all others: no camera or scanner writes one, so a person did.
    """
    known = [stamp for stamp in stamps if stamp]
    if not known:
        return None
    best = next((stamp for stamp in known if stamp.is_vague), known[0])
    for stamp in known:
        if stamp.precision is not best.precision and covers(best, stamp):
            best = stamp
    return best
