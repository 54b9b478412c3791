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
"""The number of best photos whose geometry is checked."""
CHANCE_INLIERS = 4
"""The number of matching points that unrelated photos often have."""
HALF_SCORE_INLIERS = 20
"""The number of further matching points that gives a score of about a half."""

VOCABULARY = Kind("visual words", 1, np.ndarray.tobytes, lambda data: np.frombuffer(data, np.float32))
POINTS = Kind("details", 1, np.ndarray.tobytes, lambda data: np.frombuffer(data, sift.POINT))


class Details(Method):
    """A row is a photo's distinct words, filled up with word 0, which counts for nothing."""

    dtype = "<u2"
    width = sift.POINTS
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
        self._idf: dict[Index, tuple[np.ndarray, np.ndarray]] = {}

    def _vocabulary(self) -> np.ndarray:
        """Learn the visual words from the sample photos.

        Corners and edges are much alike everywhere, and fixed words let a library grow.
        """

        def learn(folders: list[Path]) -> Iterator[np.ndarray]:
            with self.progress.task("Learning visual words"):
                images = [read_frames(path, sift.SIDE)[0] for path in sorted(folders[0].glob("*.jpg"))]
                vocabulary = sift.learn_vocabulary(images)
            yield vocabulary

        (vocabulary,) = self.cache.get_or_compute(VOCABULARY, [RESOURCES / "sample"], lambda _: PIXELS_VERSION, learn)
        return np.asarray(vocabulary)

    def rows(self, photos: Sequence[Photo]) -> Rows:
        return by_photo(photos, map(self._row, self._points_of(photos)))

    def scores(self, index: Index, query: Query) -> np.ndarray:
        scores = self.cosines(index, query.rows)
        scores[list(query.own)] = 0
        best = np.argsort(-scores)[:SHORTLIST]
        shortlist = best[scores[best] > 0]
        photos = [*query.photos, *map(index.photo, shortlist)]
        points, _ = by_photo(photos, self._points_of(photos))
        for position in shortlist:
            candidate = index.photo(position)
            # Of an album's photos, only the one with the most words in common is checked.
            common_words = np.isin(query.rows, np.trim_zeros(index.rows[position])).sum(1)
            example = query.photos[common_words.argmax()]
            if example in points and candidate in points:
                inliers = sift.count_inliers(points[example], points[candidate])
                surplus = max(0, inliers - CHANCE_INLIERS)
                scores[position] += (1 - scores[position]) * surplus / (surplus + HALF_SCORE_INLIERS)
        return np.where(scores > 0, scores, -np.inf)

    def cosines(self, index: Index, rows: np.ndarray) -> np.ndarray:
        """Compute the cosines of tf-idf vectors. A word counts once in a photo, or a brick wall would outweigh all."""
        if index not in self._idf:
            self._idf[index] = _idf_and_lengths(index.rows)
        squared_idf, lengths = self._idf[index]
        wanted = np.zeros_like(squared_idf)
        wanted[rows] = squared_idf[rows]
        query_length = max(wanted.sum() ** 0.5, 1e-9)
        return _sum_by_row(wanted, index.rows) / lengths / query_length

    def _row(self, points: np.ndarray | UnreadableError) -> np.ndarray | UnreadableError:
        if isinstance(points, UnreadableError):
            return points
        words = np.unique(points["word"])
        return np.pad(words, (0, self.width - len(words)))

    def _points_of(self, photos: Sequence[Photo]) -> Iterator[np.ndarray | UnreadableError]:
        return self.cache.get_or_compute(POINTS, photos, lambda photo: (self.version, photo.fingerprint), self._find)

    def _find(self, photos: list[Photo]) -> Iterator[np.ndarray | UnreadableError]:
        def find(photo: Photo) -> np.ndarray:
            frames = read_photo_frames(photo, sift.SIDE * 3 // 4, VIDEO_FRAMES)
            return sift.find_points(frames, self.vocabulary)

        with prefetch(find, photos) as found, self.progress.task("Finding details", len(photos)) as advance:
            for _, points in found:
                advance(1)
                yield points


def _idf_and_lengths(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Compute each word's squared inverse document frequency, and the length of each row's tf-idf vector."""
    counts = sum(np.bincount(batch.ravel(), minlength=WORDS) for batch in _batches(rows))
    squared_idf = np.log(1 + len(rows) / np.maximum(counts, 1)).astype(np.float32) ** 2
    squared_idf[0] = 0
    lengths = np.sqrt(_sum_by_row(squared_idf, rows))
    return squared_idf, lengths.clip(1e-9)


def _sum_by_row(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Sum the values of each row's words."""
    return np.concatenate([values.take(batch).sum(1) for batch in _batches(rows)])


def _batches(rows: np.ndarray) -> list[np.ndarray]:
    return np.split(rows, range(ROWS_AT_ONCE, len(rows), ROWS_AT_ONCE))
