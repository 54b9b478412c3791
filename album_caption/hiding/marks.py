"""Which photos are hidden or pinned, by the call and by every settings file above, in and below a folder.

A hide holds for all files of a shot and for every copy, wherever they are. A pin holds from its own folder down.
A stored hide outranks a stored pin, and what the call says outranks both.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from album_caption.cache import Cache
from album_caption.errors import AlbumCaptionError, AlbumError, UsageError
from album_caption.hiding.finder import PhotoFinder, Target
from album_caption.hiding.ids import file_id
from album_caption.hiding.paths import split
from album_caption.hiding.seen import Seen, folders_that_hid
from album_caption.hiding.sources import folders_below, whereabouts_of, with_settings
from album_caption.options import Options
from album_caption.photo import Photo, Skipped
from album_caption.photos.kinds import MEDIA, extension
from album_caption.photos.scan import Found
from album_caption.progress import Progress
from album_caption.settings import PhotoRef, Settings, line_naming, read_settings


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
        self._namesakes: set[Path] = set()
        """The files that have the name of a hidden photo that is gone. They are hidden unless they are pinned."""
        self._lost_folders: dict[str, Path] = {}
        """The hidden folders that are gone, by the ids of their photos."""
        self._errors: dict[Path, AlbumError] = {}
        self.stored: dict[Path, Settings] = {}
        """Each folder's settings by its real path, with the ids that the corrected photos have now."""

        whereabouts = whereabouts_of(root, files, self._paths)
        self._holding = whereabouts.folders
        moved_from = with_settings(folders_that_hid(whereabouts.traces))
        near = with_settings([*self._holding, *folders_below(self._paths.real_folder(root))])
        self.settings_folders = sorted(near | moved_from)
        for folder in self.settings_folders:
            self._add_stored(folder)
        self._add_chosen(root, chosen)
        ids = {name: self._finder.find_one(root, name).ids for name in chosen.corrections.corrected_photos}
        self.chosen = Settings(chosen, ids)
        """The same for the call."""
        self.root = self._paths.real_folder(root)
        marked = {*self._hidden, *self._pinned, *self._pinned_now, *self._namesakes}
        self._marked_names = {key.name for key in marked if isinstance(key, Path)}
        self._marked_ids = {key for key in marked if isinstance(key, str)}

    def of(self, folder: Path, found: Sequence[Found | Skipped]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The pinned and the hidden files of an album."""
        fingerprints = dict.fromkeys((item.file for item in found), "")
        self.check_settings(folder, fingerprints)
        if self._is_empty:
            return (), ()
        from album_caption.photos.read import read_photos

        for item in read_photos(found, self._cache, self._progress, metadata_only=True):
            if isinstance(item, Photo):
                fingerprints[item.file] = item.fingerprint
        return self.match(folder, fingerprints)

    def stored_above(self, folder: Path) -> list[Path]:
        """The real paths of the folders with settings that are this one or hold it, the outermost first."""
        return sorted(self.stored.keys() & self._paths.above(folder), key=lambda path: len(path.parts))

    def check_settings(self, folder: Path, files: Iterable[str]) -> None:
        """Raise AlbumError if a file that may hide one of these photos cannot be read."""
        if not self._errors:
            return
        if broken := self._errors.keys() & whereabouts_of(folder, files, self._paths).folders:
            reason = self._errors[min(broken)]
            raise AlbumError(f"{reason} (it may hide photos of {folder}, so none is shown until it is mended)")

    def match(self, folder: Path, fingerprints: Mapping[str, str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """As `of`, for files whose fingerprints are known."""
        if self._is_empty:
            return (), ()
        renamed_folders = self._renamed_folders(folder, fingerprints)
        pins, hides = [], []
        for file, fingerprint in fingerprints.items():
            # Making a path takes most of the time, and few files need one.
            is_candidate = file.rpartition("/")[2] in self._marked_names or file_id(fingerprint) in self._marked_ids
            if not (is_candidate or renamed_folders):
                continue
            path = self._paths.real(folder / file)
            keys: set[Path | str] = {path, file_id(fingerprint)}
            if path in self._pinned_now:
                pins.append(file)
            elif not keys.isdisjoint(self._hidden):
                hides.append(file)
            elif any(self._pinned[key] & self._paths.above(folder) for key in keys if key in self._pinned):
                pins.append(file)
            elif path in self._namesakes or (renamed_folders and not renamed_folders.isdisjoint(path.parents)):
                hides.append(file)
        return tuple(pins), tuple(hides)

    @property
    def _is_empty(self) -> bool:
        return not (self._marked_names or self._marked_ids)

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

    def _add_stored(self, folder: Path) -> None:
        try:
            seen = Seen(folder, read_settings(folder))
        except AlbumError as error:
            self._errors[folder] = error
            return
        settings, refs, hidden_paths = seen.settings, [], {}
        for name in settings.options.hide or ():
            ref, target = self._add_hide(folder, settings.ref(name))
            refs.append(ref)
            hidden_paths[name] = target.paths
        refs += [self._add_pin(folder, settings.ref(name)) for name in settings.options.pin or ()]
        corrected = [self._add_corrected(folder, settings.ref(name)) for name in settings.corrections.corrected_photos]
        self.stored[folder] = replace(settings, ids={ref.name: ref.ids for ref in corrected})
        try:
            seen.keep([*corrected, *refs], hidden_paths)
        except AlbumCaptionError as error:
            self._progress.note(f"{error}; use --remember, so that hidden photos stay hidden when they are renamed")

    def _add_hide(self, folder: Path, ref: PhotoRef) -> tuple[PhotoRef, Target]:
        """Returns the reference with any new ids, and what was found of it."""
        target = Target()
        # The ids are enough for a photo of another album, so that one album does not read a whole library.
        if not (ref.ids and self._is_elsewhere(folder, ref)):
            target = self._find(folder, ref, "hide")
            ref = target.identify(ref)
        self._hidden.update(target.paths, ref.ids)
        self._namesakes.update(path for shot in target.namesakes for path in shot.paths)
        if extension(ref.name) not in MEDIA and not self._paths.named(folder, ref.name):
            self._lost_folders |= dict.fromkeys(ref.ids, folder / ref.name)
        return ref, target

    def _add_pin(self, folder: Path, ref: PhotoRef) -> PhotoRef:
        """Returns the reference with any new ids."""
        if self._is_elsewhere(folder, ref) and self._paths.named(folder, ref.name):
            return ref
        target = self._find(folder, ref, "pin")
        # By its ids, a pin would also bring back a rejected copy. They serve only once the photo has moved.
        for key in target.paths or ref.ids:
            self._pinned[key].add(folder)
        for shot in target.namesakes:
            # Without a time, a retouched photo has only its name.
            if shot.photo and not (shot.photo.metadata.stamp or shot.photo.metadata.rejected):
                self._pinned[shot.paths[0]].add(folder)
        return target.identify(ref)

    def _find(self, folder: Path, ref: PhotoRef, purpose: str) -> Target:
        if not ref.ids and not self._paths.named(folder, ref.name):
            self._note_unknown(folder, ref, purpose)
        return self._finder.find(folder, ref)

    def _add_corrected(self, folder: Path, ref: PhotoRef) -> PhotoRef:
        """Returns the reference with any new ids."""
        if self._is_elsewhere(folder, ref) and (ref.ids or self._paths.named(folder, ref.name)):
            return ref
        ref = self._finder.find_corrected(folder, ref).identify(ref)
        if not ref.ids:
            self._note_unknown(folder, ref, "correct")
        return ref

    def _note_unknown(self, folder: Path, ref: PhotoRef, purpose: str) -> None:
        advice = self._finder.advice(folder, ref.name)
        self._progress.note(f"{line_naming(folder, ref.name)}: there is no photo {ref.name} to {purpose}{advice}")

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
