"""The copies of photos in a gallery under --out: JPEGs without metadata, signed in their comment."""

import hashlib
from pathlib import Path

from album_caption import ownership
from album_caption.export import whole_files
from album_caption.export.edits import Edit
from album_caption.photo import Photo
from album_caption.photos.kinds import PIXELS_VERSION

SUFFIXES = (".jpg", ".jpeg")
SIDE = 2560
"""The longest side in pixels. hugo-theme-gallery shows 1600, and sigal 640 by default."""
QUALITY = 88

_MARK = b"A copy made by album-caption of "


def copy(photo: Photo, path: Path) -> Edit:
    """Write the photo's copy, unless the one that is there is of this very photo."""
    from album_caption.export.pictures import make_pictures

    source = _MARK + hashlib.sha256(f"{photo.fingerprint} {PIXELS_VERSION}".encode()).hexdigest()[:24].encode()

    def make(present: bytes | None) -> bytes:
        if present and source in present[: ownership.MARK_WITHIN_BYTES]:
            return present
        (picture,) = make_pictures(photo, [SIDE], QUALITY)
        return ownership.sign(_with_comment(picture.jpeg, source + f", {ownership.BLANK}".encode()))

    return whole_files.replacement(path, make)


def is_copy(path: Path) -> bool:
    """Whether the file began as one of our copies."""
    return path.suffix.lower() in SUFFIXES and ownership.is_ours(path, ownership.marked(_MARK))


def _with_comment(jpeg: bytes, comment: bytes) -> bytes:
    """Put a comment right after the JFIF segment. Pillow would put it after the profile, too far in to be a mark."""
    jfif_end = 4 + int.from_bytes(jpeg[4:6])
    return jpeg[:jfif_end] + b"\xff\xfe" + (len(comment) + 2).to_bytes(2) + comment + jpeg[jfif_end:]
