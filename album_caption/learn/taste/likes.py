"""Who liked which album, from a table."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from album_caption.errors import AlbumError
from album_caption.learn.taste.times import read_times
from album_caption.progress import Progress
from album_caption.sheets import read_csv

COLUMNS = ("user", "album", "time")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d", re.IGNORECASE)


class Names:
    """Finds an album of a library by its path there, as a person, Windows or a spreadsheet may write it."""

    def __init__(self, names: Sequence[str]) -> None:
        self._exact = set(names)
        self._loose: dict[str, list[str]] = defaultdict(list)
        for name in names:
            self._loose[_loose(name)].append(name)

    def find(self, text: str) -> str | None:
        if text in self._exact:
            return text
        matches = self._loose.get(_loose(text), [])
        if len(matches) > 1:
            matches = [name for name in matches if name == Path(text.replace("\\", "/")).as_posix()]
        return matches[0] if len(matches) == 1 else None


def _loose(text: str) -> str:
    plain = Path(" ".join(unicodedata.normalize("NFKC", text).split()).replace("\\", "/")).as_posix().casefold()
    # A spreadsheet takes the folder 007 for a number, and may save it as 7 or 7.0.
    return number[1] if (number := re.fullmatch(r"0*(\d+)(?:[.,]0{1,2})?", plain)) else plain


def read_likes(path: Path, albums: Sequence[str], progress: Progress) -> list[list[str]]:
    """Each user's albums, from the earliest like to the latest."""
    rows = list(read_csv(path, COLUMNS))
    places: dict[str, str] = {}
    for row in rows:
        if empty := [column for column in COLUMNS if not row.cells[column]]:
            raise AlbumError(f"{row.where} has no {empty[0]}")
        if _ROUNDED.fullmatch(user := row.cells["user"]):
            raise AlbumError(f"{row.where}: a spreadsheet has rounded the user to {user}; format the column as text")
        places.setdefault(row.cells["time"], row.where)
    if not rows:
        raise AlbumError(f"{path} has no likes under its header")
    times, names = read_times(places), Names(albums)
    found = {text: names.find(text) for text in {row.cells["album"] for row in rows}}
    if unknown := [row for row in rows if not found[row.cells["album"]]]:
        first = f"{unknown[0].where}: the library has no album {unknown[0].cells['album']!r}"
        if len(unknown) == len(rows):
            raise AlbumError(f"{first}, nor any other of this file; name each by its path in the library")
        progress.note(f"{first}; {len(unknown)} such like(s) of {len(rows)} are left out")

    users = {text: _loose(text) for text in {row.cells["user"] for row in rows}}
    likes = ((users[row.cells["user"]], times[row.cells["time"]], found[row.cells["album"]]) for row in rows)
    histories: dict[str, dict[str, None]] = defaultdict(dict)
    for user, _, album in sorted(like for like in likes if like[2]):
        histories[user][str(album)] = None
    # Neither the order of the rows nor the users' names may change what is learned.
    return sorted(map(list, histories.values()))
