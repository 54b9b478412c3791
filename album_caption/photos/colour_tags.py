"""Finding out which colours a picture's numbers stand for, where an ICC profile does not say it all."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from PIL import Image
from PIL.ExifTags import IFD, Interop

from album_caption.photos import png

HEAD_BYTES = 1 << 18


class Coding(NamedTuple):
    """The primaries and the transfer curve, by their numbers in ITU-T H.273."""

    primaries: int
    transfer: int


ADOBE_RGB = Coding(primaries=-1, transfer=4)
"""H.273 has no number for its primaries. Curve 4 is a gamma of 2.2."""


def coding_of(image: Image.Image, file: BinaryIO) -> Coding | None:
    with suppress(struct.error, KeyError, IndexError, ValueError, OSError, SyntaxError):  # Then it is taken for sRGB.
        if image.format == "PNG" and (chunk := png.chunk_before_pixels(file, b"cICP")):
            return Coding(chunk[0], chunk[1])
        if profile := image.info.get("icc_profile"):
            return _profile_coding(profile)
        if nclx := image.info.get("nclx_profile"):
            return Coding(nclx["color_primaries"], nclx["transfer_characteristics"])
        if image.format == "AVIF":
            file.seek(0)
            return _avif_coding(file.read(HEAD_BYTES))
        # A camera that is set to Adobe RGB embeds no profile, and says so only by DCF's "option file" mark.
        if b"R03\0" in image.info.get("exif", b""):
            return ADOBE_RGB if image.getexif().get_ifd(IFD.Interop)[Interop.InteropIndex] == "R03" else None
    return None


def _profile_coding(profile: bytes) -> Coding | None:
    """Return what the profile's `cicp` tag says, which version 4.4 added for HDR."""
    (count,) = struct.unpack_from(">I", profile, 128)
    for name, start, _ in struct.iter_unpack(">4sII", profile[132 : 132 + 12 * count]):
        if name == b"cicp":
            return Coding(profile[start + 8], profile[start + 9])
    return None


def _avif_coding(head: bytes) -> Coding | None:
    """Return the coding of the primary picture. One with a gain map also describes its HDR version, as another item."""
    meta = dict(_boxes(dict(_boxes(head))[b"meta"][4:]))
    item_properties = dict(_boxes(meta[b"iprp"]))
    properties = list(_boxes(item_properties[b"ipco"]))
    for number in _property_numbers(item_properties[b"ipma"], item=int.from_bytes(meta[b"pitm"][4:])):
        name, body = properties[number - 1]
        if name == b"colr" and body.startswith(b"nclx"):
            return Coding(*struct.unpack_from(">HH", body, 4))
    return None


def _property_numbers(associations: bytes, item: int) -> list[int]:
    """Read an `ipma` box, as ISO/IEC 23008-12 lays it out."""
    id_size = 4 if associations[0] else 2
    layout, mask = ("H", 0x7FFF) if associations[3] & 1 else ("B", 0x7F)
    at = 8
    while at < len(associations):
        entry = f">{associations[at + id_size]}{layout}"
        if int.from_bytes(associations[at : at + id_size]) == item:
            return [number & mask for number in struct.unpack_from(entry, associations, at + id_size + 1)]
        at += id_size + 1 + struct.calcsize(entry)
    return []


def _boxes(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 0
    while at + 8 <= len(data):
        size, name = struct.unpack_from(">I4s", data, at)
        if size < 8:
            return
        yield name, data[at + 8 : at + size]
        at += size
