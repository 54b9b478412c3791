"""Text and positions as metadata spells them. What is not valid is unknown."""

import re
from collections.abc import Iterable
from typing import Any

from album_caption.photo import TypedPlace

MAX_ALTITUDE = 100_000
"""Metres. Receivers without a fix write numbers near the largest that the field holds."""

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
_CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_FILLER = re.compile("|".join(_FILLERS), re.IGNORECASE | re.DOTALL)


def captions(*texts: object) -> tuple[str, ...]:
    """Return those of the texts that a person may have written."""
    written = []
    for text in texts:
        if not text or not isinstance(text, str):
            continue
        # JSON can spell half of a surrogate pair, which no file can hold.
        text = text.encode(errors="ignore").decode().strip("\0 \t\r\n")
        if text not in written and not _FILLER.fullmatch(text[:300]):
            written.append(text)
    return tuple(written)


def one_line(text: object) -> str | None:
    """Return a name or title without line breaks and control characters, or None if nothing is left."""
    if not isinstance(text, str):
        return None
    return " ".join(_CONTROLS.sub(" ", text).split()) or None


def decoded(text: object) -> str:
    """Decode EXIF or IPTC text, which is UTF-8 from newer programs and Latin from older ones. Few say which."""
    try:
        return text.decode() if isinstance(text, bytes) else ""
    except UnicodeDecodeError as error:
        return error.object.decode("cp1252", "replace")


def flat_tags(words: Iterable[str]) -> tuple[tuple[str, ...], ...]:
    return tuple((word.strip(),) for word in words if word.strip())


def position(latitude: Any, longitude: Any) -> tuple[float, float] | None:
    try:
        north, east = float(latitude), float(longitude)
    except (TypeError, ValueError, OverflowError):
        return None
    is_on_earth = abs(north) <= 90 and abs(east) <= 180
    return (north, east) if is_on_earth and (north or east) else None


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
    names = [one_line(name) for name in typed]
    return TypedPlace(*names) if any(names) else None


def degrees(parts: list[float], hemisphere: str) -> float | None:
    """Add up degrees, minutes and seconds. The result is negative in the south and west."""
    if not parts:
        return None
    value = sum(abs(part) / 60**power for power, part in enumerate(parts[:3]))
    is_negative = parts[0] < 0 or hemisphere.strip().upper().startswith(("S", "W"))
    return -value if is_negative else value
