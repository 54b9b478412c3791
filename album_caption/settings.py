"""The album-caption.toml that keeps an album's options."""

import os
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

from album_caption.errors import AlbumError, UsageError, first_line
from album_caption.files import MAX_TEXT_BYTES, read_text, write_text
from album_caption.options import PATHS, AlbumOptions, Options, option_name

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

SETTINGS_FILE = "album-caption.toml"
LOCK_FILE = ".album-caption.lock"
LOCK_SECONDS = 120
FINGERPRINTS = "fingerprints"
"""The key that holds the `ids` of each photo that the file names."""

STORABLE = [field.name for field in fields(AlbumOptions) if field.name != "viewer"]
"""The options that the file can hold. The viewer belongs to the moment."""
_FIELD_OF_KEY = {option_name(name): name for name in STORABLE} | {"keywords": "keywords"}
_NUMBERS = ("key_photos", "tags", "boost")
_NUMBER = re.compile(r" *[0-9]{1,9}(\.[0-9]+)? *")


@dataclass(frozen=True, slots=True)
class PhotoRef:
    """How the owner refers to a photo, or to a subfolder of photos. hiding/finder.py finds what it means."""

    name: str
    """As it was typed: a path from the folder, or a file's name alone."""
    ids: frozenset[str] = frozenset()
    """What it is known by under any other name. A name that was typed into the file has none."""


@dataclass(frozen=True, slots=True)
class Settings:
    """What one folder's file holds."""

    options: Options = field(default_factory=Options)
    ids: Mapping[str, frozenset[str]] = field(default_factory=dict)

    def ref(self, name: str) -> PhotoRef:
        return PhotoRef(name, self.ids.get(name, frozenset()))

    @property
    def refs(self) -> list[PhotoRef]:
        """Every photo and subfolder that the file names."""
        return [self.ref(name) for name in (*(self.options.pin or ()), *(self.options.hide or ()))]


def album_options(folder: Path, chosen: Options, inherited: Options | None = None) -> AlbumOptions:
    """Resolve an album's options: what it has `inherited` from its library, then its own settings, then `chosen`.

    Pins and hides are left empty. They come from many folders, and hiding/marks.py resolves them.
    """
    options = Options()
    for layer in (inherited or Options(), read_settings(folder).options, chosen):
        options = replace(layer, pin=None, hide=None).overriding(options)
    return options.album


def read_settings(folder: Path) -> Settings:
    path = folder / SETTINGS_FILE
    if not os.path.lexists(path):
        return Settings()
    return _parse(_read(path), path)


def update_settings(folder: Path, change: Callable[["TOMLDocument"], None]) -> Path:
    """Let `change` edit the folder's file, keeping all else in it. Returns the file.

    Calls from any process take turns, so none loses another's change. Inside `change`, `read_settings` gives what
    the document holds. A change that would spoil the file raises AlbumError, and nothing is written.
    """
    import tomlkit
    from filelock import SoftFileLock, Timeout

    path = folder / SETTINGS_FILE
    try:
        # This kind of lock leaves no file behind, and also works between the machines that share a drive.
        with SoftFileLock(folder / LOCK_FILE, timeout=LOCK_SECONDS):
            before = _read(path) if os.path.lexists(path) else ""
            _parse(before, path)
            document = tomlkit.parse(before)
            change(document)
            after = tomlkit.dumps(document)
            if after != before:
                _check_readable(after, path)
                write_text(path, after)
    except Timeout as error:
        raise AlbumError(f"another run is changing {path}; if none is, delete {folder / LOCK_FILE}") from error
    except OSError as error:
        raise AlbumError(f"cannot write {path}: {first_line(error)}") from error
    return path


def set_option(document: "TOMLDocument", name: str, value: Any, folder: Path) -> None:
    """Set a field of `Options` in the folder's document, under its key as the owner spelt it."""
    keys_as_typed = {_field_of(key): key for key in document}
    document[keys_as_typed.get(name, option_name(name))] = _as_toml(value, folder)


def set_fingerprints(document: "TOMLDocument", refs: Iterable[PhotoRef]) -> None:
    """Keep the ids of these references in the document, and no others."""
    import tomlkit

    # A list and not a [table], which would swallow any line that the owner adds at the end of the file.
    rows = tomlkit.array().multiline(True)
    for ref in refs:
        if ref.ids:
            row = tomlkit.inline_table()
            row.update(file=ref.name, ids=" ".join(sorted(ref.ids)))
            rows.append(row)
    if rows:
        document[FINGERPRINTS] = rows.comment("To know these photos again when they are renamed or moved.")
    else:
        document.pop(FINGERPRINTS, None)


def _read(path: Path) -> str:
    if not os.path.isfile(path):  # noqa: PTH113
        raise AlbumError(f"cannot read {path}: it is not a file, or it is a link to nothing")
    return read_text(path)


def _parse(text: str, path: Path) -> Settings:
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        example = 'each line should read like class = "wedding"'
        raise AlbumError(f"{path} is not valid TOML: {first_line(error)}; {example}") from error
    try:
        ids = _parse_fingerprints(table.pop(FINGERPRINTS, []))
        return Settings(_parse_options(table, path.parent), ids)
    except UsageError as error:
        raise AlbumError(f"{path}: {error}") from error


def _parse_options(table: dict[str, Any], folder: Path) -> Options:
    stored: dict[str, Any] = {}
    for key, value in table.items():
        name = _field_of(key)
        if name is None:
            hint = "".join(f"; did you mean {match}?" for match in get_close_matches(key, _FIELD_OF_KEY, 1))
            raise UsageError(f"{key} is not an option that this file can hold{hint}")
        if name in stored:
            raise UsageError(f"{option_name(name)} is given twice; keep one")
        if name in _NUMBERS and isinstance(value, str) and _NUMBER.fullmatch(value):
            value = float(value) if "." in value else int(value)
        if name in PATHS and isinstance(value, str) and not value.startswith("~"):
            value = folder / value
        stored[name] = value
    return Options(**stored)


def _parse_fingerprints(rows: Any) -> dict[str, frozenset[str]]:
    try:
        return {row["file"]: frozenset(row["ids"].split()) for row in rows}
    except (TypeError, KeyError, AttributeError) as error:
        raise UsageError(f"{FINGERPRINTS} is not as album-caption wrote it; restore it, or delete it") from error


def _check_readable(text: str, path: Path) -> None:
    try:
        size = len(text.encode())
    except UnicodeEncodeError as error:
        raise AlbumError(f"{path} cannot hold a name that is not UTF-8; rename that file") from error
    if size > MAX_TEXT_BYTES:
        limit = f"the limit of {MAX_TEXT_BYTES // 10**6} MB"
        raise AlbumError(f"{path} would grow past {limit}; remember this in a folder further down")
    _parse(text, path)


def _as_toml(value: Any, folder: Path) -> Any:
    if isinstance(value, tuple):
        return list(value)
    if not isinstance(value, Path):
        return value
    # A file in or above the album moves with it, or with its library. Any other stays where it is.
    file, album = value.resolve(), folder.resolve()
    if file.is_relative_to(album) or album.is_relative_to(file.parent):
        return Path(os.path.relpath(file, album)).as_posix()
    return str(file)


def _field_of(key: str) -> str | None:
    return _FIELD_OF_KEY.get(key.lower().replace("_", "-"))
