"""Photos with their text and tags, from a folder, JSON Lines or a table."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from album_caption.cache import Cache
from album_caption.errors import AlbumError
from album_caption.photo import Photo, Skipped
from album_caption.photos.kinds import MEDIA, extension
from album_caption.photos.read import read_photos
from album_caption.photos.scan import excluded, scan_paths
from album_caption.progress import Progress
from album_caption.sheets import Row, read_csv, read_json_lines
from album_caption.story.hashtags import fits

TABLES = ("csv", "tsv")
MAX_TAG_LENGTH = 100
"""A longer keyword is a caption in the wrong field."""

_HASHTAGS = re.compile(r"(?<![\w&/])(?:#[^\s#.,;:!?()\[\]\"]+)+")
_LINK = re.compile(r"https?://\S+|(?<!\w)@\w+")


@dataclass(frozen=True, slots=True)
class Post:
    photo: Photo
    text: str = ""
    """Without hashtags, handles and links. If it is empty, the photo's draft caption stands in."""
    tags: tuple[str, ...] = ()


def read_posts(
    source: Path, exclude: Sequence[str], cache: Cache, progress: Progress
) -> tuple[list[Post], list[Skipped]]:
    """The tags of a folder's photos are their keywords, embedded or in sidecars."""
    if not os.path.lexists(source):
        raise AlbumError(f"no such file or folder: {source}")
    if source.is_dir() or extension(source.name) in MEDIA:
        read = list(read_photos(scan_paths([source], exclude), cache, progress))
        posts = [Post(item, "", clean_tags(item.metadata.keywords)) for item in read if isinstance(item, Photo)]
        return posts, [item for item in read if isinstance(item, Skipped)]

    is_table = extension(source.name) in TABLES
    rows = read_csv(source, ["file"], ["tags"]) if is_table else read_json_lines(source, ["file"])
    listed = [(_path(row, source.parent), *_text_and_tags(row)) for row in rows]
    left_out = excluded((path for path, _, _ in listed), source.parent, exclude)
    present = {path: os.path.isfile(path) for path, _, _ in listed if path not in left_out}  # noqa: PTH113
    read = list(read_photos(scan_paths([path for path in present if present[path]]), cache, progress))
    photos = {item.file: item for item in read if isinstance(item, Photo)}
    skipped = [Skipped(path.as_posix(), "no such file") for path in present if not present[path]]
    posts = [Post(photos[path.as_posix()], text, tags) for path, text, tags in listed if path.as_posix() in photos]
    return posts, skipped + [item for item in read if isinstance(item, Skipped)]


def clean_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """Without their "#" and stray spaces, and each only once."""
    cleaned = (" ".join(unicodedata.normalize("NFC", tag).strip().lstrip("#").split()) for tag in tags)
    return tuple({tag.casefold(): tag for tag in cleaned if 0 < len(tag) <= MAX_TAG_LENGTH}.values())


def _path(row: Row, folder: Path) -> Path:
    file = row.cells["file"]
    if not isinstance(file, str) or not file.strip():
        raise AlbumError(f"{row.where}: file must be the path of a photo")
    # Windows writes backslashes, and macOS may spell an accented letter as two characters.
    spellings = (unicodedata.normalize(form, file.strip().replace("\\", "/")) for form in ("NFC", "NFD"))
    return next((folder / name for name in spellings if os.path.lexists(folder / name)), folder / file)


def _text_and_tags(row: Row) -> tuple[str, tuple[str, ...]]:
    text, tags = row.cells.get("text") or "", row.cells.get("tags")
    if isinstance(text, list | dict):
        raise AlbumError(f"{row.where}: text must be a string")
    text = _LINK.sub(" ", unicodedata.normalize("NFC", str(text).encode(errors="replace").decode()))
    if not tags:
        tags = ["".join(takewhile(fits, tag)) for run in _HASHTAGS.findall(text) for tag in run.split("#")]
    elif isinstance(tags, str | int):
        tags = [tag.strip("[]'\" ") for tag in re.split(r"[,;|\n#]", str(tags))]
    if not isinstance(tags, list) or not all(isinstance(tag, str | int) for tag in tags):
        raise AlbumError(f'{row.where}: tags must be a list like ["beach", "sunset"]')
    cleaned = clean_tags(str(tag).encode(errors="replace").decode() for tag in tags)
    # A hashtag left in the text would give its own answer away.
    return " ".join(_HASHTAGS.sub(" ", text).split()), cleaned
