"""EXIF's eight orientations, and the rotation that a photo manager saves in a sidecar."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from album_caption.photo import Metadata

if TYPE_CHECKING:
    from PIL import Image

SIDEWAYS = (5, 6, 7, 8)
"""The orientations that swap width and height."""

_TRANSPOSES = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_270",
    7: "TRANSVERSE",
    8: "ROTATE_90",
}


@dataclass(frozen=True, slots=True)
class SavedOrientation:
    """A sidecar's orientation, which takes the place of the file's own, and what shows which file it is meant for."""

    orientation: int
    extension: str = ""
    is_stored_tall: bool | None = None

    def is_for(self, extension: str, own: Metadata) -> bool:
        """A RAW file's sidecar also matches the JPEG exported from it, whose pixels are upright already."""
        if self.extension and self.extension != extension:
            return False
        if self.is_stored_tall is None or not own.size:
            return True
        width, height = own.size
        is_tall = width > height if own.orientation in SIDEWAYS else height > width
        return is_tall == self.is_stored_tall


def turned(image: "Image.Image", orientation: object) -> "Image.Image":
    """Return the image as it is shown under this orientation."""
    from PIL import Image

    if isinstance(orientation, int) and orientation in _TRANSPOSES:
        return image.transpose(Image.Transpose[_TRANSPOSES[orientation]])
    return image


def remaining_turn(applied: int | None, wanted: int) -> int:
    """Return the orientation to apply after `applied`, so that the two together amount to `wanted`."""
    from PIL import Image

    probe = Image.frombytes("L", (2, 2), b"abcd")
    goal = turned(probe, wanted).tobytes()
    shown = turned(probe, applied)
    return next(turn for turn in range(1, 9) if turned(shown, turn).tobytes() == goal)
