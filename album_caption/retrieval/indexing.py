"""Keeping a library's index up to date. It is cached folder by folder."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np

from album_caption.cache import Kind, digest
from album_caption.hiding.library import all_withheld, rejected_fingerprints, withheld_files
from album_caption.hiding.marks import Marks
from album_caption.options import AlbumOptions, Options
from album_caption.photo import Photo, Skipped
from album_caption.photos.folder import no_photos
from album_caption.photos.kinds import PIXELS_VERSION, STILL, extension
from album_caption.photos.read import READING, is_readable, read_photos
from album_caption.photos.scan import Found, scan
from album_caption.photos.sorting import photos_and_skipped
from album_caption.photos.twins import count_once
from album_caption.retrieval.index import Index, Method, Shard
from album_caption.serialization import pack, unpack

INDEX_VERSION = 2


@dataclass(frozen=True, slots=True)
class Contents:
    """What is cached of one folder, apart from its rows."""

    listing: str
    """A digest of the names, sizes and times of its files and their sidecars."""
    names: list[str]
    fingerprints: list[str]
    rejected: list[str]
    """The fingerprints of the photos that their metadata rejects. They have rows, as a pin can bring them back."""
    unreadable: dict[str, str]
    """The reason why not, for each file that cannot be read."""


Stored = tuple[Contents, np.ndarray]
Folders = Mapping[str, list[Found]]
"""The files of each folder, by its path in the library."""


def open_index(library: Path, options: AlbumOptions, method: Method) -> Index:
    """Index the library as it is now, without its hidden and rejected photos. Only changed folders are read again."""
    with method.progress.task("Checking for changes"):
        folders, skipped = _list_folders(library, options.exclude)
    stored = dict(zip(folders, _get_or_build(library, folders, method), strict=True))

    # A hide may be written in any folder, so it is looked up on every call and never cached with a folder's rows.
    fingerprints = {}
    rejected: set[str] = set()
    for album, (contents, _) in stored.items():
        rejected.update(contents.rejected)
        for name, fingerprint in zip(contents.names, contents.fingerprints, strict=True):
            fingerprints[album + name] = fingerprint
        for name, reason in contents.unreadable.items():
            skipped.append(Skipped(album + name, reason))
    if not fingerprints:
        raise no_photos(library, skipped)
    marks = Marks(library, fingerprints, Options(), method.cache, method.progress)
    withheld = withheld_files(library, fingerprints, rejected, marks)

    shards = {}
    for album, (contents, rows) in stored.items():
        shard = _without(withheld, album, Shard(contents.names, contents.fingerprints, rows))
        if shard.names:
            shards[album] = shard
    if not shards:
        raise all_withheld(library)
    return Index(library, shards, skipped, marks.stored)


def one_per_shot(photos: list[Photo]) -> list[Photo]:
    """Drop a JPEG's RAW file and a Live Photo's video. Copies and edits stay, as people look for those."""
    if all(extension(photo.file) in STILL for photo in photos):
        return photos
    shots, _ = count_once(photos)
    kept = {photo.fingerprint for photo in shots}
    return [photo for photo in photos if extension(photo.file) in STILL or photo.fingerprint in kept]


def _without(withheld: Set[str], album: str, shard: Shard) -> Shard:
    shown = [position for position, name in enumerate(shard.names) if album + name not in withheld]
    if len(shown) == len(shard.names):
        return shard
    names = [shard.names[position] for position in shown]
    fingerprints = [shard.fingerprints[position] for position in shown]
    return Shard(names, fingerprints, shard.rows[shown])


def _list_folders(library: Path, exclude: Sequence[str]) -> tuple[Folders, list[Skipped]]:
    folders = defaultdict(list)
    skipped = []
    for item in scan(library, exclude):
        if isinstance(item, Found):
            folders[_album_of(item.file)].append(item)
        else:
            skipped.append(item)
    return folders, skipped


def _get_or_build(library: Path, folders: Folders, method: Method) -> Iterator[Stored]:
    root = library.resolve()
    version = digest(method.version, READING.version, PIXELS_VERSION)
    stored = method.cache.get_or_compute(
        Kind("index", INDEX_VERSION, _pack, lambda data: _unpack(data, method)),
        list(folders),
        key_of=lambda album: (version, str(root / album)),
        compute=lambda changed: _build(changed, folders, method),
        is_current=lambda album, stored: _is_current(stored[0], folders[album]),
    )
    return cast(Iterator[Stored], stored)  # No folder is unreadable.


def _build(albums: Sequence[str], folders: Folders, method: Method) -> Iterator[Stored]:
    """Yield each folder's part of the index. All are embedded together, so that the batches are full."""
    found = []
    for album in albums:
        found += folders[album]
    photos, skipped = photos_and_skipped(read_photos(found, method.cache, method.progress))
    by_album = defaultdict(list)
    for photo in photos:
        by_album[_album_of(photo.file)].append(photo)
    shots = []
    for album in albums:
        shots += one_per_shot(by_album[album])
    rows, undecodable = method.rows(shots)
    unreadable: dict[str, dict[str, str]] = defaultdict(dict)
    for item in skipped + undecodable:
        album = _album_of(item.file)
        unreadable[album][item.file.removeprefix(album)] = item.reason

    for album in albums:
        indexed = [photo for photo in by_album[album] if photo in rows]
        contents = Contents(
            listing=_listing(folders[album]),
            names=[photo.file.removeprefix(album) for photo in indexed],
            fingerprints=[photo.fingerprint for photo in indexed],
            rejected=sorted(rejected_fingerprints(by_album[album])),
            unreadable=unreadable[album],
        )
        matrix = np.array([rows[photo] for photo in indexed], method.dtype)
        yield contents, matrix.reshape(-1, method.width)


def _is_current(contents: Contents, found: list[Found]) -> bool:
    if contents.listing != _listing(found):
        return False
    # A newly installed extra makes a file readable, and changes nothing in the listing.
    folder = Path(found[0].path).parent
    return not any(is_readable(str(folder / name)) for name in contents.unreadable)


def _listing(found: list[Found]) -> str:
    states: list[object] = []
    for item in found:
        states.append((item.file.rpartition("/")[2], item.state, len(item.lost_sidecars)))
        for sidecar in item.sidecars:
            states.append((sidecar.file.rpartition("/")[2], sidecar.state))
    return digest(states).hex()


def _album_of(file: str) -> str:
    return file[: file.rfind("/") + 1]


def _pack(stored: Stored) -> bytes:
    contents, rows = stored
    return pack(contents) + b"\n" + rows.data


def _unpack(data: bytes, method: Method) -> Stored:
    end = data.index(b"\n")
    rows = np.frombuffer(data, method.dtype, offset=end + 1)
    return unpack(Contents, data[:end]), rows.reshape(-1, method.width)
