"""A PNG's EXIF block. Pillow would decode all the pixels to look for one that comes after them."""

import struct
from contextlib import suppress
from typing import Any, BinaryIO

MAX_EXIF_BYTES = 1 << 20


def exif_block(file: BinaryIO, info: dict[Any, Any]) -> bytes:
    """`info` is what Pillow found before the pixels."""
    if "exif" in info:
        return bytes(info["exif"])
    with suppress(KeyError, ValueError):
        # ImageMagick's way: three lines of header, and then hexadecimal.
        return bytes.fromhex("".join(info["Raw profile type exif"].split("\n")[3:]))
    file.seek(8)
    while len(header := file.read(8)) == 8 and header[4:] != b"IEND":
        length, kind = struct.unpack(">I4s", header)
        if kind == b"eXIf":
            return file.read(min(length, MAX_EXIF_BYTES))
        file.seek(length + 4, 1)
    return b""
