"""Finding the photos that a `PhotoRef` means, although they may have been renamed or edited since."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from album_caption.cache import Cache
from album_caption.errors import AlbumError
from album_caption.hiding.ids import PIXEL_PREFIX, pixel_id
from album_caption.hiding.paths import PathLookup, path_from, split
from album_caption.hiding.shots import FolderShots, Shot
from album_caption.photos.scan import scan
from album_caption.settings import PhotoRef


@dataclass(frozen=True, slots=True)
class Target:
    """What a reference means now. It has no shots if they have left their folder; its ids then still tell them."""

    shots: tuple[Shot, ...] = ()
    is_folder: bool = False

    @property
    def paths(self) -> list[Path]:
        return [path for shot in self.shots for path in shot.paths]

    @property
    def file_ids(self) -> frozenset[str]:
        return frozenset(known for shot in self.shots for known in shot.ids)

    def identify(self, ref: PhotoRef) -> PhotoRef:
        """The reference, with the ids that its photos have now added to those that they had."""
        ids = set(ref.ids | self.file_ids)
        for shot in self.shots:
            # Decoding all of a folder would take too long, and its photos vouch for each other.
            if shot.photo and not self.is_folder and not shot.ids <= ref.ids:
                pixels = pixel_id(shot.photo)
                if isinstance(pixels, str):
                    ids.add(pixels)
        return PhotoRef(ref.name, frozenset(ids))


class PhotoFinder:
    """Each folder is read once, so make a new one when files may have changed."""

    def __init__(self, cache: Cache) -> None:
        self.paths = PathLookup()
        self._cache = cache
        self._folders: dict[Path, FolderShots] = {}

    def find(self, folder: Path, ref: PhotoRef) -> Target:
        """What a reference in this folder's settings means."""
        named = self.paths.named(folder, ref.name)
        if subfolders := [path for path in named if os.path.isdir(path)]:  # noqa: PTH112
            return Target(self._shots_below(subfolders), is_folder=True)
        shots = self._shots_at(named)
        if not ref.ids:
            return Target(shots)
        if unchanged := tuple(shot for shot in shots if shot.ids & ref.ids):
            return Target(unchanged)

        old_folders = [path.parent for path in named] or self.paths.at(folder, split(ref.name)[:-1])
        renamed = [shot for old in old_folders for shot in self._shots_with(ref.ids, old)]
        if renamed:
            # What has the name now is an edit of the photo if it has the same time, and else another photo.
            times = {_time(shot) for shot in renamed}
            shots = tuple(shot for shot in shots if _time(shot) in times)
        return Target(tuple(dict.fromkeys([*renamed, *shots])))

    def find_typed(self, folder: Path, typed: str, purpose: str) -> tuple[PhotoRef, Target]:
        """What a name in this call means. Raises AlbumError if that is nothing, or several photos."""
        ref = PhotoRef(path_from(folder, typed))
        named = self.paths.named(folder, ref.name)
        if not named:
            raise AlbumError(f"{folder} has no photo {typed} to {purpose}")
        if len(named) > 1:
            first, second = (Path(os.path.relpath(path, folder)).as_posix() for path in named[:2])
            raise AlbumError(f"{typed} could be {first} or {second} in {folder}; give its path")
        return ref, self.find(folder, ref)

    def _shots_with(self, ids: frozenset[str], folder: Path) -> list[Shot]:
        shots = self._shots_in(folder)
        pixels = [known for known in ids if known.startswith(PIXEL_PREFIX)]
        return shots.with_file_id(ids) or shots.with_pixel_id(pixels)

    def _shots_below(self, folders: list[Path]) -> tuple[Shot, ...]:
        paths: list[Path] = []
        for folder in folders:
            with suppress(AlbumError):
                paths += [folder / item.file for item in scan(folder)]
        return self._shots_at(paths)

    def _shots_at(self, paths: list[Path]) -> tuple[Shot, ...]:
        shots = (self._shots_in(path.parent).by_name.get(path.name) for path in paths)
        return tuple(dict.fromkeys(filter(None, shots)))

    def _shots_in(self, folder: Path) -> FolderShots:
        real = self.paths.real_folder(folder)
        if real not in self._folders:
            self._folders[real] = FolderShots(real, self._cache)
        return self._folders[real]


def _time(shot: Shot) -> object:
    return shot.photo and shot.photo.metadata.stamp and shot.photo.metadata.stamp.time
