"""Facts from an EXIF block, parsed by exifread."""

import logging
import re
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, BinaryIO

import exifread
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from album_caption.album import Facts, Stamp
from album_caption.photos import values

logging.getLogger("exifread").addHandler(logging.NullHandler())

_WINDOWS_TEXTS = (Base.XPComment, Base.XPKeywords)
_UUID = re.compile(rb"[0-9A-F]{8}(?:-[0-9A-F]{4}){3}-[0-9A-F]{12}")


@dataclass(slots=True)
class Exif:
    """Tag values by number."""

    main: dict[int, Any] = field(default_factory=dict)
    gps: dict[int, Any] = field(default_factory=dict)
    content_ids: tuple[str, ...] = ()

    def text(self, tag: int) -> str:
        value = self.main.get(tag)
        return (value if isinstance(value, str) else values.decoded(value)).strip()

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
        return values.parse_date(self.text(date), "exif", self.text(fraction), self.text(offset))

    def facts(self) -> Facts:
        latitude = self._degrees(GPS.GPSLatitude, GPS.GPSLatitudeRef)
        return Facts(
            stamp=self.original,
            position=values.position(latitude, self._degrees(GPS.GPSLongitude, GPS.GPSLongitudeRef)),
            camera=camera_name(self.text(Base.Make), self.text(Base.Model)),
            rating=self.number(Base.Rating),
            content_ids=self.content_ids,
            orientation=self.number(Base.Orientation),
            captions=values.captions(
                self.text(Base.ImageDescription), self.text(Base.UserComment), self.text(Base.XPComment)
            ),
            tag_paths=values.flat_tags(self.text(Base.XPKeywords).split(";")),
        )

    def _degrees(self, tag: int, reference: int) -> float | None:
        try:
            parts = [float(part) if part.numerator else 0.0 for part in self.gps.get(tag, [])]
        except (AttributeError, ZeroDivisionError):
            return None
        return values.degrees(parts, str(self.gps.get(reference, "")))


def camera_name(make: str, model: str) -> str | None:
    """Make and model, without the make twice as in "Canon Canon EOS R5"."""
    has_make = make and model.lower().startswith(make.split()[0].lower())
    return (model if has_make else f"{make} {model}").strip() or None


def read_exif(tiff: BinaryIO) -> Exif:
    """The tags of a TIFF structure. Damaged metadata gives none; the photo may still be fine."""
    try:
        tags = exifread.process_file(tiff, details=False, extract_thumbnail=False)
    except Exception:  # exifread raises whatever its arithmetic runs into.
        return Exif()
    exif = Exif()
    for name, tag in tags.items():
        directory = name.partition(" ")[0]
        if directory in ("Image", "EXIF", "GPS"):
            (exif.gps if directory == "GPS" else exif.main)[tag.tag] = tag.values
    exif.main |= _comments(tiff)
    return exif


def _comments(tiff: BinaryIO) -> dict[int, str]:
    """exifread drops long ones, and gives the user's comment only together with the maker's notes, which are slow."""
    found: dict[int, str] = {}
    with suppress(Exception):
        tiff.seek(0)
        (tags := Image.Exif()).load_from_fp(tiff)
        found |= {tag: bytes(tags.get(tag, b"")).decode("utf-16-le", "replace").rstrip("\0") for tag in _WINDOWS_TEXTS}
        data = tags.get_ifd(IFD.Exif).get(Base.UserComment, "")
        # Eight bytes name the encoding. Cameras also keep binary data here.
        if isinstance(data, str):
            found[Base.UserComment] = data
        elif data.startswith(b"UNICODE"):
            # Writers disagree on the byte order; that of the TIFF structure holds unless the zeros say otherwise.
            is_big = (data[8::2].count(0), tags.endian == ">") > (data[9::2].count(0), tags.endian != ">")
            found[Base.UserComment] = data[8:].decode("utf-16-be" if is_big else "utf-16-le", "replace")
        elif "".join((text := data[8:].replace(b"\0", b"").decode(errors="replace")).split()).isprintable():
            found[Base.UserComment] = text
    return found


def read_exif_block(block: bytes) -> Exif:
    exif = read_exif(BytesIO(block.removeprefix(b"Exif\0\0")))
    if exif.text(Base.Make) == "Apple":
        # A Live Photo's identifier is in Apple's maker note, as text.
        exif.content_ids = tuple(match.decode() for match in _UUID.findall(block))
    return exif
