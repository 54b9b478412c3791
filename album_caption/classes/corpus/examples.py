"""A corpus as downloaders lay it out: which class each photo is of, and the text that came with it."""

import html
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from album_caption.album import UNKNOWN
from album_caption.classes.corpus.class_list import folder_name
from album_caption.errors import AlbumError
from album_caption.files import read_text
from album_caption.photo import Skipped
from album_caption.photos.scan import Found, scan
from album_caption.sheets import read_csv

CAPTIONS_FILE = "captions.csv"
MAX_TEXT = 500

_GALLERY_DL = re.compile(
    r"(gallery-dl/)?(flickr/(Search/|Groups/|[^/]+/(Albums|Galleries)/[\d-]+ )?|wikimediacommons/(Category[:_])?)?"
)
_SHARD = re.compile(r"(?<![^/])(\d{5})/\1\d+\.\w+$")
_LABELS = ("class", "label", "category")
_TEXTS = ("text", "caption", "title", "description", "tags")


def by_class(corpus: Path) -> tuple[dict[str, list[Found]], list[Skipped]]:
    """Each class goes by its name as first spelt."""
    found = list(scan(corpus))
    folders = {item: _folder_of(item) for item in found if isinstance(item, Found)}
    labels = {item: _label_of(item) for item in folders if _SHARD.search(item.file)}
    # A folder of shards with several labels is a download, and no class.
    kinds = Counter(folder for folder, _ in {(folders[item], label) for item, label in labels.items() if label})
    classes: dict[str, list[Found]] = defaultdict(list)
    spellings: dict[str, str] = {}
    skipped = [item for item in found if isinstance(item, Skipped)]
    for item, folder in folders.items():
        name = folder if folder and kinds[folder] < 2 else labels.get(item, "")
        if (key := folder_name(name)) not in ("", UNKNOWN):
            classes[spellings.setdefault(key, name)].append(item)
        elif item in labels:
            skipped.append(Skipped(item.file, "in an img2dataset shard, with no class or label column saved"))
        else:
            skipped.append(Skipped(item.file, "not in a class's folder"))
    return {name: classes[name] for _, name in sorted(spellings.items())}, skipped


def _label_of(found: Found) -> str:
    record = _record(Path(found.path))
    return next((str(record[key]) for key in _LABELS if record.get(key) is not None), "")


def _folder_of(found: Found) -> str:
    """An img2dataset shard is no class, but a folder of five digits with ordinary photos may be."""
    if _SHARD.fullmatch(found.file):
        return ""
    folder, is_inside, _ = _GALLERY_DL.sub("", found.file, count=1).partition("/")
    return folder if is_inside else ""


class Texts:
    """From the corpus's captions.csv, or else from a .txt or .json file beside the photo."""

    def __init__(self, corpus: Path) -> None:
        table = corpus / CAPTIONS_FILE
        rows = read_csv(table, ["file", "text"]) if table.is_file() else ()
        self._listed = {_key(row.cells["file"]): row.cells["text"] for row in rows}

    def of(self, path: Path, file: str) -> str:
        text = self._listed.get(_key(file)) or _beside(path, ".txt") or " ".join(_strings(_described(_record(path))))
        return " ".join(html.unescape(re.sub(r"<[^<>]*>", " ", text)).split())[:MAX_TEXT]


def _key(file: str) -> str:
    return file.replace("\\", "/").removeprefix("./").casefold()


def _beside(path: Path, suffix: str) -> str:
    """A photo is still an example without its text, so an unreadable one counts as none."""
    for candidate in (path.with_name(path.name + suffix), path.with_suffix(suffix)):
        with suppress(AlbumError):
            return read_text(candidate)
    return ""


def _record(path: Path) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        return record if isinstance(record := json.loads(_beside(path, ".json")), dict) else {}
    return {}


def _described(record: dict[str, Any]) -> list[Any]:
    commons = record.get("extmetadata")
    return [*map(record.get, _TEXTS), commons.get("ImageDescription") if isinstance(commons, dict) else None]


def _strings(value: Any) -> Iterator[str]:
    """Flickr wraps a text as {"_content": ...}, and Commons as {"value": ...}."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        yield from (text for item in value for text in _strings(item))
    elif isinstance(value, dict):
        yield from _strings(value.get("_content") or value.get("value"))
