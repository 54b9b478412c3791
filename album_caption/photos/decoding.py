"""An opened image to small, upright sRGB pixels, within the memory budget."""

from contextlib import suppress

from PIL import Image, ImageFile
from PIL.ExifTags import Base

from album_caption.photos.colour import to_srgb
from album_caption.photos.colour_tags import Coding
from album_caption.photos.memory import DECODING
from album_caption.photos.orientation import turned

STRIP_PIXELS = 4_000_000
WHOLE_ENOUGH = 0.95
"""The share of its rows that a JPEG must have to count as whole."""

# Pillow keeps four bytes a pixel. These decoders hold copies of their own besides, or turn the whole picture.
_BYTES_PER_PIXEL = {"WEBP": 16, "AVIF": 14, "HEIF": 12, "JXL": 12, "TIFF": 8}
_JPEG_FORMATS = ("JPEG", "MPO")


def decode(image: Image.Image, side: int, coding: Coding | None = None) -> Image.Image:
    """Return upright sRGB pixels, with both sides still at least `side` where they were. This uses the image up."""
    full_pixels = image.width * image.height
    image.draft("RGB", (side, side))
    with DECODING.reserve(_bytes_needed(image, full_pixels, side)):
        rows = _load(image)
        orientation = _orientation(image)
        profile = image.info.get("icc_profile")
        small = _reduced(image, _reduction(image, side), rows)
        if small is not image:
            # The caller still refers to it, and its pixels must go before the next thread is let in.
            image.close()
        return turned(_flattened(small, profile if isinstance(profile, bytes) else None, coding), orientation)


def _reduction(image: Image.Image, side: int) -> int:
    return max(1, min(image.size) // (2 * side))


def _bytes_needed(image: Image.Image, full_pixels: int, side: int) -> int:
    pixels = image.width * image.height
    reduced_copies = 12 * pixels // _reduction(image, side) ** 2
    needed = pixels * _BYTES_PER_PIXEL.get(image.format or "", 4) + reduced_copies
    if image.info.get("progressive"):
        # libjpeg keeps two bytes for each coefficient of the full picture, however small it is decoded.
        needed += 2 * len(image.getbands()) * full_pixels
    return needed


def _load(image: Image.Image) -> int:
    """Decode the pixels, and return how many rows there are."""
    try:
        image.load()
    except OSError:
        if image.format not in _JPEG_FORMATS or not isinstance(image, ImageFile.ImageFile):
            raise
        # Samsung's panoramas lack the end marker. Rows that were never decoded are still zero.
        image.tile = []
        rows = (image.getbbox() or (0, 0, 0, 0))[3]
        if rows < WHOLE_ENOUGH * image.height:
            raise
        return rows
    return image.height


def _orientation(image: Image.Image) -> object:
    """libheif and Pillow's TIFF reader have turned the pixels already, and have reset the tag to say so."""
    with suppress(Exception):  # Damaged EXIF must not cost the photo.
        return image.getexif().get(Base.Orientation)
    return None


def _reduced(image: Image.Image, factor: int, rows: int) -> Image.Image:
    """Return the image smaller by the factor, as L, RGB, CMYK or RGBA."""
    if image.mode in ("L", "RGB", "CMYK") and not image.has_transparency_data:
        if factor == 1 and rows == image.height:
            return image
        return image.reduce(factor, (0, 0, image.width, rows))
    # A conversion copies what it converts, so it is done strip by strip.
    white = _white_level(image)
    step = factor * max(1, STRIP_PIXELS // (image.width * factor))
    small = None
    for top in range(0, rows, step):
        strip = _in_plain_mode(image.crop((0, top, image.width, min(top + step, rows))), white).reduce(factor)
        small = small or Image.new(strip.mode, (strip.width, -(-rows // factor)))
        small.paste(strip, (0, top // factor))
    return small or image


def _white_level(image: Image.Image) -> int | None:
    """Return the value of white in a grey picture of more than eight bits."""
    if ";16" in image.mode:
        return 65535
    if image.mode not in ("I", "F"):
        return None
    brightest = image.getextrema()[1]
    assert not isinstance(brightest, tuple)
    return next((white for white in (1, 255) if brightest <= white), 65535)


def _in_plain_mode(image: Image.Image, white: int | None) -> Image.Image:
    if white:
        # convert() would clip these to white.
        return image.convert("F").point(lambda value: value * (255 / white)).convert("L")
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image.convert("L" if image.mode == "1" else "RGB")


def _flattened(image: Image.Image, profile: bytes | None, coding: Coding | None) -> Image.Image:
    """Return the image in sRGB, on white where it is transparent."""
    if image.mode == "RGBA":
        result = Image.new("RGB", image.size, "white")
        result.paste(to_srgb(image.convert("RGB"), profile, coding), mask=image.getchannel("A"))
    else:
        result = to_srgb(image, profile, coding)
    # Whoever saves the picture must not copy a profile or an orientation that no longer holds.
    result.info = {}
    return result
