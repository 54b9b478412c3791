"""Finding the photos that a `PhotoRef` means, although they may have been renamed or edited since."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from album_caption.cache import Cache
from album_caption.errors import AlbumError
from album_caption.hiding.ids import PIXEL_PREFIX, pixel_id, time_id
from album_caption.hiding.paths import PathLookup, path_from, split
from album_caption.hiding.shots import FolderShots, Shot
from album_caption.photos.scan import scan
from album_caption.settings import PhotoRef
from album_caption.settings_format import did_you_mean


@dataclass(frozen=True, slots=True)
class Target:
    """What a reference means now. It has no shots if they have left their folder; its ids then still tell them."""

    shots: tuple[Shot, ...] = ()
    is_folder: bool = False
    namesakes: tuple[Shot, ...] = ()
    """What has the name now, and may be another photo or this one changed beyond recognition."""

    @property
    def paths(self) -> list[Path]:
        return [path for shot in self.shots for path in shot.paths]

    @property
    def file_ids(self) -> frozenset[str]:
        return frozenset(known for shot in self.shots for known in shot.ids)

    def name_from(self, folder: Path) -> str:
        """The path of its first file. `folder` is a real path."""
        return Path(os.path.relpath(self.paths[0], folder)).as_posix()

    def identify(self, ref: PhotoRef) -> PhotoRef:
        """The reference, with the ids that its photos have now added to those that they had."""
        ids = set(ref.ids | self.file_ids)
        for shot in self.shots:
            # Decoding all of a folder would take too long, and its photos vouch for each other.
            if shot.photo and not self.is_folder and not shot.ids <= ref.ids:
                pixels = pixel_id(shot.photo)
                ids.update(known for known in (pixels, time_id(shot.photo)) if isinstance(known, str))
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
        recognised = tuple(shot for shot in shots if _is_recognised(shot, ref))
        if any(shot.ids & ref.ids for shot in recognised):
            return Target(recognised)

        old_folders = self.paths.at(folder, split(ref.name)[:-1])
        renamed = [shot for old in old_folders for shot in self._shots_with(ref.ids, old)]
        found = tuple(dict.fromkeys([*renamed, *recognised]))
        at_the_path = self._shots_at(self.paths.at(folder, split(ref.name)))
        namesakes = [shot for shot in at_the_path if shot not in found]
        if renamed:
            # The photo is accounted for, so one that was taken at another time has merely been given its name.
            namesakes = [shot for shot in namesakes if not time_id(shot.photo)]
        return Target(found, namesakes=tuple(namesakes))

    def find_typed(self, folder: Path, typed: str, purpose: str) -> tuple[PhotoRef, Target]:
        """What a name in this call means. Raises AlbumError if that is nothing, or several photos."""
        # The album's own photo comes before one of the same name in the working folder.
        named = self.paths.named(folder, typed) if len(split(typed)) == 1 else []
        named = named or self.paths.named(folder, path_from(folder, typed))
        if not named:
            raise AlbumError(f"{folder} has no photo {typed} to {purpose}{self.advice(folder, typed)}")
        paths = [Path(os.path.relpath(path, folder)).as_posix() for path in named]
        if len(paths) > 1:
            raise AlbumError(f"{typed} could be {paths[0]} or {paths[1]} in {folder}; give its path")
        ref = PhotoRef(paths[0])
        return ref, self.find(folder, ref)

    def find_corrected(self, folder: Path, ref: PhotoRef) -> Target:
        """The one shot that a stored correction means. It has none if the name means a folder, or several."""
        target = self.find(folder, ref)
        if target.is_folder or (len(target.shots) > 1 and not ref.ids):
            return Target()
        if target.shots:
            # The very file, under any name, comes before one that only looks the same.
            return Target(target.shots[:1])
        # Without a time, a retouched photo has only its name.
        undated = tuple(shot for shot in target.namesakes if shot.photo and not time_id(shot.photo))
        return Target(undated) if undated else target

    def find_one(self, folder: Path, typed: str) -> PhotoRef:
        """The photo that a correction in this call means, with its ids. Raises AlbumError if there is none."""
        ref, target = self.find_typed(folder, typed, "correct")
        if target.is_folder or not target.file_ids:
            raise AlbumError(f"{folder / ref.name} is not a photo that can be read")
        if len(split(ref.name)) > 1:
            return target.identify(ref)
        return target.identify(PhotoRef(target.paths[0].name))

    def advice(self, folder: Path, typed: str) -> str:
        """The end of a message about a name that means no one photo."""
        if self.paths.named(folder, typed):
            return "; give the path of one photo"
        return did_you_mean(typed, self.paths.names_like(folder, typed))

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


def _is_recognised(shot: Shot, ref: PhotoRef) -> bool:
    """Whether a shot that has the reference's name has also kept one of its files, its time or its pixels."""
    if shot.ids & ref.ids:
        return True
    return shot.photo is not None and (time_id(shot.photo) in ref.ids or pixel_id(shot.photo) in ref.ids)
