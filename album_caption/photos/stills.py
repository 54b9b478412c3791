"""Everything that Pillow opens: JPEG, HEIC, AVIF, WebP, PNG, TIFF, GIF and JPEG XL."""

import logging
import re
import warnings
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import BinaryIO

from PIL import Image, ImageFile, ImageOps, IptcImagePlugin
from PIL.ExifTags import Base

from album_caption.errors import UnreadableError
from album_caption.photo import Metadata
from album_caption.photos import parsing, png
from album_caption.photos.exif import Exif, read_exif, read_exif_block
from album_caption.photos.kinds import MAX_PIXELS, check_size, from_extra
from album_caption.photos.merge import embedded_metadata, merge
from album_caption.photos.xmp import read_embedded_xmp

# Pillow's other readers are not for photos, and the one for EPS would start Ghostscript.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP", "AVIF", "HEIF")
_JXL_STARTS = (b"\xff\x0a", b"\0\0\0\x0cJXL ")
_IPTC_KEYWORDS, _IPTC_CAPTION = (2, 25), (2, 120)


@cache
def _prepare_pillow() -> None:
    import pi_heif

    pi_heif.register_heif_opener()
    if Image.MAX_IMAGE_PIXELS is not None:
        Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)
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
    if image.format == "TIFF":
        exif = read_exif(file)
    elif image.format == "PNG":
        exif = read_exif_block(png.exif_block(file, image.info))
    else:
        exif = read_exif_block(image.info["exif"]) if image.info.get("exif") else Exif()
    # Pillow gives TIFF and HEIF their upright size already.
    orientation = image.info.get("original_orientation") or _orientation(image, exif)
    turned = image.format not in ("TIFF", "HEIF") and orientation in (5, 6, 7, 8)
    size = (image.height, image.width) if turned else image.size
    metadata = embedded_metadata(exif, read_embedded_xmp(_xmp_packet(image)), size)
    iptc = _iptc(image)
    keywords, comment = iptc.get(_IPTC_KEYWORDS, ()), image.info.get("comment")
    older = Metadata(
        keywords=() if metadata.keywords else keywords,
        captions=parsing.captions(
            *iptc.get(_IPTC_CAPTION, ()), parsing.decoded(comment), image.info.get("Description")
        ),
        tag_paths=parsing.flat_tags(keywords),
        typed_place=parsing.typed_place(*(iptc.get((2, number), ("",))[0] for number in (92, 90, 95, 101, 100))),
    )
    return replace(merge(metadata, older), orientation=orientation)


def read_frames(file: BinaryIO, side: int, count: int) -> list[Image.Image]:
    return [decode(open_still(file), side)]


def decode(image: Image.Image, side: int) -> Image.Image:
    """Upright RGB pixels, reduced early but with both sides still at least `side` where they were."""
    image.draft("RGB", (side, side))
    image.load()
    # libheif has already turned the pixels, and pi-heif has reset the tag to say so.
    with suppress(Exception):  # Damaged EXIF must not cost the photo.
        ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I") or image.mode == "F":
        # convert() would clip these to white.
        wide = image.convert("F")
        brightest = wide.getextrema()[1]
        assert isinstance(brightest, float)
        top = 65535 if brightest > 255 or ";16" in image.mode else 255 if brightest > 1 else 1
        image = wide.point(lambda value: value * (255 / top)).convert("L")
    elif image.has_transparency_data:
        image = image.convert("RGBA")
    elif image.mode != "RGB":
        image = image.convert("L" if image.mode in ("1", "L") else "RGB")
    if (factor := min(image.size) // (2 * side)) > 1:
        image = image.reduce(factor)
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    return image if image.mode == "RGB" else image.convert("RGB")


def _orientation(image: Image.Image, exif: Exif) -> int | None:
    """As Pillow finds it when it turns the pixels: in EXIF, or else in XMP."""
    in_xmp = re.search(rb'tiff:Orientation(?:="|>)([0-9])', _xmp_packet(image) or b"")
    return exif.number(Base.Orientation) or (int(in_xmp[1]) if in_xmp else None)


def _xmp_packet(image: Image.Image) -> bytes | None:
    packet = image.info.get("xmp")
    return packet.encode() if isinstance(packet, str) else packet if isinstance(packet, bytes) else None


def _iptc(image: ImageFile.ImageFile) -> dict[tuple[int, int], tuple[str, ...]]:
    with suppress(Exception):  # Pillow's IPTC reader has no error class of its own.
        fields = (IptcImagePlugin.getiptcinfo(image) or {}).items()
        return {
            key: tuple(map(parsing.decoded, found if isinstance(found, list) else [found])) for key, found in fields
        }
    return {}
