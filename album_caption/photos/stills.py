"""Everything that Pillow opens: JPEG, HEIC, AVIF, WebP, PNG, TIFF, GIF and JPEG XL."""

import logging
import re
import warnings
from dataclasses import replace
from functools import cache
from typing import Any, BinaryIO

from PIL import Image, ImageFile
from PIL.ExifTags import Base

from album_caption.errors import UnreadableError
from album_caption.photo import Metadata
from album_caption.photos import parsing, png
from album_caption.photos.colour_tags import coding_of
from album_caption.photos.dates import parse_date, parse_mail_date
from album_caption.photos.decoding import decode
from album_caption.photos.exif import Exif, read_exif, read_exif_block
from album_caption.photos.iptc import read_iptc
from album_caption.photos.kinds import MAX_PIXELS, check_size, from_extra
from album_caption.photos.merge import embedded_metadata
from album_caption.photos.orientation import SIDEWAYS
from album_caption.photos.xmp import read_embedded_xmp

BLOCK_BYTES = 64 << 20
"""glibc keeps freed blocks of up to 32 MB for the thread that used them, which would defeat the memory budget."""

# Pillow's other readers are not for photos, and the one for EPS would start Ghostscript.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP", "AVIF", "HEIF")
_JXL_STARTS = (b"\xff\x0a", b"\0\0\0\x0cJXL ")
_XMP_ORIENTATION = re.compile(rb'tiff:Orientation(?:="|>)([0-9])')


@cache
def _prepare_pillow() -> None:
    import pi_heif

    pi_heif.register_heif_opener()
    if Image.MAX_IMAGE_PIXELS is not None:
        Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)
    Image.core.set_block_size(BLOCK_BYTES)
    # What Pillow has to say of a damaged file is in the reason for skipping it.
    logging.getLogger("PIL").addHandler(logging.NullHandler())
    warnings.filterwarnings("ignore", module=r"PIL\.")


def open_still(file: BinaryIO) -> ImageFile.ImageFile:
    """Open by content, whatever the name says. Given a path, Pillow scrambles some rotated TIFFs."""
    _prepare_pillow()
    is_jxl = file.read(8).startswith(_JXL_STARTS)
    if is_jxl:
        from_extra("pillow_jxl", "jxl")
    try:
        image = Image.open(file, formats=("JXL",) if is_jxl else _FORMATS)
    except Image.UnidentifiedImageError as error:
        raise UnreadableError("not a photo in a known format, or damaged") from error
    except Image.DecompressionBombError as error:
        raise UnreadableError(f"over the limit of {MAX_PIXELS // 10**6} megapixels") from error
    check_size(*image.size)
    return image


def read_metadata(file: BinaryIO) -> Metadata:
    image = open_still(file)
    info = png.complete_info(file, image.info) if image.format == "PNG" else image.info
    exif = Exif()
    if image.format == "TIFF":
        exif = read_exif(file)
    elif info.get("exif"):
        exif = read_exif_block(bytes(info["exif"]))
    packet = _xmp_packet(info)
    orientation = info.get("original_orientation") or _orientation(exif, packet)
    size = image.size
    # Pillow gives TIFF and HEIF their upright size already.
    if orientation in SIDEWAYS and image.format not in ("TIFF", "HEIF"):
        size = (image.height, image.width)
    metadata = embedded_metadata(exif, read_embedded_xmp(packet), size, _with_text_fields(read_iptc(image), info))
    return replace(metadata, orientation=orientation)


def read_frames(file: BinaryIO, side: int, count: int) -> list[Image.Image]:
    image = open_still(file)
    return [decode(image, side, coding_of(image, file))]


def _with_text_fields(metadata: Metadata, info: dict[Any, Any]) -> Metadata:
    """Add a JPEG's comment, and a PNG's description and creation time, which is where Windows keeps "Date taken"."""
    if captions := parsing.captions(parsing.decoded(info.get("comment")), info.get("Description")):
        metadata = replace(metadata, captions=metadata.captions + captions)
    if isinstance(created := info.get("Creation Time"), str):
        metadata = replace(metadata, stamp=parse_date(created, "png") or parse_mail_date(created, "png"))
    return metadata


def _orientation(exif: Exif, xmp_packet: bytes) -> int | None:
    """Return the orientation as Pillow finds it: in EXIF, or else in XMP."""
    if in_exif := exif.number(Base.Orientation):
        return in_exif
    in_xmp = _XMP_ORIENTATION.search(xmp_packet)
    return int(in_xmp[1]) if in_xmp else None


def _xmp_packet(info: dict[Any, Any]) -> bytes:
    packet = info.get("xmp")
    if isinstance(packet, str):
        return packet.encode()
    return packet if isinstance(packet, bytes) else b""
