"""The chunks of a PNG that Pillow passes over, or finds only by decoding all the pixels."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO

MAX_CHUNK_BYTES = 1 << 20
XMP_KEYWORD = "XML:com.adobe.xmp"


def chunk_before_pixels(file: BinaryIO, wanted: bytes) -> bytes:
    for kind, length in _chunks(file):
        if kind == wanted:
            return file.read(min(length, MAX_CHUNK_BYTES))
        if kind == b"IDAT":
            break
    return b""


def complete_info(file: BinaryIO, info: dict[Any, Any]) -> dict[Any, Any]:
    """Return `info`, which is what Pillow found before the pixels, with the EXIF and text that come after them."""
    later: dict[str, Any] = {}
    is_after_pixels = False
    for kind, length in _chunks(file):
        is_after_pixels |= kind == b"IDAT"
        if is_after_pixels and kind in (b"eXIf", b"tEXt", b"zTXt", b"iTXt"):
            with suppress(zlib.error, ValueError, IndexError):
                keyword, value = _entry(kind, file.read(min(length, MAX_CHUNK_BYTES)))
                later[keyword] = value
    if XMP_KEYWORD in later:
        later["xmp"] = later[XMP_KEYWORD]
    info = later | info
    with suppress(KeyError, ValueError):
        # ImageMagick's way: three lines of header, and then hexadecimal.
        info.setdefault("exif", bytes.fromhex("".join(info["Raw profile type exif"].split("\n")[3:])))
    return info


def _entry(kind: bytes, data: bytes) -> tuple[str, object]:
    if kind == b"eXIf":
        return "exif", data
    keyword, _, text = data.partition(b"\0")
    is_compressed = kind == b"zTXt" or (kind == b"iTXt" and text[0])
    if kind == b"zTXt":
        text = text[1:]
    elif kind == b"iTXt":
        _language, _translated_keyword, text = text[2:].split(b"\0", 2)
    if is_compressed:
        text = zlib.decompressobj().decompress(text, MAX_CHUNK_BYTES)
    return keyword.decode("latin-1"), text.decode("utf-8" if kind == b"iTXt" else "latin-1")


def _chunks(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Yield each chunk's kind and length, with the file at the start of its data."""
    start = 8
    while True:
        file.seek(start)
        header = file.read(8)
        if len(header) < 8 or header[4:] == b"IEND":
            return
        length, kind = struct.unpack(">I4s", header)
        yield kind, length
        start += length + 12
