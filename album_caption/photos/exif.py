"""Facts from an EXIF block, parsed by exifread."""

import logging
import re
import struct
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from io import BytesIO
from typing import Any, BinaryIO

import exifread
from PIL.ExifTags import GPS, Base

from album_caption.photo import Metadata, Stamp
from album_caption.photos import parsing
from album_caption.photos.dates import parse_date
from album_caption.photos.keywords import split_keywords

logging.getLogger("exifread").addHandler(logging.NullHandler())

MAX_COMMENT_BYTES = 1 << 16

_COMMENT_TAGS = (Base.UserComment, Base.XPComment, Base.XPKeywords)
_UUID = re.compile(rb"[0-9A-F]{8}(?:-[0-9A-F]{4}){3}-[0-9A-F]{12}")


@dataclass(slots=True)
class Exif:
    """Tag values by number."""

    main: dict[int, Any] = field(default_factory=dict)
    gps: dict[int, Any] = field(default_factory=dict)
    content_ids: tuple[str, ...] = ()

    def text(self, tag: int) -> str:
        value = self.main.get(tag)
        if not isinstance(value, str):
            value = parsing.decoded(value)
        return value.strip()

    def number(self, tag: int) -> int | None:
        value = self.main.get(tag)
        return value[0] if isinstance(value, list) and value and isinstance(value[0], int) else None

    @property
    def original(self) -> Stamp | None:
        return self._stamp(Base.DateTimeOriginal, Base.SubsecTimeOriginal, Base.OffsetTimeOriginal)

    @property
    def digitized(self) -> Stamp | None:
        return self._stamp(Base.DateTimeDigitized, Base.SubsecTimeDigitized, Base.OffsetTimeDigitized)

    def _stamp(self, date: int, fraction: int, offset: int) -> Stamp | None:
        return parse_date(self.text(date), "exif", self.text(fraction), self.text(offset))

    def metadata(self) -> Metadata:
        latitude = self._degrees(GPS.GPSLatitude, GPS.GPSLatitudeRef)
        keywords = self.text(Base.XPKeywords).split(";")
        return Metadata(
            stamp=self.original,
            position=parsing.position(latitude, self._degrees(GPS.GPSLongitude, GPS.GPSLongitudeRef)),
            altitude=self._altitude(),
            camera=camera_name(self.text(Base.Make), self.text(Base.Model)),
            rating=self.number(Base.Rating),
            content_ids=self.content_ids,
            orientation=self.number(Base.Orientation),
            captions=parsing.captions(
                self.text(Base.ImageDescription), self.text(Base.UserComment), self.text(Base.XPComment)
            ),
            keywords=split_keywords(keywords),
            tag_paths=parsing.flat_tags(keywords),
            gps_time=self._gps_time(),
        )

    def _altitude(self) -> float | None:
        values = self.gps.get(GPS.GPSAltitude)
        if not isinstance(values, list) or not values:
            return None
        return parsing.altitude(values[0], is_below_sea=self.gps.get(GPS.GPSAltitudeRef) == [1])

    def _degrees(self, tag: int, reference: int) -> float | None:
        return parsing.degrees(self._fractions(tag), str(self.gps.get(reference, "")))

    def _gps_time(self) -> datetime | None:
        day = parse_date(str(self.gps.get(GPS.GPSDateStamp, "")), "gps")
        clock = self._fractions(GPS.GPSTimeStamp)
        if not day or day.is_vague or len(clock) != 3 or not all(0 <= part <= 60 for part in clock):
            return None
        return day.time + timedelta(hours=clock[0], minutes=clock[1], seconds=clock[2])

    def _fractions(self, tag: int) -> list[float]:
        """Return a GPS tag's numbers. Some phones write 0/0 for zero."""
        try:
            return [float(part) if part.numerator else 0.0 for part in self.gps.get(tag, [])]
        except (AttributeError, ZeroDivisionError):
            return []


def camera_name(make: str, model: str) -> str | None:
    """Join make and model, without the make twice as in "Canon Canon EOS R5"."""
    if make.strip() and model.lower().startswith(make.split()[0].lower()):
        return model.strip()
    return f"{make} {model}".strip() or None


def read_exif(tiff: BinaryIO) -> Exif:
    """Read the tags of a TIFF structure. Damaged metadata gives none; the photo may still be fine."""
    try:
        tags = exifread.process_file(tiff, details=False, extract_thumbnail=False)
    except Exception:  # exifread raises whatever its arithmetic runs into.
        return Exif()
    exif = Exif()
    for name, tag in tags.items():
        directory = name.partition(" ")[0]
        if directory == "GPS":
            exif.gps[tag.tag] = tag.values
        elif directory in ("Image", "EXIF"):
            exif.main[tag.tag] = tag.values
    with suppress(struct.error, OSError, ValueError, KeyError):
        exif.main |= _comments(tiff, exif.number(Base.ExifOffset))
    return exif


def _comments(tiff: BinaryIO, exif_directory: int | None) -> dict[int, str]:
    """Read the comment tags. exifread drops long ones, and gives the user's only with the maker's notes."""
    tiff.seek(0)
    order = {b"II": "<", b"MM": ">"}[tiff.read(2)]
    _, first_directory = struct.unpack(f"{order}HI", tiff.read(6))
    found = {}
    for directory in filter(None, (first_directory, exif_directory)):
        tiff.seek(directory)
        (count,) = struct.unpack(f"{order}H", tiff.read(2))
        for tag, _, size, value in struct.iter_unpack(f"{order}HHI4s", tiff.read(12 * count)):
            if tag not in _COMMENT_TAGS:
                continue
            data = value[:size]
            if size > 4:
                tiff.seek(struct.unpack(f"{order}I", value)[0])
                data = tiff.read(min(size, MAX_COMMENT_BYTES))
            if tag == Base.UserComment:
                found[tag] = _user_comment(data, order).rstrip("\0")
            else:
                found[tag] = data.decode("utf-16-le", "replace").rstrip("\0")
    return found


def _user_comment(data: bytes, order: str) -> str:
    """Decode a user comment, whose first eight bytes should name the encoding. Cameras also keep binary data here."""
    if data.startswith(b"UNICODE"):
        # Writers disagree on the byte order; that of the TIFF structure holds unless the zeros say otherwise.
        zeros_first, zeros_second = data[8::2].count(0), data[9::2].count(0)
        is_big_endian = order == ">" if zeros_first == zeros_second else zeros_first > zeros_second
        return data[8:].decode("utf-16-be" if is_big_endian else "utf-16-le", "replace")
    text = re.sub(rb"^(ASCII|JIS)\0|\0", b"", data).decode(errors="replace")
    return text if "".join(text.split()).isprintable() else ""


def read_exif_block(block: bytes) -> Exif:
    exif = read_exif(BytesIO(block.removeprefix(b"Exif\0\0")))
    if exif.text(Base.Make) == "Apple":
        # A Live Photo's identifier is in Apple's maker note, as text.
        exif.content_ids = tuple(match.decode() for match in _UUID.findall(block))
    return exif
