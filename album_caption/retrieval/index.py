"""A library as one row of numbers for each photo, and what a way of comparing those rows must provide."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from album_caption.cache import Cache
from album_caption.models.protocol import Models
from album_caption.photo import Photo, Skipped
from album_caption.progress import Progress
from album_caption.settings import Settings

Rows = tuple[dict[Photo, np.ndarray], list[Skipped]]
"""A row for each photo, and the photos whose pixels cannot be read."""


@dataclass(frozen=True, slots=True, eq=False)
class Shard:
    """The photos of one folder in the index."""

    names: Sequence[str]
    fingerprints: Sequence[str]
    rows: np.ndarray


class Index:
    """The photos that can be found. A position counts the same photo in `files`, `fingerprints` and `rows`."""

    def __init__(
        self,
        library: Path,
        shards: Mapping[str, Shard],
        skipped: list[Skipped],
        settings: Mapping[Path, Settings] | None = None,
    ) -> None:
        """`shards` has each folder by its path in the library, which is empty or ends in a slash."""
        self.library = library
        self.skipped = skipped
        self.settings = settings or {}
        """By each folder's real path."""
        self.albums = list(shards)
        self.rows = np.concatenate([shard.rows for shard in shards.values()])
        self.files: list[str] = []
        self.fingerprints: list[str] = []
        self.bounds = [0]
        """Album n has the positions from bounds[n] up to bounds[n + 1]."""
        for album, shard in shards.items():
            self.files += [album + name for name in shard.names]
            self.fingerprints += shard.fingerprints
            self.bounds.append(len(self.files))

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        """The positions of the files with each fingerprint."""
        positions = defaultdict(list)
        for position, fingerprint in enumerate(self.fingerprints):
            positions[fingerprint].append(position)
        return dict(positions)

    def photo(self, position: int) -> Photo:
        file = self.files[position]
        return Photo(self.library / file, file, self.fingerprints[position])


@dataclass(frozen=True, slots=True, eq=False)
class Query:
    """An example to search by: one photo or video, or all those of an album."""

    photos: Sequence[Photo]
    rows: np.ndarray
    own: Sequence[int] = ()
    """The positions of these very files in the index. They are never matches."""


class Method(ABC):
    """One way to compare photos."""

    dtype: str
    width: int
    """The length of a row."""
    version: object
    """Whatever the rows depend on."""
    album_power = 0.5
    """An album of n photos is scored by the mean of its best n ** album_power."""

    def __init__(self, models: Models, cache: Cache, progress: Progress) -> None:
        self.models = models
        self.cache = cache
        self.progress = progress

    @abstractmethod
    def rows(self, photos: Sequence[Photo]) -> Rows:
        """Compute each photo's row of the index."""

    @abstractmethod
    def scores(self, index: Index, query: Query) -> np.ndarray:
        """Score each indexed photo's similarity to the query, up to 1. Minus infinity means nothing in common."""

    def reranked_scores(self, index: Index, query: Query) -> np.ndarray:
        """Score the photos for a ranking of single photos, and not of albums."""
        return self.scores(index, query)
