"""The corpus's list of classes and its table of credits. People may edit both, and their edits are kept."""

import csv
import json
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from io import StringIO
from pathlib import Path
from typing import Any

import tomlkit

from album_caption.classes.corpus.class_list import CLASSES_FILE, FIELDS, read_classes
from album_caption.classes.crawl.folder import crawled_photos
from album_caption.classes.weights import AlbumClass, default_classes
from album_caption.errors import AlbumError
from album_caption.files import read_text, write_bytes, write_text
from album_caption.progress import Progress

CREDITS_FILE = "credits.csv"
_COLUMNS = ("title", "author", "licence", "licence_url", "source", "url")
_HEADING = "# The classes of this corpus, which crawl and build-weights read. Your changes are kept.\n\n"


def keep_classes(corpus: Path, classes: Mapping[str, AlbumClass], progress: Progress) -> None:
    path = corpus / CLASSES_FILE
    listed = read_classes(path) if path.exists() else {}
    if _is_untouched(path):
        _rewrite(path, (_HEADING + tomlkit.dumps({"classes": _tables(listed | dict(classes))})).encode())
        return
    if missing := {name: known for name, known in classes.items() if name not in listed}:
        text = f"{read_text(path)}\n{tomlkit.dumps({'classes': _tables(missing)})}"
        try:
            tomllib.loads(text)
        except ValueError as error:
            raise AlbumError(f"cannot add to {path}; write its classes in the form [classes.dog_show]") from error
        write_text(path, text)
    if differing := [name for name, known in classes.items() if listed.get(name, known) != known]:
        progress.note(f"{path} keeps your own wording of {', '.join(differing)}, which build-weights will use")


def _tables(classes: Mapping[str, AlbumClass]) -> dict[str, dict[str, Any]]:
    """The four main fields, and the others where they are not what `read_classes` would fill in."""
    defaults, _ = default_classes()
    blank = AlbumClass("", "", [], [])
    return {
        name: {
            field: getattr(known, field)
            for field in FIELDS
            if field in FIELDS[:4] or getattr(known, field) != getattr(defaults.get(name, blank), field)
        }
        for name, known in classes.items()
    }


def write_credits(corpus: Path, progress: Progress) -> None:
    path, table = corpus / CREDITS_FILE, StringIO()
    if not _is_untouched(path):
        progress.note(f"{path} has your changes and is kept as it is; rename it to get a new one")
        return
    rows = csv.writer(table, quoting=csv.QUOTE_ALL)
    rows.writerow(("file", *_COLUMNS))
    for photo in sorted(crawled_photos(corpus)):
        record = {}
        with suppress(OSError, ValueError, TypeError):  # The photo was moved without its record.
            record = dict(json.loads(photo.with_suffix(".json").read_bytes()))
        cells = (photo.relative_to(corpus).as_posix(), *(str(record.get(column, "")) for column in _COLUMNS))
        rows.writerow(re.sub(r"^(?=\s*[-=+@])", "'", cell) for cell in cells)  # Not a formula.
    # Excel needs the byte-order mark to see UTF-8.
    _rewrite(path, table.getvalue().encode("utf-8-sig", errors="replace"))


def _is_untouched(path: Path) -> bool:
    stamp = _stamp_of(path)
    return not path.exists() or (stamp.is_file() and _digest(path.read_bytes()) in stamp.read_bytes())


def _rewrite(path: Path, data: bytes) -> None:
    """The stamp covers the old and the new contents, so a kill between the two writes does not look like an edit."""
    old = path.read_bytes() if path.exists() else data
    write_bytes(_stamp_of(path), _digest(old) + _digest(data))
    write_bytes(path, data)


def _stamp_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.sha256")


def _digest(data: bytes) -> bytes:
    return f"{sha256(data).hexdigest()}\n".encode()
