"""Which photos are hidden or pinned, by the call and by every settings file above, in and below a folder.

A hide holds for all files of a shot and for every copy, wherever they are. A pin holds from its own folder down.
A stored hide outranks a stored pin, and what the call says outranks both.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from album_caption.cache import Cache
from album_caption.errors import AlbumCaptionError, AlbumError, UsageError
from album_caption.hiding.finder import PhotoFinder, Target
from album_caption.hiding.ids import file_id
from album_caption.hiding.paths import split
from album_caption.hiding.seen import SeenIds
from album_caption.options import Options
from album_caption.photo import Photo, Skipped
from album_caption.photos.kinds import MEDIA, extension
from album_caption.photos.read import read_photos
from album_caption.photos.scan import Found
from album_caption.progress import Progress
from album_caption.settings import SETTINGS_FILE, PhotoRef, read_settings


def hidden_files(library: Path, fingerprints: Mapping[str, str], cache: Cache, progress: Progress) -> set[str]:
    """Which of a library's photos are hidden. `fingerprints` has each by its path in the library.

    Raises AlbumError if a settings file that may hide one of them cannot be read.
    """
    marks = Marks(library, fingerprints, Options(), cache, progress)
    marks.check_settings(library, fingerprints)
    return set(marks.match(library, fingerprints)[1])


class Marks:
    """The pins and hides that bear on one folder. It is built once, and then answers for any album in the folder."""

    def __init__(self, root: Path, files: Iterable[str], chosen: Options, cache: Cache, progress: Progress) -> None:
        """`files` are the paths of the root's photos, from the root."""
        self._cache, self._progress = cache, progress
        self._finder = PhotoFinder(cache)
        self._paths = self._finder.paths
        self._hidden: set[Path | str] = set()
        """Files by their real paths, and by their ids."""
        self._pinned: dict[Path | str, set[Path]] = defaultdict(set)
        """The same, each with the folders whose settings pin it."""
        self._pinned_now: set[Path] = set()
        self._lost_folders: dict[str, Path] = {}
        """The hidden folders that are gone, by the ids of their photos."""
        self._errors: dict[Path, AlbumError] = {}

        self._holding = self._folders_holding(root, files)
        self.settings_folders = self._find_settings(root)
        for folder in self.settings_folders:
            self._add_stored(folder)
        self._add_chosen(root, chosen)

    def of(self, folder: Path, found: Sequence[Found | Skipped]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The pinned and the hidden files of an album."""
        fingerprints = dict.fromkeys((item.file for item in found), "")
        self.check_settings(folder, fingerprints)
        if self._is_empty:
            return (), ()
        for item in read_photos(found, self._cache, self._progress):
            if isinstance(item, Photo):
                fingerprints[item.file] = item.fingerprint
        return self.match(folder, fingerprints)

    def check_settings(self, folder: Path, files: Iterable[str]) -> None:
        """Raise AlbumError if a file that may hide one of these photos cannot be read."""
        if not self._errors:
            return
        if broken := self._errors.keys() & self._folders_holding(folder, files):
            reason = self._errors[min(broken)]
            raise AlbumError(f"{reason} (it may hide photos of {folder}, so none is shown until it is mended)")

    def match(self, folder: Path, fingerprints: Mapping[str, str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """As `of`, for files whose fingerprints are known."""
        if self._is_empty:
            return (), ()
        renamed_folders = self._renamed_folders(folder, fingerprints)
        pins, hides = [], []
        for file, fingerprint in fingerprints.items():
            path = self._paths.real(folder / file)
            keys: set[Path | str] = {path, file_id(fingerprint)}
            is_hidden = not keys.isdisjoint(self._hidden)
            if renamed_folders and not renamed_folders.isdisjoint(path.parents):
                is_hidden = True
            if path in self._pinned_now:
                pins.append(file)
            elif is_hidden:
                hides.append(file)
            elif any(self._pinned[key] & self._paths.above(folder) for key in keys if key in self._pinned):
                pins.append(file)
        return tuple(pins), tuple(hides)

    @property
    def _is_empty(self) -> bool:
        return not (self._hidden or self._pinned or self._pinned_now)

    def _renamed_folders(self, folder: Path, fingerprints: Mapping[str, str]) -> set[Path]:
        """The folders whose photos mostly come from a hidden one that is gone. Their other photos are hidden too."""
        if not self._lost_folders:
            return set()
        photos, inherited = Counter[Path](), Counter[Path]()
        for file, fingerprint in fingerprints.items():
            parent = self._paths.real_folder((folder / file).parent)
            photos[parent] += 1
            lost = self._lost_folders.get(file_id(fingerprint))
            # Photos that were moved up into the album do not hide the album.
            if lost and not lost.is_relative_to(parent):
                inherited[parent] += 1
        return {parent for parent, count in inherited.items() if 2 * count > photos[parent]}

    def _folders_holding(self, root: Path, files: Iterable[str]) -> set[Path]:
        """The real paths of all folders that hold the root or one of these files, at any depth."""
        base, parents = os.fspath(root), {""}
        for file in files:
            parents.add(file.rpartition("/")[0])
            if os.path.islink(f"{base}/{file}"):  # noqa: PTH114
                parents.add(os.path.dirname(os.path.realpath(f"{base}/{file}")))  # noqa: PTH120
        return {above for parent in parents for above in self._paths.above(root / parent)}

    def _find_settings(self, root: Path) -> list[Path]:
        """The folders that have settings. One whose photos have all been moved out still hides them."""
        folders = {folder for folder in self._holding if os.path.lexists(folder / SETTINGS_FILE)}
        folders.update(_settings_below(self._paths.real_folder(root)))
        return sorted(folders)

    def _add_stored(self, folder: Path) -> None:
        try:
            seen = SeenIds(folder, read_settings(folder))
        except AlbumError as error:
            self._errors[folder] = error
            return
        settings = seen.settings
        refs = [self._add_hide(folder, settings.ref(name)) for name in settings.options.hide or ()]
        refs += [self._add_pin(folder, settings.ref(name)) for name in settings.options.pin or ()]
        try:
            seen.keep(refs)
        except AlbumCaptionError as error:
            self._progress.note(f"{error}; use --remember, so that hidden photos stay hidden when they are renamed")

    def _add_hide(self, folder: Path, ref: PhotoRef) -> PhotoRef:
        """Returns the reference with any new ids."""
        # The ids are enough for a photo of another album, so that one album does not read a whole library.
        if not (ref.ids and self._is_elsewhere(folder, ref)):
            target = self._find(folder, ref, "hide")
            self._hidden.update(target.paths)
            ref = target.identify(ref)
        self._hidden.update(ref.ids)
        if extension(ref.name) not in MEDIA and not self._paths.named(folder, ref.name):
            self._lost_folders |= dict.fromkeys(ref.ids, folder / ref.name)
        return ref

    def _add_pin(self, folder: Path, ref: PhotoRef) -> PhotoRef:
        """Returns the reference with any new ids."""
        if self._is_elsewhere(folder, ref) and self._paths.named(folder, ref.name):
            return ref
        target = self._find(folder, ref, "pin")
        # By its ids, a pin would also bring back a rejected copy. They serve only once the photo has moved.
        for key in target.paths or ref.ids:
            self._pinned[key].add(folder)
        return target.identify(ref)

    def _find(self, folder: Path, ref: PhotoRef, purpose: str) -> Target:
        if not ref.ids and not self._paths.named(folder, ref.name):
            self._progress.note(f"{folder} has no photo {ref.name} to {purpose}")
        return self._finder.find(folder, ref)

    def _is_elsewhere(self, folder: Path, ref: PhotoRef) -> bool:
        """Whether it lies in a folder that holds none of the root's photos."""
        parents = self._paths.at(folder, split(ref.name)[:-1])
        return self._holding.isdisjoint(map(self._paths.real_folder, parents))

    def _add_chosen(self, root: Path, chosen: Options) -> None:
        hidden: set[Path | str] = set()
        for typed in chosen.hide or ():
            target = self._finder.find_typed(root, typed, "hide")[1]
            hidden.update(target.paths, target.file_ids)
        for typed in chosen.pin or ():
            target = self._finder.find_typed(root, typed, "pin")[1]
            if not hidden.isdisjoint([*target.paths, *target.file_ids]):
                raise UsageError(f"{typed} cannot be both pinned and hidden")
            self._pinned_now.update(target.paths)
        self._hidden |= hidden


def _settings_below(root: Path) -> Iterator[Path]:
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "@"))]
        if SETTINGS_FILE in files:
            yield Path(folder)
