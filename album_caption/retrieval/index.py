"""A library as one row of numbers for each photo, kept in the cache folder by folder."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import cast

import numpy as np

from album_caption.cache import Cache, Kind, digest
from album_caption.models.protocol import Models
from album_caption.photo import Photo, Skipped
from album_caption.photos.folder import no_photos
from album_caption.photos.kinds import PIXELS_VERSION, STILL, extension
from album_caption.photos.read import READING, is_readable, read_photos
from album_caption.photos.scan import Found, scan
from album_caption.photos.twins import count_once
from album_caption.progress import Progress
from album_caption.serialization import pack, unpack

INDEX_VERSION = 1

Rows = tuple[dict[Photo, np.ndarray], list[Skipped]]
"""A row for each photo, and the photos whose pixels cannot be read."""


@dataclass(frozen=True, slots=True, eq=False)
class Query:
    """One photo or video, or all those of an album."""

    photos: Sequence[Photo]
    rows: np.ndarray
    own: Sequence[int] = ()
    """The positions of these very files in the index. They are never matches."""


class Method(ABC):
    """One way to compare photos."""

    dtype: str
    width: int
    version: object
    """Whatever the rows depend on."""
    album_power = 0.5
    """An album of n photos is scored by the mean of its best n ** album_power."""

    def __init__(self, models: Models, cache: Cache, progress: Progress) -> None:
        self.models, self.cache, self.progress = models, cache, progress

    @abstractmethod
    def rows(self, photos: Sequence[Photo]) -> Rows: ...

    @abstractmethod
    def scores(self, index: "Index", query: Query) -> np.ndarray:
        """How like the query each indexed photo is, up to 1. Minus infinity where they have nothing in common."""

    def refined(self, index: "Index", query: Query) -> np.ndarray:
        """The same, for ranking single photos and not albums."""
        return self.scores(index, query)


@dataclass(frozen=True, slots=True)
class Contents:
    """One folder's part of the index, apart from its rows."""

    listing: str
    """A digest of the names, sizes and times of its files."""
    names: list[str]
    fingerprints: list[str]
    unreadable: dict[str, str]


Block = tuple[Contents, np.ndarray]


class Index:
    def __init__(self, library: Path, blocks: Mapping[str, Block], skipped: list[Skipped]) -> None:
        """`blocks` has each folder by its path in the library, which is empty or ends in a slash."""
        self.library, self.skipped = library, list(skipped)
        for album, (contents, _) in blocks.items():
            self.skipped += [Skipped(album + name, reason) for name, reason in contents.unreadable.items()]
        filled = {album: block for album, block in blocks.items() if block[0].names}
        if not filled:
            raise no_photos(library, self.skipped)
        self.albums = list(filled)
        self.files = [album + name for album, (contents, _) in filled.items() for name in contents.names]
        self.fingerprints = [mark for contents, _ in filled.values() for mark in contents.fingerprints]
        self.rows = np.concatenate([rows for _, rows in filled.values()])
        self.bounds = np.cumsum([0, *(len(rows) for _, rows in filled.values())])
        """Album n has the positions from bounds[n] up to bounds[n + 1]."""

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        """Where the files with each fingerprint are."""
        positions = defaultdict(list)
        for position, fingerprint in enumerate(self.fingerprints):
            positions[fingerprint].append(position)
        return dict(positions)

    def photo(self, position: int) -> Photo:
        return Photo(self.library / self.files[position], self.files[position], self.fingerprints[position])


def open_index(library: Path, exclude: Sequence[str], method: Method) -> Index:
    """The index of the library as it is now. Only folders whose listing changed are read again."""
    folders: dict[str, list[Found]] = defaultdict(list)
    skipped = []
    with method.progress.task("Checking for changes"):
        for item in scan(library, exclude):
            if isinstance(item, Found):
                folders[_album(item.file)].append(item)
            else:
                skipped.append(item)
    root, version = library.resolve(), digest(method.version, READING.version, PIXELS_VERSION)
    blocks = method.cache.get_or_compute(
        Kind("index", INDEX_VERSION, _pack, lambda data: _unpack(data, method)),
        list(folders),
        key_of=lambda album: (version, str(root / album)),
        compute=lambda changed: _build({album: folders[album] for album in changed}, method).values(),
        is_current=lambda album, block: _is_current(block, folders[album]),
    )
    return Index(library, dict(zip(folders, cast(Iterator[Block], blocks), strict=True)), skipped)


def one_per_shot(photos: Iterable[Photo]) -> list[Photo]:
    """Without a JPEG's RAW file or a Live Photo's video. Copies and edits stay, as people look for those."""
    photos = list(photos)
    if all(extension(photo.file) in STILL for photo in photos):
        return photos
    kept = {photo.fingerprint for photo in count_once(photos)[0]}
    return [photo for photo in photos if extension(photo.file) in STILL or photo.fingerprint in kept]


def _build(folders: Mapping[str, list[Found]], method: Method) -> dict[str, Block]:
    found = (item for items in folders.values() for item in items)
    read = list(read_photos(found, method.cache, method.progress))
    by_album: dict[str, list[Photo]] = {album: [] for album in folders}
    for photo in (item for item in read if isinstance(item, Photo)):
        by_album[_album(photo.file)].append(photo)
    by_album = {album: one_per_shot(photos) for album, photos in by_album.items()}
    rows, failed = method.rows([photo for photos in by_album.values() for photo in photos])
    reasons = {item.file: item.reason for item in (*read, *failed) if isinstance(item, Skipped)}
    blocks = {}
    for album, items in folders.items():
        photos = [photo for photo in by_album[album] if photo in rows]
        names = [photo.file.removeprefix(album) for photo in photos]
        unreadable = {item.file.removeprefix(album): reasons[item.file] for item in items if item.file in reasons}
        contents = Contents(_listing(items), names, [photo.fingerprint for photo in photos], unreadable)
        blocks[album] = contents, np.array([rows[photo] for photo in photos], method.dtype).reshape(-1, method.width)
    return blocks


def _is_current(block: Block, found: list[Found]) -> bool:
    if block[0].listing != _listing(found):
        return False
    # New permissions or a newly installed extra change no file's size or time.
    folder = Path(found[0].path).parent
    return not any(is_readable(str(folder / name)) for name in block[0].unreadable)


def _listing(found: list[Found]) -> str:
    return digest([(item.file.rpartition("/")[2], item.size, item.modified) for item in found]).hex()


def _album(file: str) -> str:
    return file[: file.rfind("/") + 1]


def _pack(block: Block) -> bytes:
    return pack(block[0]) + b"\n" + block[1].data


def _unpack(data: bytes, method: Method) -> Block:
    end = data.index(b"\n")
    return unpack(Contents, data[:end]), np.frombuffer(data, method.dtype, offset=end + 1).reshape(-1, method.width)
