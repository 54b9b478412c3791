"""What a photo is known by apart from its name. Settings files store these, so another method needs a migration."""

import hashlib
from collections.abc import Sequence

from album_caption.cache import Cache, record_kind
from album_caption.errors import UnreadableError
from album_caption.photo import Photo
from album_caption.photos.kinds import PIXELS_VERSION

ID_DIGITS = 16
"""Enough to tell a billion photos apart, and few enough for a settings file to hold tens of thousands."""
PIXEL_PREFIX = "pixels:"
TIME_PREFIX = "taken:"
DECODED_SIDE = 64
PIXEL_ID = record_kind("pixel id", 1, str)


def file_id(fingerprint: str) -> str:
    """The same for a renamed, moved or copied file."""
    return fingerprint[:ID_DIGITS]


def time_id(photo: Photo | None) -> str | None:
    """The same also after the picture is retouched. Other photos may share it, so it only bears out a name."""
    if photo is None or photo.metadata.stamp is None:
        return None
    return TIME_PREFIX + photo.metadata.stamp.time.isoformat()


def pixel_id(photo: Photo) -> str | UnreadableError:
    """The same also after the file's metadata is edited."""
    from album_caption.photos.media import read_photo_frames

    try:
        image = read_photo_frames(photo, DECODED_SIDE)[0]
    except UnreadableError as error:
        return error
    # The orientation is metadata too, and a histogram is the same whichever way the picture is turned.
    return PIXEL_PREFIX + hashlib.sha256(str(image.histogram()).encode()).hexdigest()[:ID_DIGITS]


def pixel_ids(photos: Sequence[Photo], cache: Cache) -> list[str | UnreadableError]:
    """As `pixel_id` for each photo, through the cache."""
    ids = cache.get_or_compute(
        PIXEL_ID,
        photos,
        key_of=lambda photo: (photo.fingerprint, PIXELS_VERSION),
        compute=lambda new: map(pixel_id, new),
    )
    return list(ids)
