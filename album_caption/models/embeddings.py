"""What is measured once of every photo: its embedding, its sharpness and its outline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from album_caption.photo import Photo
from album_caption.photos.media import read_photo_frames

SIDE = 224
GRID = 3
"""A photo's regions are the cells of a grid with this many rows and columns."""
VIDEO_FRAMES = 3
SHARPNESS_SIDE = 360
OUTLINE_SIDE = 8


@dataclass(frozen=True, slots=True, eq=False)
class Embedding:
    vector: np.ndarray
    sharpness: float
    """The contrast of the crispest edges. Only its ratio to that of similar photos means anything."""
    outline: np.ndarray
    """The brightness, from 0 to 1, of each cell of a coarse grid."""

    @property
    def brightness(self) -> float:
        return float(self.outline.mean())

    def to_bytes(self) -> bytes:
        return np.hstack([self.sharpness, self.outline, self.vector]).astype("<f2").tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Embedding":
        numbers, start = np.frombuffer(data, "<f2"), 1 + OUTLINE_SIDE**2
        return cls(numbers[start:], float(numbers[0]), numbers[1:start])


Embeddings = Mapping[Photo, Embedding]


def vectors_of(photos: Sequence[Photo], embeddings: Embeddings) -> np.ndarray:
    return np.array([embeddings[photo].vector for photo in photos], dtype=np.float32)


@dataclass(frozen=True, slots=True, eq=False)
class Preprocessed:
    """A decoded photo, ready for the encoder."""

    frames: list[np.ndarray]
    sharpness: float
    outline: np.ndarray


def preprocess(photo: Photo) -> Preprocessed:
    images = read_photo_frames(photo, SHARPNESS_SIDE, VIDEO_FRAMES)
    squares = [image.resize((SIDE, SIDE), Image.Resampling.BILINEAR) for image in images]
    frames = [np.asarray(square) for square in squares]
    return Preprocessed(frames, sharpness(images[0]), _outline(squares[0]))


def _outline(square: Image.Image) -> np.ndarray:
    """The mean brightness, from 0 to 1, of each cell of a coarse grid."""
    small = np.asarray(square.reduce(SIDE // 32))
    cells = small.reshape(OUTLINE_SIDE, len(small) // OUTLINE_SIDE, OUTLINE_SIDE, -1)
    return cells.mean((1, 3)).ravel() / 255


def sharpness(image: Image.Image) -> float:
    """The 99th percentile of the Laplacian, so that a sharp subject counts even before a soft background."""
    grey = np.asarray(image.convert("L").resize((SHARPNESS_SIDE, SHARPNESS_SIDE)), dtype=np.int16)
    edges = 4 * grey[1:-1, 1:-1] - grey[:-2, 1:-1] - grey[2:, 1:-1] - grey[1:-1, :-2] - grey[1:-1, 2:]
    counts = np.bincount(np.abs(edges).ravel()).cumsum()
    return float(np.searchsorted(counts, 0.99 * counts[-1]))
