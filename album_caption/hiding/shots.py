"""The shots of one folder, to be looked up by name or by id."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from album_caption.cache import Cache
from album_caption.errors import AlbumError
from album_caption.hiding.ids import file_id, pixel_ids
from album_caption.photo import Photo
from album_caption.photos.kinds import MEDIA, extension
from album_caption.photos.scan import scan
from album_caption.progress import Progress


@dataclass(frozen=True, slots=True)
class Shot:
    """The files that one press of the shutter left in a folder, such as a RAW file and its JPEG."""

    paths: tuple[Path, ...]
    ids: frozenset[str] = frozenset()
    """The `file_id` of each."""
    photo: Photo | None = None
    """The file that stands for them, if any can be read."""


class FolderShots:
    def __init__(self, folder: Path, cache: Cache) -> None:
        self._cache = cache
        self._shots = _read_shots(folder, cache)
        self.by_name = {path.name: shot for shot in self._shots for path in shot.paths}
        self._by_file_id = {known: shot for shot in self._shots for known in shot.ids}

    def with_file_id(self, ids: Iterable[str]) -> list[Shot]:
        return [self._by_file_id[known] for known in sorted(ids) if known in self._by_file_id]

    def with_pixel_id(self, ids: Iterable[str]) -> list[Shot]:
        """The first call decodes every photo that the cache does not know."""
        return [shot for known in sorted(ids) for shot in self._by_pixel_id.get(known, [])]

    @cached_property
    def _by_pixel_id(self) -> dict[object, list[Shot]]:
        readable = {shot.photo: shot for shot in self._shots if shot.photo}
        shots: dict[object, list[Shot]] = defaultdict(list)
        for shot, known in zip(readable.values(), pixel_ids(list(readable), self._cache), strict=True):
            shots[known].append(shot)
        return shots


def _read_shots(folder: Path, cache: Cache) -> list[Shot]:
    from album_caption.photos.read import read_photos
    from album_caption.photos.twins import count_once

    found = []
    with suppress(AlbumError):
        found = list(scan(folder, inside=""))
    read = read_photos(found, cache, Progress(), metadata_only=True)
    photos = {item.file: item for item in read if isinstance(item, Photo)}
    # A RAW file that cannot be read has nothing but its name to tie it to its JPEG.
    unreadable = defaultdict(list)
    for item in found:
        if item.file not in photos and extension(item.file) in MEDIA:
            unreadable[stem(item.file)].append(item.file)

    shots = []
    for photo in count_once(photos.values())[0]:
        names = [photo.file, *photo.twins]
        ids = frozenset(file_id(photos[name].fingerprint) for name in names)
        names += unreadable.pop(stem(photo.file), [])
        shots.append(Shot(tuple(folder / name for name in names), ids, photo))
    for names in unreadable.values():
        shots.append(Shot(tuple(folder / name for name in names)))
    return shots


def stem(file: str) -> str:
    return file.rpartition(".")[0].lower()
