"""A library as one row of numbers for each photo, kept in the cache folder by folder."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from album_caption.album import Photo, Skipped
from album_caption.models.cached import Models
from album_caption.photos.folder import no_photos
from album_caption.photos.kinds import STILL, extension
from album_caption.photos.read import is_readable, read_photos
from album_caption.photos.scan import Found, scan
from album_caption.photos.twins import count_once
from album_caption.store.cache import code_version, digest
from album_caption.store.records import pack, unpack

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

    def __init__(self, models: Models) -> None:
        self.models = models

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
    with method.models.progress.task("Checking for changes"):
        for item in scan(library, exclude):
            if isinstance(item, Found):
                folders[_album(item.file)].append(item)
            else:
                skipped.append(item)
    cache, root = method.models.cache, library.resolve()
    version = digest(method.version, code_version("photos", "album.py", "library/index.py"))
    keys = {album: digest(version, str(root / album)) for album in folders}
    stored = cache.get("index", keys.values())
    blocks = {album: _unpack(stored.pop(key), method) for album, key in keys.items() if key in stored}
    changed = {album: found for album, found in folders.items() if not _is_current(blocks.get(album), found)}
    if changed:
        blocks |= _build(changed, method)
        cache.put("index", {keys[album]: pack(blocks[album][0]) + b"\n" + blocks[album][1].data for album in changed})
    return Index(library, {album: blocks[album] for album in folders}, skipped)


def one_per_shot(photos: Iterable[Photo]) -> list[Photo]:
    """Without a JPEG's RAW file or a Live Photo's video. Copies and edits stay, as people look for those."""
    photos = list(photos)
    if all(extension(photo.file) in STILL for photo in photos):
        return photos
    kept = {photo.fingerprint for photo in count_once(photos)[0]}
    return [photo for photo in photos if extension(photo.file) in STILL or photo.fingerprint in kept]


def _build(folders: Mapping[str, list[Found]], method: Method) -> dict[str, Block]:
    found = (item for items in folders.values() for item in items)
    read = list(read_photos(found, method.models.cache, method.models.progress))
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


def _is_current(block: Block | None, found: list[Found]) -> bool:
    if not block or block[0].listing != _listing(found):
        return False
    # New permissions or a newly installed extra change no file's size or time.
    folder = Path(found[0].path).parent
    return not any(is_readable(str(folder / name)) for name in block[0].unreadable)


def _listing(found: list[Found]) -> str:
    return digest([(item.file.rpartition("/")[2], item.size, item.modified) for item in found]).hex()


def _album(file: str) -> str:
    return file[: file.rfind("/") + 1]


def _unpack(data: bytes, method: Method) -> Block:
    end = data.index(b"\n")
    return unpack(Contents, data[:end]), np.frombuffer(data, method.dtype, offset=end + 1).reshape(-1, method.width)
