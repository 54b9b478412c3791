"""The date and camera of a Canon CRW file, which has no EXIF but a tree of heaps, as the CIFF specification has it."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import BinaryIO

from album_caption.photo import Metadata
from album_caption.photos import parsing
from album_caption.photos.dates import EPOCH, parse_date
from album_caption.photos.exif import camera_name

SIGNATURE = b"HEAPCCDR"
MAX_RECORDS = 2000
"""Cameras write under a hundred, but a damaged heap may contain itself."""

_CAPTURED_TIME, _MAKE_AND_MODEL = 0x180E, 0x080A
_HEAP_TYPES = (0x2800, 0x3000)


def read_crw(file: BinaryIO) -> Metadata:
    file.seek(0)
    head = file.read(6)
    order = "<" if head.startswith(b"II") else ">"
    (start,) = struct.unpack_from(f"{order}I", head, 2)
    records: dict[int, bytes] = {}
    with suppress(struct.error, OSError, ValueError):
        for tag, data in _records(file, order, start, file.seek(0, 2)):
            records.setdefault(tag, data)
    stamp = None
    if len(records.get(_CAPTURED_TIME, b"")) >= 4:
        # The seconds are those of the camera's own clock, and not of UTC.
        (seconds,) = struct.unpack_from(f"{order}I", records[_CAPTURED_TIME])
        stamp = parse_date((EPOCH + timedelta(seconds=seconds)).isoformat(), "exif")
    make, model, *_ = (parsing.decoded(records.get(_MAKE_AND_MODEL, b"")) + "\0").split("\0")
    return Metadata(stamp, camera=camera_name(make.strip(), model.strip()))


def _records(file: BinaryIO, order: str, start: int, end: int) -> Iterator[tuple[int, bytes]]:
    """Yield the records that we use. A heap ends with the place of its table, and may hold other heaps."""
    heaps = [(start, end)]
    seen = 0
    while heaps and seen < MAX_RECORDS:
        start, end = heaps.pop()
        file.seek(end - 4)
        file.seek(start + struct.unpack(f"{order}I", file.read(4))[0])
        (count,) = struct.unpack(f"{order}H", file.read(2))
        seen += count
        for tag, size, offset in struct.iter_unpack(f"{order}HII", file.read(10 * count)):
            if tag & 0xF800 in _HEAP_TYPES:
                heaps.append((start + offset, start + offset + size))
            elif tag in (_CAPTURED_TIME, _MAKE_AND_MODEL):
                file.seek(start + offset)
                yield tag, file.read(min(size, 256))
