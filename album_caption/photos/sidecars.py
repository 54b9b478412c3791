"""Which sidecar files belong to a photo or a folder, judged by names alone."""

import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from album_caption.photos.export_names import COPY_NUMBER, LONGEST_STEM, fold, without_edit_suffix, words_for
from album_caption.photos.kinds import MEDIA, extension

ENTE_FOLDER = "metadata"
MAX_ALBUM_FILES = 4

Listing = dict[str, str]
"""The real names in a folder, by their folded names."""

_PART_NUMBER = re.compile(r"[\d\W_]+|copy")


def cached_lister() -> Callable[[Path], Listing]:
    """Return a function that lists each folder only once."""
    return cache(_listing)


class Sidecars:
    """The sidecars of one folder's photos. A JSON file may also be in Ente's subfolder or another part of a Takeout."""

    def __init__(self, folder: Path, list_folder: Callable[[Path], Listing]) -> None:
        self._folder = folder
        self._names = list_folder(folder)
        self._other_parts = list(_other_takeout_parts(folder, list_folder))
        places = [folder, *self._other_parts]
        if ENTE_FOLDER in self._names:
            places.insert(1, folder / self._names[ENTE_FOLDER])
        self._json_places: dict[Path, Listing] = {}
        for place in places:
            names = list_folder(place)
            if any(".json" in name for name in names):
                self._json_places[place] = names

    def of_photo(self, name: str) -> list[Path]:
        """Return the photo's sidecars, the one that counts most first."""
        folded = fold(name)
        found = []
        for xmp_name in (f"{folded}.xmp", f"{folded.rpartition('.')[0]}.xmp"):
            if real := _real_name(xmp_name, self._names):
                found.append(self._folder / real)
        if json_file := self._json_of(folded):
            found.append(json_file)
        return found

    def of_album(self) -> list[Path]:
        """Return the JSON files that may be Takeout's record of the album, which is named in the owner's language."""
        found: list[Path] = []
        for place, names in self._json_places.items():
            photo_stems = {name.rpartition(".")[0] for name in names if extension(name) in MEDIA}
            for name, real in names.items():
                stem = name.removesuffix(".json")
                if stem != name and stem not in photo_stems and _bare_stem(name).replace(" ", "").isalpha():
                    found.append(place / real)
        found.sort(key=lambda path: (not has_album_file_name(path), len(path.name), path))
        return found[:MAX_ALBUM_FILES]

    def _json_of(self, name: str) -> Path | None:
        if not self._json_places:
            return None
        for json_name in json_names(name):
            for place, names in self._json_places.items():
                # A part that has a photo of this name is another export, and its JSON is about its own photo.
                is_taken = name in names and place != self._folder
                if not is_taken and (real := _real_name(json_name, names)):
                    return place / real
        return None


def has_album_file_name(path: Path) -> bool:
    return _bare_stem(fold(path.name)) in words_for("album_file")


def json_names(name: str) -> Iterator[str]:
    """Yield the names that the JSON file of this folded photo name may have, the likeliest first."""
    stem, _, ending = name.rpartition(".")
    readings = [(stem, "")]
    if copy := COPY_NUMBER.search(stem):
        readings.append((stem[: copy.start()], copy[0]))
    for base, number in readings:
        yield from _json_spellings(base, ending, number)
    # An edited copy shares the file of its original.
    for base, number in reversed(readings):
        original = without_edit_suffix(base)
        if original != base:
            yield from _json_spellings(original, ending, number)
            if copy := COPY_NUMBER.search(original):
                yield from _json_spellings(original[: copy.start()], ending, copy[0])


def without_part_numbers(file: str) -> str:
    """Return a folded path as it would be if the parts of its Takeout had been unpacked into one folder."""
    if "takeout" not in file:
        return file
    *folders, name = file.split("/")
    for depth in _part_depths(folders):
        folders[depth] = _PART_NUMBER.sub("", folders[depth])
    return "/".join([*folders, name])


def _json_spellings(stem: str, ending: str, number: str) -> Iterator[str]:
    for start in (f"{stem}.{ending}", stem):
        for whole in (f"{start}.supplemental-metadata", start):
            yield f"{whole}{number}.json"
            if len(whole) > LONGEST_STEM:
                yield f"{whole[:LONGEST_STEM]}{number}.json"


def _other_takeout_parts(folder: Path, list_folder: Callable[[Path], Listing]) -> Iterator[Path]:
    """Yield where this folder would be in the other parts: those beside its own, named alike but for numbers."""
    names = [fold(name) for name in folder.parts]
    for depth in _part_depths(names):
        above = Path(*folder.parts[:depth])
        pattern = _PART_NUMBER.sub("", names[depth])
        for other, real in sorted(list_folder(above).items()) if depth else []:
            if other != names[depth] and _PART_NUMBER.sub("", other) == pattern:
                yield above.joinpath(real, *folder.parts[depth + 1 :])


def _part_depths(folders: list[str]) -> list[int]:
    """Return which of a path's folders may tell its part: "Takeout 2", or the folder that an archive went into."""
    depths = set()
    for depth, name in enumerate(folders):
        if name.startswith("takeout"):
            depths.add(depth)
        if name == "takeout" and depth:
            depths.add(depth - 1)
    return sorted(depths)


def _real_name(name: str, names: Listing) -> str | None:
    """Return the name as it is spelled on disk. One that iCloud has evicted is given too, so that it is missed."""
    if name in names:
        return names[name]
    if placeholder := names.get(f".{name}.icloud"):
        return placeholder[1 : -len(".icloud")]
    return None


def _bare_stem(name: str) -> str:
    return COPY_NUMBER.sub("", name.removesuffix(".json"))


def _listing(folder: Path) -> Listing:
    try:
        return {fold(name): name for name in sorted(os.listdir(folder))}  # noqa: PTH208
    except OSError:  # A file can be readable in a folder that is not.
        return {}
