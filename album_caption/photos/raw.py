"""Camera RAW files, by the preview that the camera put in them."""

import re
from dataclasses import replace
from io import BytesIO
from typing import Any, BinaryIO

from PIL import Image
from PIL.ExifTags import Base

from album_caption.errors import UnreadableError
from album_caption.photo import Metadata
from album_caption.photos import crw, stills
from album_caption.photos.decoding import decode
from album_caption.photos.exif import Exif, read_exif, read_exif_block
from album_caption.photos.kinds import check_size, from_extra
from album_caption.photos.memory import DECODING
from album_caption.photos.merge import NOTHING, embedded_metadata
from album_caption.photos.orientation import SIDEWAYS, turned
from album_caption.photos.xmp import read_embedded_xmp

HEAD_BYTES = 1 << 20
"""RAW formats keep their metadata within this much of the start."""
CR3_PREVIEW_BYTES = 8 << 20
DEVELOPING_BYTES_PER_PIXEL = 8
"""The sensor's two bytes, and the half-size pictures that LibRaw makes of them."""

# EXIF's orientation for each value of LibRaw's `flip`.
_ORIENTATIONS = {3: 3, 5: 8, 6: 6}
_XMP_PACKET = re.compile(rb"<x:xmpmeta.{0,200000}?</x:xmpmeta>", re.DOTALL)


def read_metadata(file: BinaryIO) -> Metadata:
    head = file.read(HEAD_BYTES)
    with _open(file) as raw:
        sizes = raw.sizes
        exif = _cr3_exif(head) if head[4:11] == b"ftypcrx" else read_exif(file)
        # RAF and a few others keep their EXIF only inside the preview.
        if not exif.text(Base.DateTimeOriginal) and (preview := _preview(raw, file)) and "exif" in preview.info:
            exif = read_exif_block(preview.info["exif"])
    orientation = _ORIENTATIONS.get(sizes.flip)
    size = (sizes.crop_width or sizes.width, sizes.crop_height or sizes.height)
    if orientation in SIDEWAYS:
        size = (size[1], size[0])
    packet = _XMP_PACKET.search(head)
    older = crw.read_crw(file) if head[6:14] == crw.SIGNATURE else NOTHING
    metadata = embedded_metadata(exif, read_embedded_xmp(packet[0] if packet else None), size, older)
    return replace(metadata, orientation=orientation or metadata.orientation)


def read_frames(file: BinaryIO, side: int, count: int) -> list[Image.Image]:
    with _open(file) as raw:
        sensor = raw.sizes
        preview = _preview(raw, file)
        if preview is None:
            with DECODING.reserve(DEVELOPING_BYTES_PER_PIXEL * sensor.width * sensor.height):
                return [decode(Image.fromarray(raw.postprocess(half_size=True, use_camera_wb=True)), side)]
    # A preview lies as the sensor did, unless it has an orientation tag, which decode() applies.
    is_tagged = preview.getexif().get(Base.Orientation, 1) != 1
    is_turned = (preview.height > preview.width) != (sensor.height > sensor.width)
    image = decode(preview, side)
    if is_tagged or is_turned:
        return [image]
    return [turned(image, _ORIENTATIONS.get(sensor.flip))]


def _open(file: BinaryIO) -> Any:
    rawpy = from_extra("rawpy", "raw")
    raw = rawpy.RawPy()
    try:
        # By name, LibRaw reads only the parts that it needs; but it takes only UTF-8 names.
        if file.name.isprintable():
            raw.open_file(file.name)
        else:
            file.seek(0)
            raw.open_buffer(file)
    except rawpy.LibRawError as error:
        raise UnreadableError("not a RAW file that LibRaw knows, or damaged") from error
    check_size(raw.sizes.width, raw.sizes.height)
    return raw


def _preview(raw: Any, file: BinaryIO) -> Image.Image | None:
    rawpy = from_extra("rawpy", "raw")
    try:
        thumb = raw.extract_thumb()
    except rawpy.LibRawError:
        # LibRaw looks for a CR3's large preview only; the PRVW box holds a smaller one.
        file.seek(0)
        _, box, rest = file.read(CR3_PREVIEW_BYTES).partition(b"PRVW")
        start = rest.find(b"\xff\xd8\xff", 0, 64)
        return stills.open_still(BytesIO(rest[start:])) if box and start >= 0 else None
    if thumb.format == rawpy.ThumbFormat.JPEG:
        return stills.open_still(BytesIO(thumb.data))
    return Image.fromarray(thumb.data)


def _cr3_exif(head: bytes) -> Exif:
    """CR3 keeps each EXIF directory as a TIFF of its own, in the boxes CMT1, CMT2 and (for GPS) CMT4."""
    image, exif, gps = (read_exif_block(head.partition(box)[2]).main for box in (b"CMT1", b"CMT2", b"CMT4"))
    return Exif(image | exif, gps)
