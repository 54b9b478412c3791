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
    """face-recognition's own, without the second that it takes to load its landmark models."""
    import dlib

    return dlib.get_frontal_face_detector()


def faces_of(photos: Sequence[Photo], search: Search) -> Iterator[tuple[Face, ...] | UnreadableError]:
    """Each file's faces, in order. dlib holds the interpreter's lock, so only processes can share the work."""
    if search.encodes and len(photos) >= 2 * WORKER_PHOTOS:
        from joblib import Parallel, cpu_count, delayed

        jobs = (delayed(_faces_in_file)(replace(photo, path=photo.path.absolute()), search) for photo in photos)
        try:
            # The workers would otherwise import from the user's current folder.
            with _safe_path():
                found = Parallel(min(cpu_count(), len(photos) // WORKER_PHOTOS), return_as="generator", batch_size=1)(
                    jobs
                )
            with warnings.catch_warnings(action="ignore"):  # Of the jobs that an interruption leaves undone.
                yield from found
        except BrokenExecutor as error:
            raise AlbumCaptionError("a process that finds faces was killed, perhaps for lack of memory") from error
        return
    with prefetch(lambda photo: _pixels(photo, search), photos, 4) as images:
        yield from (find_faces(image, search) if isinstance(image, Image.Image) else image for _, image in images)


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
    """The largest first."""
    grey, zoom = image.convert("L"), min(search.most_zoom, math.sqrt(search.pixels / (image.width * image.height)))
    found = _detect(grey, (0, 0, *image.size), zoom, HINT)
    if search.follows_hints:
        # The back rows of a group are just too small to be sure of, so their tiles are searched enlarged,
        # and then those beside any that gave a new face.
        side, margin = round(TILE / zoom), round(WINDOW / zoom / 2)
        small = (box for box, _ in found if box.width * image.width * zoom < WINDOW)
        tiles = Counter((int(b.x * image.width // side), int(b.y * image.height // side)) for b in small)
        waiting = [tile for tile, _ in tiles.most_common()]
        for column, row in islice(waiting, MOST_TILES):
            left, top = column * side - margin, row * side - margin
            closer = _detect(grey, (left, top, left + side + 2 * margin, top + side + 2 * margin), 2 * zoom, 0)
            if any(not any(box.is_on(known) for known, score in found if score >= 0) for box, _ in closer):
                beside = ((column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1))
                inside = (
                    tile for tile in beside if 0 <= tile[0] * side < image.width and 0 <= tile[1] * side < image.height
                )
                waiting += [tile for tile in inside if tile not in waiting]
            found += closer
    boxes: list[Box] = []
    for box, score in sorted(found, key=lambda pair: -pair[1]):
        if score >= 0 and not any(box.is_on(other) or other.is_on(box) for other in boxes):
            boxes.append(box)
    boxes.sort(key=lambda box: -box.width)
    edges = [box.edges(*image.size) for box in boxes]
    encodings = [()] * len(boxes)
    if boxes and search.encodes:
        found_at = [(top, right, bottom, left) for left, top, right, bottom in edges]
        encodings = [tuple(row.round(4).tolist()) for row in load().face_encodings(np.array(image), found_at)]
    return tuple(map(Face, boxes, (right - left for left, _, right, _ in edges), encodings))


def _detect(grey: Image.Image, part: tuple[int, int, int, int], zoom: float, least: float) -> list[tuple[Box, float]]:
    part = (max(0, part[0]), max(0, part[1]), min(grey.width, part[2]), min(grey.height, part[3]))
    cut = grey.crop(part)
    cut = cut.resize((max(1, round(cut.width * zoom)), max(1, round(cut.height * zoom))), Image.Resampling.BILINEAR)
    rectangles, scores, _ = _detector().run(np.array(cut), 0, least)
    width, height = grey.width * zoom, grey.height * zoom
    boxes = (
        Box(
            round((part[0] * zoom + found.dcenter().x) / width, 4),
            round((part[1] * zoom + found.dcenter().y) / height, 4),
            round(found.width() / width, 4),
            round(found.height() / height, 4),
        )
        for found in rectangles
    )
    return list(zip(boxes, scores, strict=True))
