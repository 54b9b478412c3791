"""Finding by their names what earlier runs wrote for an album."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from album_caption.export import names
from album_caption.spelling import fold

_HASH = re.compile(rf"-([0-9a-f]{{{names.HASH_DIGITS}}})\b")
_WORD = re.compile(r"[^\W\d_]+")


class EarlierOutputs:
    """Each method gives paths, each with the part of its name that stands for a trip, or "" for the whole album."""

    def __init__(self) -> None:
        self._names_by_hash: dict[Path, dict[str, list[str]]] = {}

    def in_site(self, site: Path, album_folder: Path, suffix: str) -> dict[Path, str]:
        """The album's outputs under --out or beside an index, however much of its name they show."""
        path_hash = names.path_hash(album_folder)
        pattern = re.compile(rf"(.*)-{path_hash}({names.TRIP_PART})?{re.escape(suffix)}", re.DOTALL)
        found = {}
        for name in self._listing(site).get(path_hash, ()):
            match = pattern.fullmatch(name)
            if match and _could_name(match[1], album_folder):
                found[site / name] = match[2] or ""
        return found

    def in_album(self, album_folder: Path, suffix: str) -> dict[Path, str]:
        """The album's outputs in its own folder."""
        pattern = re.compile(rf"{names.IN_ALBUM}({names.TRIP_PART})?{re.escape(suffix)}")
        found = {}
        for path in sorted(album_folder.glob(f"{names.IN_ALBUM}*{suffix}")):
            if match := pattern.fullmatch(path.name):
                found[path] = match[1] or ""
        return found

    def _listing(self, site: Path) -> dict[str, list[str]]:
        """A site is listed once, however many albums go into it."""
        if site not in self._names_by_hash:
            by_hash = defaultdict(list)
            with suppress(OSError):  # It is not there yet.
                for name in sorted(os.listdir(site)):  # noqa: PTH208
                    for path_hash in _HASH.findall(name):
                        by_hash[path_hash].append(name)
            self._names_by_hash[site] = by_hash
        return self._names_by_hash[site]


def _could_name(shown: str, album_folder: Path) -> bool:
    """Whether this is all or part of the folder's name, or stands for it. The hash alone is too short to tell."""
    if shown in (names.NAMELESS, names.nameless(album_folder)):
        return True
    whole = fold(album_folder.resolve().name)
    return all(fold(word) in whole for word in _WORD.findall(shown))
