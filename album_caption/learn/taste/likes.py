"""Who liked which album, from a table."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

from album_caption.errors import AlbumError
from album_caption.learn.taste.album_names import AlbumNames, loose_form
from album_caption.learn.taste.times import read_times
from album_caption.progress import Progress
from album_caption.sheets import Row, read_csv

COLUMNS = ("user", "album", "time")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d", re.IGNORECASE)


def read_likes(path: Path, albums: Sequence[str], progress: Progress) -> list[list[str]]:
    """Read each user's history: their albums, from the earliest like to the latest."""
    rows = list(read_csv(path, COLUMNS))
    if not rows:
        raise AlbumError(f"{path} has no likes under its header")
    where_is_time: dict[str, str] = {}
    for row in rows:
        _check_row(row)
        where_is_time.setdefault(row.cells["time"], row.where)
    seconds = read_times(where_is_time)

    # The same few texts fill a large table.
    find_album = cache(AlbumNames(albums).find)
    find_user = cache(loose_form)
    likes = []
    unknown = []
    for row in rows:
        if album := find_album(row.cells["album"]):
            likes.append((find_user(row.cells["user"]), seconds[row.cells["time"]], album))
        else:
            unknown.append(row)
    if unknown:
        first = f"{unknown[0].where}: the library has no album {unknown[0].cells['album']!r}"
        if not likes:
            raise AlbumError(f"{first}, nor any other of this file; name each by its path in the library")
        progress.note(f"{first}; {len(unknown)} such like(s) of {len(rows)} are left out")

    histories: dict[str, dict[str, None]] = defaultdict(dict)
    for user, _, album in sorted(likes):
        histories[user][album] = None
    # Neither the order of the rows nor the users' names may change what is learned.
    return sorted(map(list, histories.values()))


def usable_likes(path: Path, histories: Sequence[Sequence[str]], albums: Collection[str]) -> list[list[str]]:
    """Keep the likes of these albums. Raises AlbumError if those teach nothing."""
    usable = []
    for history in histories:
        if kept := [name for name in history if name in albums]:
            usable.append(kept)
    if max(map(len, usable), default=0) < 2:
        raise AlbumError(f"nobody in {path} liked two albums, so there is nothing to learn; recommend works without")
    return usable


def _check_row(row: Row) -> None:
    for column in COLUMNS:
        if not row.cells[column]:
            raise AlbumError(f"{row.where} has no {column}")
    user = row.cells["user"]
    if _ROUNDED.fullmatch(user):
        raise AlbumError(f"{row.where}: a spreadsheet has rounded the user to {user}; format the column as text")
