"""A corpus as downloaders lay it out: which class each photo is of, and the text that came with it."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from album_caption.album import UNKNOWN
from album_caption.classes.class_list import folder_name
from album_caption.errors import AlbumError
from album_caption.files import read_text
from album_caption.photo import Skipped
from album_caption.photos.scan import Found, scan
from album_caption.photos.sorting import photos_and_skipped
from album_caption.sheets import read_csv

CAPTIONS_FILE = "captions.csv"
MAX_TEXT = 500

_GALLERY_DL = re.compile(
    r"(gallery-dl/)?(flickr/(Search/|Groups/|[^/]+/(Albums|Galleries)/[\d-]+ )?|wikimediacommons/(Category[:_])?)?"
)
"""The folders that gallery-dl puts above a search's own."""
_SHARD = re.compile(r"(?<![^/])(\d{5})/\1\d+\.\w+$")
"""A photo in one of img2dataset's numbered folders."""
_LABELS = ("class", "label", "category")
_TEXTS = ("text", "caption", "title", "description", "tags")


def by_class(corpus: Path) -> tuple[dict[str, list[Found]], list[Skipped]]:
    """Sort the corpus's photos into classes. Each class goes by its name as first spelt."""
    found, skipped = photos_and_skipped(scan(corpus))
    folders = {item: _folder_of(item) for item in found}
    labels = {item: _label_of(item) for item in found if _SHARD.search(item.file)}
    labels_in = defaultdict(set)
    for item, label in labels.items():
        if label:
            labels_in[folders[item]].add(label)

    classes: dict[str, list[Found]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for item, folder in folders.items():
        name = folder
        # A folder of shards with several labels is a download, and no class.
        if not folder or len(labels_in[folder]) > 1:
            name = labels.get(item, "")
        if (key := folder_name(name)) not in ("", UNKNOWN):
            classes[spellings.setdefault(key, name)].append(item)
        elif item in labels:
            skipped.append(Skipped(item.file, "in an img2dataset shard, with no class or label column saved"))
        else:
            skipped.append(Skipped(item.file, "not in a class's folder"))
    return {name: classes[name] for _, name in sorted(spellings.items())}, skipped


def _label_of(found: Found) -> str:
    record = _record(Path(found.path))
    for key in _LABELS:
        if record.get(key) is not None:
            return str(record[key])
    return ""


def _folder_of(found: Found) -> str:
    """Name the folder that gives a photo its class. A shard is none, but ordinary photos in 00042/ have one."""
    if _SHARD.fullmatch(found.file):
        return ""
    folder, is_inside, _ = _GALLERY_DL.sub("", found.file, count=1).partition("/")
    return folder if is_inside else ""


class Texts:
    """The photos' own texts: from the corpus's captions.csv, or else from a .txt or .json file beside the photo."""

    def __init__(self, corpus: Path) -> None:
        table = corpus / CAPTIONS_FILE
        self._listed: dict[str, str] = {}
        if table.is_file():
            for row in read_csv(table, ["file", "text"]):
                self._listed[_key(row.cells["file"])] = row.cells["text"]

    def of(self, path: Path, file: str) -> str:
        text = self._listed.get(_key(file)) or _read_beside(path, ".txt") or _text_in(_record(path))
        words = html.unescape(re.sub(r"<[^<>]*>", " ", text)).split()
        return " ".join(words)[:MAX_TEXT]


def _key(file: str) -> str:
    return file.replace("\\", "/").removeprefix("./").casefold()


def _read_beside(path: Path, suffix: str) -> str:
    """Read the file beside a photo. An unreadable one counts as none, as the photo is an example all the same."""
    for candidate in (path.with_name(path.name + suffix), path.with_suffix(suffix)):
        with suppress(AlbumError):
            return read_text(candidate)
    return ""


def _record(path: Path) -> dict[str, Any]:
    """Read the JSON object that a downloader put beside a photo."""
    with suppress(ValueError, RecursionError):
        record = json.loads(_read_beside(path, ".json"))
        if isinstance(record, dict):
            return record
    return {}


def _text_in(record: dict[str, Any]) -> str:
    values = list(map(record.get, _TEXTS))
    commons = record.get("extmetadata")
    if isinstance(commons, dict):
        values.append(commons.get("ImageDescription"))
    return " ".join(_strings(values))


def _strings(value: Any) -> Iterator[str]:
    """Yield the texts in a value. Flickr wraps one as {"_content": ...}, and Commons as {"value": ...}."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, dict):
        yield from _strings(value.get("_content") or value.get("value"))
