"""Camera RAW files, by the preview that the camera put in them."""

import re
from io import BytesIO
from typing import Any, BinaryIO

from PIL import Image
from PIL.ExifTags import Base

from album_caption.errors import UnreadableError
from album_caption.photo import Metadata
from album_caption.photos import stills
from album_caption.photos.exif import Exif, read_exif, read_exif_block
from album_caption.photos.kinds import check_size, from_extra
from album_caption.photos.merge import embedded_metadata
from album_caption.photos.xmp import read_embedded_xmp

HEAD_BYTES = 1 << 20
"""RAW formats keep their metadata within this much of the start."""
CR3_PREVIEW_BYTES = 8 << 20

# LibRaw's `flip`.
_TURNS = {3: Image.Transpose.ROTATE_180, 5: Image.Transpose.ROTATE_90, 6: Image.Transpose.ROTATE_270}
_XMP_PACKET = re.compile(rb"<x:xmpmeta.{0,200000}?</x:xmpmeta>", re.DOTALL)


def read_metadata(file: BinaryIO) -> Metadata:
    head = file.read(HEAD_BYTES)
    with _open(file) as raw:
        sizes = raw.sizes
        size = (sizes.crop_width or sizes.width, sizes.crop_height or sizes.height)
        exif = _cr3_exif(head) if head[4:11] == b"ftypcrx" else read_exif(file)
        # RAF and a few others keep their EXIF only inside the preview.
        if not exif.text(Base.DateTimeOriginal) and (preview := _preview(raw, file)):
            exif = read_exif_block(preview.info["exif"]) if "exif" in preview.info else exif
    packet = _XMP_PACKET.search(head)
    xmp = read_embedded_xmp(packet[0] if packet else None)
    return embedded_metadata(exif, xmp, (size[1], size[0]) if sizes.flip in (5, 6) else size)


def read_frames(file: BinaryIO, side: int, count: int) -> list[Image.Image]:
    with _open(file) as raw:
        sensor, preview = raw.sizes, _preview(raw, file)
        if preview is None:
            developed = raw.postprocess(half_size=True, use_camera_wb=True)
            return [stills.decode(Image.fromarray(developed), side)]
    # A preview lies as the sensor did, unless it has an orientation tag, which decode() applies.
    is_tagged = preview.getexif().get(Base.Orientation, 1) != 1
    is_turned = (preview.height > preview.width) != (sensor.height > sensor.width)
    image = stills.decode(preview, side)
    return [image.transpose(_TURNS[sensor.flip]) if sensor.flip in _TURNS and not (is_tagged or is_turned) else image]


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
    is_jpeg = thumb.format == rawpy.ThumbFormat.JPEG
    return stills.open_still(BytesIO(thumb.data)) if is_jpeg else Image.fromarray(thumb.data)


def _cr3_exif(head: bytes) -> Exif:
    """CR3 keeps each EXIF directory as a TIFF of its own, in the boxes CMT1, CMT2 and (for GPS) CMT4."""
    image, exif, gps = (read_exif_block(head.partition(box)[2]).main for box in (b"CMT1", b"CMT2", b"CMT4"))
    return Exif(image | exif, gps)
