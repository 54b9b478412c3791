"""Photos with their text and tags, from a folder, JSON Lines or a table."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from album_caption.cache import Cache
from album_caption.errors import AlbumError
from album_caption.hiding.library import all_withheld, withheld_among, withheld_in
from album_caption.options import AlbumOptions
from album_caption.photo import Photo, Skipped
from album_caption.photos.folder import no_photos
from album_caption.photos.kinds import MEDIA, extension
from album_caption.photos.read import read_photos
from album_caption.photos.scan import excluded, scan, scan_paths
from album_caption.photos.sorting import photos_and_skipped
from album_caption.progress import Progress
from album_caption.sheets import Row, read_csv, read_json_lines
from album_caption.story.hashtags import fits

TABLES = ("csv", "tsv")
MAX_TAG_LENGTH = 100
"""The most characters of a tag. A longer keyword is a caption in the wrong field."""

_HASHTAGS = re.compile(r"(?<![\w&/])(?:#[^\s#.,;:!?()\[\]\"]+)+")
_LINK = re.compile(r"https?://\S+|(?<!\w)@\w+")


@dataclass(frozen=True, slots=True)
class Post:
    photo: Photo
    text: str = ""
    """The text without hashtags, handles and links. If it is empty, the photo's draft caption stands in."""
    tags: tuple[str, ...] = ()


def read_posts(
    source: Path, options: AlbumOptions, cache: Cache, progress: Progress
) -> tuple[list[Post], list[Skipped]]:
    """Read a list of posts, or a photo or folder. There the tags are the keywords, embedded or in sidecars.

    Hidden and rejected photos are left out.
    """
    if not os.path.lexists(source):
        raise AlbumError(f"no such file or folder: {source}")
    if source.is_dir() or extension(source.name) in MEDIA:
        photos, skipped = photos_and_skipped(read_photos(scan_paths([source], options.exclude), cache, progress))
        posts = [Post(photo, tags=clean_tags(photo.metadata.keywords)) for photo in photos]
    else:
        posts, skipped = _read_list(source, options, cache, progress)

    if source.is_dir():
        found = list(scan(source, options.exclude))
        withheld = {source / file for file in withheld_in(source, found, cache, progress)}
    else:
        withheld = withheld_among([Path(post.photo.file) for post in posts], cache, progress)
    shown = [post for post in posts if Path(post.photo.file) not in withheld]
    if posts and not shown:
        raise all_withheld(source)
    return shown, skipped


def check_tagged(source: Path, posts: Sequence[Post], skipped: list[Skipped], mentioned: Sequence[str]) -> None:
    """Raise AlbumError unless the posts have tags, and among them all that the user `mentioned`."""
    if not posts:
        raise no_photos(source, skipped)
    used = set(map(str.casefold, count_tags(posts)))
    if not used:
        where = "keywords, embedded or in an XMP sidecar" if source.is_dir() else 'tags, like "tags": ["beach"]'
        raise AlbumError(f"none of the {len(posts)} photo(s) in {source} has {where}")
    if unused := set(map(str.casefold, clean_tags(mentioned))) - used:
        raise AlbumError(f"no photo in {source} has the tag {min(unused)!r}")


def count_tags(posts: Sequence[Post]) -> Counter[str]:
    uses: Counter[str] = Counter()
    for post in posts:
        uses.update(post.tags)
    return uses


def clean_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """Drop each tag's "#" and stray spaces, and keep it only once."""
    cleaned = {}
    for typed in tags:
        words = unicodedata.normalize("NFC", typed).strip().lstrip("#").split()
        tag = " ".join(words)
        if 0 < len(tag) <= MAX_TAG_LENGTH:
            cleaned[tag.casefold()] = tag
    return tuple(cleaned.values())


def _read_list(
    source: Path, options: AlbumOptions, cache: Cache, progress: Progress
) -> tuple[list[Post], list[Skipped]]:
    is_table = extension(source.name) in TABLES
    rows = read_csv(source, ["file"], ["tags"]) if is_table else read_json_lines(source, ["file"])
    paths = []
    texts_and_tags = []
    for row in rows:
        paths.append(_path(row, source.parent))
        texts_and_tags.append(_text_and_tags(row))

    left_out = excluded(paths, source.parent, options.exclude)
    present = []
    missing = []
    for path in dict.fromkeys(paths):
        if path in left_out:
            continue
        if os.path.isfile(path):  # noqa: PTH113
            present.append(path)
        else:
            missing.append(Skipped(path.as_posix(), "no such file"))
    photos, unreadable = photos_and_skipped(read_photos(scan_paths(present), cache, progress))

    by_file = {photo.file: photo for photo in photos}
    posts = []
    for path, (text, tags) in zip(paths, texts_and_tags, strict=True):
        if photo := by_file.get(path.as_posix()):
            posts.append(Post(photo, text, tags))
    return posts, missing + unreadable


def _path(row: Row, folder: Path) -> Path:
    file = row.cells["file"]
    if not isinstance(file, str) or not file.strip():
        raise AlbumError(f"{row.where}: file must be the path of a photo")
    # Windows writes backslashes, and macOS may spell an accented letter as two characters.
    for form in ("NFC", "NFD"):
        path = folder / unicodedata.normalize(form, file.strip().replace("\\", "/"))
        if os.path.lexists(path):
            return path
    return folder / file


def _text_and_tags(row: Row) -> tuple[str, tuple[str, ...]]:
    """Read a row's text and tags. Without a cell of tags, the text's hashtags are its tags."""
    text = row.cells.get("text") or ""
    if isinstance(text, list | dict):
        raise AlbumError(f"{row.where}: text must be a string")
    text = _LINK.sub(" ", unicodedata.normalize("NFC", _encodable(text)))

    tags = row.cells.get("tags") or _hashtags_in(text)
    if isinstance(tags, str | int):
        tags = [tag.strip("[]'\" ") for tag in re.split(r"[,;|\n#]", str(tags))]
    if not isinstance(tags, list) or not all(isinstance(tag, str | int) for tag in tags):
        raise AlbumError(f'{row.where}: tags must be a list like ["beach", "sunset"]')

    # A hashtag left in the text would give its own answer away.
    words = _HASHTAGS.sub(" ", text).split()
    return " ".join(words), clean_tags(map(_encodable, tags))


def _hashtags_in(text: str) -> list[str]:
    tags = []
    for run in _HASHTAGS.findall(text):
        for tag in run.split("#"):
            tags.append("".join(takewhile(fits, tag)))
    return tags


def _encodable(value: object) -> str:
    """Replace the lone surrogates that JSON can hold and UTF-8 cannot."""
    return str(value).encode(errors="replace").decode()
