"""The pictures on the page. Each is a new JPEG of a photo's pixels; no file is ever sent as it is."""

from io import BytesIO
from pathlib import Path

from album_caption.errors import UnreadableError
from album_caption.export.pictures import make_pictures
from album_caption.photo import Box, Photo
from album_caption.photos.media import read_photo_frames

SIDES = {"small": 360, "medium": 720, "large": 1600}
"""The longest side of each size, in pixels."""
QUALITY = 78
FACE_SIDE = 160
FACE_MARGIN = 1.6
"""How many times as wide as a face its picture is."""


def is_inside(photo: Photo, root: Path) -> bool:
    """A link in an album may lead anywhere."""
    return photo.path.resolve().is_relative_to(root.resolve())


def picture(photo: Photo, size: str, root: Path) -> bytes:
    _check_inside(photo, root)
    return make_pictures(photo, [SIDES[size]], QUALITY)[0].jpeg


def face_picture(photo: Photo, box: Box, root: Path) -> bytes:
    _check_inside(photo, root)
    around = Box(box.x, box.y, FACE_MARGIN * box.width, FACE_MARGIN * box.height)
    image = read_photo_frames(photo, int(FACE_SIDE / max(around.width, around.height)))[0]
    face = image.crop(around.edges(*image.size)).resize((FACE_SIDE, FACE_SIDE))
    face.info = {}
    buffer = BytesIO()
    face.save(buffer, "JPEG", quality=QUALITY)
    return buffer.getvalue()


def _check_inside(photo: Photo, root: Path) -> None:
    if not is_inside(photo, root):
        raise UnreadableError(f"it is a link to a file outside {root}")
