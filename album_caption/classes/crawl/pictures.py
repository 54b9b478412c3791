"""Checking that a download is a whole picture, and knowing it again at another size or quality."""

from collections import defaultdict
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO

from PIL import Image, ImageOps, UnidentifiedImageError

from album_caption.errors import UnreadableError, first_line
from album_caption.photos.decoding import decode

MAX_PIXELS = 40_000_000
MIN_SIDE = 32
NAME_LENGTH = 20
SIDE = 16
"""The side of a difference hash (dHash), whose bits say whether each cell of the picture is brighter than the next."""
SAME_BITS = SIDE - 1
"""The most bits in which two hashes of one picture differ. They then agree in a whole band of SIDE bits."""
PLAIN_BITS = 48
"""The fewest bits that must be set, and unset. A plainer picture cannot be known by its hash."""


@dataclass(frozen=True, slots=True)
class Picture:
    jpeg: bytes
    name: str
    dhash: int


def read_picture(data: bytes) -> Picture:
    """Check a download. A JPEG is kept byte for byte; other formats become one."""
    try:
        with Image.open(BytesIO(data), formats=("JPEG", "PNG", "WEBP", "GIF")) as image:
            if image.width * image.height > MAX_PIXELS or min(image.size) < MIN_SIDE:
                raise UnreadableError(f"it has {image.width} by {image.height} pixels")
            is_jpeg = image.format in ("JPEG", "MPO")
            image.draft("L", (4 * SIDE, 4 * SIDE))
            upright = ImageOps.exif_transpose(image)
        if not is_jpeg:
            upright = decode(upright, max(upright.size))
            converted = BytesIO()
            upright.save(converted, "JPEG", quality=92)
            data = converted.getvalue()
        return Picture(data, sha256(data).hexdigest()[:NAME_LENGTH], _difference_hash(upright))
    except UnidentifiedImageError:
        raise UnreadableError("it is not an image") from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise UnreadableError(f"the image is damaged ({first_line(error)})") from None


def _difference_hash(image: Image.Image) -> int:
    cells = image.convert("L").resize((SIDE + 1, SIDE), Image.Resampling.LANCZOS).tobytes()
    # Row by row, a clear sky would give many pictures the same band; this order spreads each band over the picture.
    dhash = 0
    for band in range(SIDE):
        for row in range(SIDE):
            place = row * (SIDE + 1) + (row + band) % SIDE
            if cells[place] > cells[place + 1]:
                dhash |= 1 << (band * SIDE + row)
    return dhash


class SeenHashes:
    """The pictures seen so far. A look-up compares only those that share a band."""

    def __init__(self) -> None:
        self._by_band: dict[int, list[int]] = defaultdict(list)

    def add(self, dhash: int) -> None:
        for band in _bands(dhash):
            self._by_band[band].append(dhash)

    def __contains__(self, dhash: int) -> bool:
        for band in _bands(dhash):
            for other in self._by_band.get(band, ()):
                if (dhash ^ other).bit_count() <= SAME_BITS:
                    return True
        return False


def _bands(dhash: int) -> list[int]:
    """Make a key of each band's bits and its number."""
    if not PLAIN_BITS <= dhash.bit_count() <= SIDE**2 - PLAIN_BITS:
        return []
    keys = []
    for band in range(SIDE):
        bits = (dhash >> (band * SIDE)) % 2**SIDE
        keys.append(bits * SIDE + band)
    return keys
