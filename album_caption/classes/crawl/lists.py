"""The corpus's list of classes and its table of credits. People may edit both, and their edits are kept."""

import csv
import json
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from io import StringIO
from os import PathLike
from pathlib import Path
from typing import Any

import tomlkit

from album_caption.classes.class_list import CLASSES_FILE, FIELDS, read_classes
from album_caption.classes.crawl.folder import crawled_photos
from album_caption.classes.weights import AlbumClass, default_classes
from album_caption.errors import AlbumError
from album_caption.files import read_text, write_text
from album_caption.ownership import may_write, stamped, write_stamped
from album_caption.progress import Progress

CREDITS_FILE = "credits.csv"
_MAIN_FIELDS = ("title", "occasion", "prompts", "words")
_COLUMNS = ("title", "author", "licence", "licence_url", "source", "url")
_HEADING = "# The classes of this corpus, which crawl and build-weights read. Your changes are kept.\n\n"


def wanted_classes(corpus: Path, classes_file: str | PathLike[str] | None) -> dict[str, AlbumClass]:
    """Read the classes to crawl: those of the user's file, or else the corpus's own, or else the default ones."""
    if corpus.exists() and not corpus.is_dir():
        raise AlbumError(f"not a folder: {corpus}")
    listed = _listed_classes(corpus)
    if classes_file is not None:
        return read_classes(Path(classes_file), listed)
    return listed or default_classes()[0]


def keep_classes(corpus: Path, classes: Mapping[str, AlbumClass], progress: Progress) -> None:
    """Add the classes to the corpus's list. To one that the user has edited, new classes are only appended."""
    path = corpus / CLASSES_FILE
    listed = _listed_classes(corpus)
    if may_write(path, stamped):
        text = _HEADING + _as_toml(listed | dict(classes))
        write_stamped(path, text.encode())
        return
    if missing := {name: known for name, known in classes.items() if name not in listed}:
        text = f"{read_text(path)}\n{_as_toml(missing)}"
        try:
            tomllib.loads(text)
        except ValueError as error:
            raise AlbumError(f"cannot add to {path}; write its classes in the form [classes.dog_show]") from error
        write_text(path, text)
    if differing := [name for name, known in classes.items() if listed.get(name, known) != known]:
        progress.note(f"{path} keeps your own wording of {', '.join(differing)}, which build-weights will use")


def _listed_classes(corpus: Path) -> dict[str, AlbumClass]:
    if not (corpus / CLASSES_FILE).exists():
        return {}
    return read_classes(corpus / CLASSES_FILE)


def _as_toml(classes: Mapping[str, AlbumClass]) -> str:
    """Write the main fields, and the others where they are not what `read_classes` would fill in."""
    defaults, _ = default_classes()
    blank = AlbumClass("", "", [], [])
    tables: dict[str, dict[str, Any]] = {}
    for name, known in classes.items():
        default = defaults.get(name, blank)
        tables[name] = {}
        for field in FIELDS:
            if field in _MAIN_FIELDS or getattr(known, field) != getattr(default, field):
                tables[name][field] = getattr(known, field)
    return tomlkit.dumps({"classes": tables})


def write_credits(corpus: Path, progress: Progress) -> None:
    """Write the table of every crawled photo's author and licence."""
    path = corpus / CREDITS_FILE
    if not may_write(path, stamped):
        progress.note(f"{path} has your changes and is kept as it is; rename it to get a new one")
        return
    table = StringIO()
    rows = csv.writer(table, quoting=csv.QUOTE_ALL)
    rows.writerow(("file", *_COLUMNS))
    for photo in sorted(crawled_photos(corpus)):
        record = {}
        with suppress(OSError, ValueError, TypeError):  # The photo was moved without its record.
            record = dict(json.loads(photo.with_suffix(".json").read_bytes()))
        cells = [photo.relative_to(corpus).as_posix()]
        cells += [str(record.get(column, "")) for column in _COLUMNS]
        rows.writerow(map(_not_a_formula, cells))
    # Excel needs the byte-order mark to see UTF-8.
    write_stamped(path, table.getvalue().encode("utf-8-sig", errors="replace"))


def _not_a_formula(cell: str) -> str:
    """Put a quote before a cell that a spreadsheet would run."""
    return re.sub(r"^(?=\s*[-=+@])", "'", cell)
