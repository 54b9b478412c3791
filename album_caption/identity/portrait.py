"""The one person that a photo is of: a viewer's, or a reference photo's."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from album_caption.errors import AlbumCaptionError, UnreadableError
from album_caption.models import faces
from album_caption.models.protocol import Models
from album_caption.photo import Box, Photo
from album_caption.photos.media import read_metadata

DOMINANT = 1.4
"""How many times as wide as the next a face must be, to be the one that a photo is of."""


def portrait(path: Path, models: Models) -> np.ndarray:
    """Encode the face that a photo is of."""
    faces.require()
    try:
        photo = Photo(path, path.name, read_metadata(str(path))[0])
    except UnreadableError as error:
        raise AlbumCaptionError(f"cannot read {path}: {error}") from error
    (found,) = models.find_faces([photo], faces.RECOGNISABLE)
    if isinstance(found, UnreadableError):
        raise AlbumCaptionError(f"cannot read {path}: {found}")
    if reason := why_not_a_portrait([face.box for face in found]):
        raise AlbumCaptionError(f"{path}: {reason}")
    return np.array(found[0].encoding, np.float32)


def why_not_a_portrait(boxes: Sequence[Box]) -> str | None:
    """Say why a photo with these faces, the largest first, is not of one person."""
    if not boxes:
        return "no face was found; use a photo taken from the front"
    if len(boxes) > 1 and boxes[0].width < DOMINANT * max(box.width for box in boxes[1:]):
        return f"it has {len(boxes)} faces; crop it to one"
    return None
