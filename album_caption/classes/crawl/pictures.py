"""Checking that a download is a whole picture, and knowing it again at another size or quality."""

from collections import defaultdict
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO

from PIL import Image, ImageOps, UnidentifiedImageError

from album_caption.errors import UnreadableError, first_line
from album_caption.photos.stills import decode

MAX_PIXELS, MIN_SIDE = 40_000_000, 32
NAME_LENGTH = 20
SIDE = 16
"""A pattern has SIDE by SIDE bits: whether each cell of the picture is brighter than the next."""
SAME_BITS = SIDE - 1
"""Patterns that differ in no more bits than this are one picture, and must agree in one whole band of SIDE bits."""
PLAIN_BITS = 48
"""With fewer bits set, or fewer unset, a picture is too plain to be known by its pattern."""


@dataclass(frozen=True, slots=True)
class Picture:
    jpeg: bytes
    name: str
    pattern: int


def read_picture(data: bytes) -> Picture:
    """A JPEG is kept byte for byte; other formats become one."""
    try:
        with Image.open(BytesIO(data), formats=("JPEG", "PNG", "WEBP", "GIF")) as image:
            if image.width * image.height > MAX_PIXELS or min(image.size) < MIN_SIDE:
                raise UnreadableError(f"it has {image.width} by {image.height} pixels")
            is_jpeg = image.format in ("JPEG", "MPO")
            image.draft("L", (4 * SIDE, 4 * SIDE))
            upright = ImageOps.exif_transpose(image)
        if not is_jpeg:
            upright = decode(upright, max(upright.size))
            upright.save(converted := BytesIO(), "JPEG", quality=92)
            data = converted.getvalue()
        return Picture(data, sha256(data).hexdigest()[:NAME_LENGTH], _pattern(upright))
    except UnidentifiedImageError:
        raise UnreadableError("it is not an image") from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise UnreadableError(f"the image is damaged ({first_line(error)})") from None


def _pattern(image: Image.Image) -> int:
    cells = image.convert("L").resize((SIDE + 1, SIDE), Image.Resampling.LANCZOS).tobytes()
    # Row by row, a clear sky would give many pictures the same band; this order spreads each band over the picture.
    places = (row * (SIDE + 1) + (row + band) % SIDE for band in range(SIDE) for row in range(SIDE))
    return sum((cells[place] > cells[place + 1]) << bit for bit, place in enumerate(places))


class Patterns:
    """The pictures seen so far. A look-up compares only those that share a band."""

    def __init__(self) -> None:
        self._by_band: dict[int, list[int]] = defaultdict(list)

    def add(self, pattern: int) -> None:
        for band in _bands(pattern):
            self._by_band[band].append(pattern)

    def __contains__(self, pattern: int) -> bool:
        others = (other for band in _bands(pattern) for other in self._by_band.get(band, ()))
        return any((pattern ^ other).bit_count() <= SAME_BITS for other in others)


def _bands(pattern: int) -> list[int]:
    if not PLAIN_BITS <= pattern.bit_count() <= SIDE**2 - PLAIN_BITS:
        return []
    return [(pattern >> band * SIDE) % 2**SIDE * SIDE + band for band in range(SIDE)]
