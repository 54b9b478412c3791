"""Pictures to publish. They are made from a photo's pixels alone, and so carry none of its metadata."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO

from PIL import Image

from album_caption.photo import Photo
from album_caption.photos.media import read_photo_frames

LARGEST_PROFILE_BYTES = 5000


@dataclass(frozen=True, slots=True)
class Picture:
    jpeg: bytes
    width: int
    height: int


def make_pictures(photo: Photo, sides: Sequence[int], quality: int) -> list[Picture]:
    """One upright JPEG for each of these longest sides, in pixels."""
    # The reader takes the shorter side.
    whole = read_photo_frames(photo, max(sides) * 9 // 16)[0]
    profile = _small_rgb_profile(whole)
    # Pillow would save some of the metadata again.
    whole.info = {}
    pictures = []
    for side in sides:
        image, buffer = whole.copy(), BytesIO()
        image.thumbnail((side, side), Image.Resampling.BICUBIC)
        image.save(buffer, "JPEG", quality=quality, optimize=True, icc_profile=profile)
        pictures.append(Picture(buffer.getvalue(), *image.size))
    return pictures


def _small_rgb_profile(image: Image.Image) -> bytes | None:
    """A phone's wide colours look dull without their profile. Those of printers and screens are large."""
    profile: bytes = image.info.get("icc_profile") or b""
    if profile[16:20] == b"RGB " and len(profile) < LARGEST_PROFILE_BYTES:
        return profile
    return None
