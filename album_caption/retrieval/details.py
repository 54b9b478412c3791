"""Photos compared by their details: tf-idf over visual words, and then the geometry of the best matches."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from album_caption.bundled import RESOURCES
from album_caption.cache import Cache, Kind, digest
from album_caption.errors import AlbumCaptionError, UnreadableError
from album_caption.models.protocol import Models, by_photo
from album_caption.photo import Photo
from album_caption.photos.kinds import PIXELS_VERSION, from_extra
from album_caption.photos.media import read_frames, read_photo_frames
from album_caption.photos.prefetch import prefetch
from album_caption.progress import Progress
from album_caption.retrieval import sift
from album_caption.retrieval.index import Index, Method, Query, Rows
from album_caption.retrieval.meaning import ROWS_AT_ONCE

WORDS = sift.HALF_WORDS**2
VIDEO_FRAMES = 3
SHORTLIST = 200
BY_CHANCE = 4
"""Unrelated photos often have this many points that fit."""
EVEN_ODDS = 20
"""This many more give a score of about a half."""

VOCABULARY = Kind("visual words", 1, np.ndarray.tobytes, lambda data: np.frombuffer(data, np.float32))
POINTS = Kind("details", 1, np.ndarray.tobytes, lambda data: np.frombuffer(data, sift.POINT))


class Details(Method):
    """A row is a photo's distinct words, filled up with word 0, which counts for nothing."""

    dtype, width = "<u2", sift.POINTS
    album_power = 0.0

    def __init__(self, models: Models, cache: Cache, progress: Progress) -> None:
        super().__init__(models, cache, progress)
        try:
            for module in ("cv2", "faiss"):
                from_extra(module, "library")
        except UnreadableError as error:
            raise AlbumCaptionError(f"--by details {error}") from error
        self.vocabulary = self._vocabulary()
        self.version = digest(POINTS.version, PIXELS_VERSION, self.vocabulary.tobytes())
        self._weights: dict[Index, tuple[np.ndarray, np.ndarray]] = {}

    def _vocabulary(self) -> np.ndarray:
        """The visual words. Corners and edges are much alike everywhere, and fixed words let a library grow."""

        def learn(folders: list[Path]) -> Iterator[np.ndarray]:
            with self.progress.task("Learning visual words"):
                images = [read_frames(path, sift.SIDE)[0] for path in sorted(folders[0].glob("*.jpg"))]
                vocabulary = sift.learn_vocabulary(images)
            yield vocabulary

        (vocabulary,) = self.cache.get_or_compute(VOCABULARY, [RESOURCES / "sample"], lambda _: PIXELS_VERSION, learn)
        return np.asarray(vocabulary)

    def rows(self, photos: Sequence[Photo]) -> Rows:
        found = self._points_of(photos)
        return by_photo(photos, (each if isinstance(each, UnreadableError) else self._row(each) for each in found))

    def scores(self, index: Index, query: Query) -> np.ndarray:
        scores = self.cosines(index, query.rows)
        scores[list(query.own)] = 0
        near = [position for position in np.argsort(-scores)[:SHORTLIST] if scores[position] > 0]
        photos = [*query.photos, *map(index.photo, near)]
        points, _ = by_photo(photos, self._points_of(photos))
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

    def _row(self, points: np.ndarray) -> np.ndarray:
        words = np.unique(points["word"])
        return np.pad(words, (0, self.width - len(words)))

    def _points_of(self, photos: Sequence[Photo]) -> Iterator[np.ndarray | UnreadableError]:
        return self.cache.get_or_compute(POINTS, photos, lambda photo: (self.version, photo.fingerprint), self._find)

    def _find(self, photos: list[Photo]) -> Iterator[np.ndarray | UnreadableError]:
        def find(photo: Photo) -> np.ndarray:
            return sift.find_points(read_photo_frames(photo, sift.SIDE * 3 // 4, VIDEO_FRAMES), self.vocabulary)

        with prefetch(find, photos) as found, self.progress.task("Finding details", len(photos)) as advance:
            for _, points in found:
                advance(1)
                yield points


def _parts(rows: np.ndarray) -> list[np.ndarray]:
    return np.split(rows, range(ROWS_AT_ONCE, len(rows), ROWS_AT_ONCE))


def _sums(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each row, the sum of its words' values."""
    return np.concatenate([values.take(part).sum(1) for part in _parts(rows)])
