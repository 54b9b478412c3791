"""The album-caption.toml that keeps an album's options."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from album_caption.errors import AlbumError, UsageError, first_line
from album_caption.files import read_text, write_text
from album_caption.options import KEYS, PATHS, Options

SETTINGS_FILE = "album-caption.toml"
_NUMBER = re.compile(r" *[0-9]{1,9}(\.[0-9]+)? *")
_FIELDS = {key: name for name, key in KEYS.items()} | {"keywords": "keywords"}


def options_for(folder: Path, given: Mapping[str, Any], within: Path | None = None) -> Options:
    """The options stored in the folder that the album is `within`, then in its own, and then those given now."""
    layers = [(_stored(within), [within])] if within else []
    layers += [(_stored(folder), [folder]), (dict(given), [folder, within or folder, Path()])]
    merged: dict[str, Any] = {}
    for layer, origins in layers:
        merged |= layer | _marks(merged, layer, folder, origins)
    return Options(**merged)


def with_hides_below(options: Options, folder: Path, subfolders: Iterable[str]) -> Options:
    """A photo that is hidden in its own album stays so in one that holds that album."""
    stored = ((inside, _stored(folder / inside).get("hide", ())) for inside in sorted(subfolders))
    files = (f"{inside}/{file}" for inside, hide in stored for file in Options(hide=hide).hide)
    return replace(options, hide=(*options.hide, *(file for file in files if file not in options.pin)))


def _marks(earlier: Mapping[str, Any], later: Mapping[str, Any], folder: Path, origins: list[Path]) -> dict[str, Any]:
    """Pinned and hidden files add up, and the later mark on a file holds. Paths come out as reached from the album."""

    def from_album(typed: str) -> str:
        path = next((origin / typed for origin in origins if os.path.lexists(origin / typed)), folder / typed)
        if path == folder / typed and not Path(typed).is_absolute():
            return typed
        # As typed first, since the album may hold a link to a folder elsewhere.
        way = os.path.relpath(path, folder)
        way = os.path.relpath(path.parent.resolve() / path.name, folder.resolve()) if way.startswith("..") else way
        return Path(way).as_posix()

    old, new = (Options(pin=of.get("pin", ()), hide=of.get("hide", ())) for of in (earlier, later))
    is_pinned = dict.fromkeys(old.pin, True) | dict.fromkeys(old.hide, False)
    is_pinned |= dict.fromkeys(map(from_album, new.pin), True) | dict.fromkeys(map(from_album, new.hide), False)
    marks = {name: tuple(f for f in is_pinned if is_pinned[f] == (name == "pin")) for name in ("pin", "hide")}
    return {name: files for name, files in marks.items() if files or name in earlier}


def _stored(folder: Path) -> dict[str, Any]:
    path = folder / SETTINGS_FILE
    stored: dict[str, Any] = {}
    for key, value in _document(path).unwrap().items() if os.path.isfile(path) else ():  # noqa: PTH113
        name = _FIELDS.get(key.lower().replace("_", "-"))
        if name is None:
            hint = "".join(f"; did you mean {match}?" for match in get_close_matches(key, _FIELDS, 1))
            raise AlbumError(f"{path}: {key} is not an option that this file can hold{hint}")
        if name in ("key_photos", "tags", "boost") and isinstance(value, str) and _NUMBER.fullmatch(value):
            value = float(value) if "." in value else int(value)
        is_relative = name in PATHS and isinstance(value, str) and not value.startswith("~")
        stored[name] = folder / value if is_relative else value
    try:
        Options(**stored)
    except UsageError as error:
        raise AlbumError(f"{path}: {error}") from error
    return stored


def remember(folder: Path, given: Mapping[str, Any]) -> Path | None:
    """Add the given options to the album's file, keeping all else in it. None if there are none."""
    import tomlkit

    kept = {name: value for name, value in given.items() if name in KEYS}
    if not kept:
        return None
    if "pin" in kept or "hide" in kept:
        kept |= _marks(_stored(folder), kept, folder, [folder, Path()])
    path = folder / SETTINGS_FILE
    document = _document(path) if path.is_file() else tomlkit.document()
    spelled = {_FIELDS.get(key.lower().replace("_", "-")): key for key in document}
    for name, value in kept.items():
        plain = str(value.resolve()) if isinstance(value, Path) else value
        document[spelled.get(name, KEYS[name])] = list(plain) if isinstance(plain, tuple) else plain
    if re.search("[\ud800-\udfff]", text := tomlkit.dumps(document)):
        raise AlbumError(f"{path} cannot hold a name that is not UTF-8; rename that file")
    write_text(path, text)
    return path


def _document(path: Path) -> Any:
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    try:
        return tomlkit.parse(read_text(path))
    except TOMLKitError as error:
        example = 'each line should read like class = "wedding"'
        raise AlbumError(f"{path} is not valid TOML: {first_line(error)}; {example}") from error
