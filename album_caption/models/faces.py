"""Finding faces with face-recognition, where the `faces` extra is installed."""

import warnings
from contextlib import redirect_stdout
from functools import cache
from importlib.util import find_spec
from io import StringIO
from types import ModuleType

import numpy as np
from PIL import Image, ImageFile

SIDE = 800
"""The longest side that faces are looked for at. The detector finds those of 80 pixels and up."""


def is_installed() -> bool:
    return find_spec("face_recognition") is not None


@cache
def load() -> ModuleType | None:
    """The library, or None if it is installed but broken."""
    lenient = ImageFile.LOAD_TRUNCATED_IMAGES
    try:
        # Without pkg_resources, importing it prints advice and exits the program with status 0.
        with warnings.catch_warnings(action="ignore"), redirect_stdout(StringIO()):
            import face_recognition
    except (ImportError, SystemExit, NameError):
        return None
    finally:
        # It also makes Pillow fill in truncated files, everywhere, which would hide damage.
        ImageFile.LOAD_TRUNCATED_IMAGES = lenient
    return face_recognition


def find_faces(library: ModuleType, image: Image.Image) -> tuple[float, ...]:
    """Each face's share of the photo's area, largest first."""
    scale = min(1.0, SIDE / max(image.size))
    grey = image.convert("L").resize((max(1, round(image.width * scale)), max(1, round(image.height * scale))))
    boxes = library.face_locations(np.array(grey), number_of_times_to_upsample=0)
    areas = ((bottom - top) * (right - left) for top, right, bottom, left in boxes)
    return tuple(sorted((area / (grey.width * grey.height) for area in areas), reverse=True))
