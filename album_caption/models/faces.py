"""Finding and encoding faces with face-recognition, where the `faces` extra is installed."""

import math
import os
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.util import find_spec
from io import StringIO
from itertools import islice
from typing import Any

import numpy as np
from PIL import Image, ImageFile

from album_caption.errors import AlbumCaptionError, UnreadableError, missing_extra
from album_caption.photo import Box, Photo
from album_caption.photos.media import read_photo_frames
from album_caption.photos.prefetch import prefetch

WINDOW = 90
"""Pixels. A box under this is of the detector's smallest size, so there may be smaller faces beside it."""
HINT = -0.5
"""The detector's score from which a place gets a closer look. A face needs 0."""
TILE, MOST_TILES = 512, 24
WORKER_PHOTOS = 6
"""A further process, which takes a second or two to start, needs this many photos to be worth it."""

Detection = tuple[Box, float]
"""A box with the detector's score."""


@dataclass(frozen=True, slots=True)
class Search:
    """How hard to look. The detector finds faces of about 60 pixels and up, and takes 0.13 s a megapixel."""

    pixels: int
    most_zoom: float
    encodes: bool
    follows_hints: bool = False


PROMINENT = Search(480_000, 1, encodes=False)
RECOGNISABLE = Search(2_000_000, 2, encodes=True)
THOROUGH = Search(13_000_000, 2, encodes=True, follows_hints=True)


@dataclass(frozen=True, slots=True)
class Face:
    box: Box
    pixels: int
    """Its width in the pixels that it was encoded from."""
    encoding: tuple[float, ...] = field(default=(), repr=False)


def is_installed() -> bool:
    return find_spec("face_recognition") is not None


def require() -> None:
    if not is_installed():
        raise AlbumCaptionError(f"recognising people {missing_extra('faces')}")


@cache
def load() -> Any:
    """Import face-recognition, without its side effects."""
    lenient = ImageFile.LOAD_TRUNCATED_IMAGES
    try:
        # Without pkg_resources, importing it prints advice and exits the program with status 0.
        with warnings.catch_warnings(action="ignore"), redirect_stdout(StringIO()):
            import face_recognition
    except (ImportError, SystemExit, NameError) as error:
        raise AlbumCaptionError("face-recognition cannot be imported; pip install 'setuptools<81' mends it") from error
    finally:
        # It also makes Pillow fill in truncated files, everywhere, which would hide damage.
        ImageFile.LOAD_TRUNCATED_IMAGES = lenient
    return face_recognition


@cache
def _detector() -> Any:
    """The detector that face-recognition uses, without the second that it takes to load its landmark models."""
    import dlib

    return dlib.get_frontal_face_detector()


def faces_of(photos: Sequence[Photo], search: Search) -> Iterator[tuple[Face, ...] | UnreadableError]:
    """Yield each photo's faces, in order."""
    if search.encodes and len(photos) >= 2 * WORKER_PHOTOS:
        yield from _faces_in_processes(photos, search)
        return
    with prefetch(lambda photo: _pixels(photo, search), photos, 4) as decoded:
        for _, image in decoded:
            yield image if isinstance(image, UnreadableError) else find_faces(image, search)


def _faces_in_processes(photos: Sequence[Photo], search: Search) -> Iterator[tuple[Face, ...] | UnreadableError]:
    """Share the photos among processes. Threads would not help, as dlib holds the interpreter's lock."""
    from joblib import Parallel, cpu_count, delayed

    pool = Parallel(min(cpu_count(), len(photos) // WORKER_PHOTOS), return_as="generator", batch_size=1)
    jobs = (delayed(_faces_in_file)(replace(photo, path=photo.path.absolute()), search) for photo in photos)
    try:
        # The workers would otherwise import from the user's current folder.
        with _safe_path():
            found = pool(jobs)
        with warnings.catch_warnings(action="ignore"):  # Of the jobs that an interruption leaves undone.
            yield from found
    except BrokenExecutor as error:
        raise AlbumCaptionError("a process that finds faces was killed, perhaps for lack of memory") from error


@contextmanager
def _safe_path() -> Iterator[None]:
    """Set PYTHONSAFEPATH for the processes that start meanwhile."""
    was_set = "PYTHONSAFEPATH" in os.environ
    os.environ.setdefault("PYTHONSAFEPATH", "1")
    try:
        yield
    finally:
        if not was_set:
            del os.environ["PYTHONSAFEPATH"]


def _faces_in_file(photo: Photo, search: Search) -> tuple[Face, ...] | UnreadableError:
    try:
        return find_faces(_pixels(photo, search), search)
    except UnreadableError as error:
        return error


def _pixels(photo: Photo, search: Search) -> Image.Image:
    return read_photo_frames(photo, int(math.sqrt(search.pixels * 2 / 3)))[0]


def find_faces(image: Image.Image, search: Search) -> tuple[Face, ...]:
    """The faces in the image, the largest first."""
    grey = image.convert("L")
    zoom = min(search.most_zoom, math.sqrt(search.pixels / (image.width * image.height)))
    detections = _detect(grey, (0, 0, *image.size), zoom, HINT)
    if search.follows_hints:
        detections = _with_small_faces(grey, detections, zoom)
    boxes = sorted(_distinct_faces(detections), key=lambda box: -box.width)
    edges = [box.edges(*image.size) for box in boxes]
    widths = [right - left for left, _, right, _ in edges]
    if not boxes or not search.encodes:
        return tuple(map(Face, boxes, widths))
    locations = [(top, right, bottom, left) for left, top, right, bottom in edges]
    encodings = [tuple(row.round(4).tolist()) for row in load().face_encodings(np.array(image), locations)]
    return tuple(map(Face, boxes, widths, encodings))


def _with_small_faces(grey: Image.Image, detections: list[Detection], zoom: float) -> list[Detection]:
    """Add what is found by enlarging the tiles with small detections, and those beside any that gave a new face.

    The back rows of a group are just too small for the detector to be sure of.
    """
    side, margin = round(TILE / zoom), round(WINDOW / zoom / 2)
    small_ones = Counter[tuple[int, int]]()
    for box, _ in detections:
        if box.width * grey.width * zoom < WINDOW:
            small_ones[int(box.x * grey.width // side), int(box.y * grey.height // side)] += 1
    tiles = [tile for tile, _ in small_ones.most_common()]
    for column, row in islice(tiles, MOST_TILES):
        left, top = column * side - margin, row * side - margin
        enlarged = _detect(grey, (left, top, left + side + 2 * margin, top + side + 2 * margin), 2 * zoom, 0)
        known = [box for box, score in detections if score >= 0]
        if any(not any(map(box.is_on, known)) for box, _ in enlarged):
            for x, y in ((column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)):
                if 0 <= x * side < grey.width and 0 <= y * side < grey.height and (x, y) not in tiles:
                    tiles.append((x, y))
        detections = detections + enlarged
    return detections


def _distinct_faces(detections: list[Detection]) -> list[Box]:
    """The boxes that score as faces, keeping the best of those that overlap."""
    boxes: list[Box] = []
    for box, score in sorted(detections, key=lambda detection: -detection[1]):
        if score >= 0 and not any(box.is_on(other) or other.is_on(box) for other in boxes):
            boxes.append(box)
    return boxes


def _detect(grey: Image.Image, part: tuple[int, int, int, int], zoom: float, min_score: float) -> list[Detection]:
    """Run the detector on a part of the image, scaled by `zoom`. The boxes are shares of the whole image."""
    left, top = max(0, part[0]), max(0, part[1])
    crop = grey.crop((left, top, min(grey.width, part[2]), min(grey.height, part[3])))
    size = max(1, round(crop.width * zoom)), max(1, round(crop.height * zoom))
    rectangles, scores, _ = _detector().run(np.array(crop.resize(size, Image.Resampling.BILINEAR)), 0, min_score)
    width, height = grey.width * zoom, grey.height * zoom
    detections = []
    for rectangle, score in zip(rectangles, scores, strict=True):
        box = Box(
            round((left * zoom + rectangle.dcenter().x) / width, 4),
            round((top * zoom + rectangle.dcenter().y) / height, 4),
            round(rectangle.width() / width, 4),
            round(rectangle.height() / height, 4),
        )
        detections.append((box, score))
    return detections
