"""Photos compared by their details: tf-idf over visual words, and then the geometry of the best matches."""

from collections.abc import Sequence

import numpy as np

from album_caption.album import Photo
from album_caption.bundled import RESOURCES
from album_caption.errors import AlbumCaptionError, UnreadableError
from album_caption.library import sift
from album_caption.library.index import Index, Method, Query, Rows
from album_caption.library.meaning import ROWS_AT_ONCE
from album_caption.library.measuring import Measured, measure_once, rows_of
from album_caption.models.cached import Models
from album_caption.photos.ahead import ahead
from album_caption.photos.kinds import from_extra
from album_caption.photos.media import PIXELS_CODE, read_frames
from album_caption.store.cache import code_version, digest

WORDS = sift.HALF_WORDS**2
VIDEO_FRAMES = 3
SHORTLIST = 200
BY_CHANCE = 4
"""Unrelated photos often have this many points that fit."""
EVEN_ODDS = 20
"""This many more give a score of about a half."""


class Details(Method):
    """A row is a photo's distinct words, filled up with word 0, which counts for nothing."""

    dtype, width = "<u2", sift.POINTS
    album_power = 0.0

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        try:
            for module in ("cv2", "faiss"):
                from_extra(module, "library")
        except UnreadableError as error:
            raise AlbumCaptionError(f"--by details {error}") from error
        code = code_version(*PIXELS_CODE, "library/sift.py", "library/details.py")
        self.vocabulary = self._vocabulary(digest(code))
        self.version = digest(code, self.vocabulary.tobytes())
        self._weights: dict[Index, tuple[np.ndarray, np.ndarray]] = {}

    def _vocabulary(self, key: bytes) -> np.ndarray:
        """Corners and edges are much alike everywhere, and words that stay fixed let a library grow."""
        if not (data := self.models.cache.get("details", [key]).get(key)):
            with self.models.progress.task("Learning visual words"):
                images = [read_frames(path, sift.SIDE)[0] for path in sorted((RESOURCES / "sample").glob("*.jpg"))]
                data = sift.learn_vocabulary(images).tobytes()
            self.models.cache.put("details", {key: data})
        return np.frombuffer(data, np.float32)

    def rows(self, photos: Sequence[Photo]) -> Rows:
        return rows_of(measure_once("details", self.version, photos, self._find, self.models), self._row)

    def scores(self, index: Index, query: Query) -> np.ndarray:
        scores = self.cosines(index, query.rows)
        scores[list(query.own)] = 0
        near = [position for position in np.argsort(-scores)[:SHORTLIST] if scores[position] > 0]
        points = self._points([*query.photos, *map(index.photo, near)])
        for position in near:
            # Of an album's photos, the one with the most words in common.
            source = query.photos[np.isin(query.rows, np.trim_zeros(index.rows[position])).sum(1).argmax()]
            if source in points and index.photo(position) in points:
                surplus = max(0, sift.count_shared(points[source], points[index.photo(position)]) - BY_CHANCE)
                scores[position] += (1 - scores[position]) * surplus / (surplus + EVEN_ODDS)
        return np.where(scores > 0, scores, -np.inf)

    def cosines(self, index: Index, rows: np.ndarray) -> np.ndarray:
        """Between tf-idf vectors. A word counts once in a photo, or a brick wall would outweigh all else."""
        if index not in self._weights:
            counts = sum(np.bincount(part.ravel(), minlength=WORDS) for part in _parts(index.rows))
            squares = np.log(1 + len(index.rows) / np.maximum(counts, 1)).astype(np.float32) ** 2
            squares[0] = 0
            self._weights[index] = squares, np.sqrt(_sums(squares, index.rows)).clip(1e-9)
        squares, lengths = self._weights[index]
        wanted = np.zeros_like(squares)
        wanted[rows] = squares[rows]
        return _sums(wanted, index.rows) / lengths / max(wanted.sum() ** 0.5, 1e-9)

    def _points(self, photos: Sequence[Photo]) -> dict[Photo, np.ndarray]:
        measured = measure_once("details", self.version, photos, self._find, self.models)
        return rows_of(measured, lambda data: np.frombuffer(data, sift.POINT))[0]

    def _row(self, data: bytes) -> np.ndarray:
        words = np.unique(np.frombuffer(data, sift.POINT)["word"])
        return np.pad(words, (0, self.width - len(words)))

    def _find(self, photos: list[Photo]) -> Measured:
        def find(photo: Photo) -> bytes:
            frames = read_frames(photo.path, sift.SIDE * 3 // 4, VIDEO_FRAMES)
            return sift.find_points(frames, self.vocabulary).tobytes()

        with ahead(find, photos) as found:
            yield from found


def _parts(rows: np.ndarray) -> list[np.ndarray]:
    return np.split(rows, range(ROWS_AT_ONCE, len(rows), ROWS_AT_ONCE))


def _sums(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each row, the sum of its words' values."""
    return np.concatenate([values.take(part).sum(1) for part in _parts(rows)])
