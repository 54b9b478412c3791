"""The album-caption.toml that keeps an album's options."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from album_caption.errors import AlbumError, UsageError, first_line
from album_caption.files import read_text, write_text
from album_caption.options import PATHS, AlbumOptions, Options, option_name

SETTINGS_FILE = "album-caption.toml"

# The viewer belongs to the moment, so an album's file cannot set one.
_STORABLE = [field.name for field in fields(AlbumOptions) if field.name != "viewer"]
_FIELD_OF_KEY = {option_name(name): name for name in _STORABLE} | {"keywords": "keywords"}
_NUMBERS = ("key_photos", "tags", "boost")
_NUMBER = re.compile(r" *[0-9]{1,9}(\.[0-9]+)? *")


def album_options(folder: Path, chosen: Options, within: Path | None = None) -> AlbumOptions:
    """Resolve an album's options: the settings of the folder that it is `within`, then its own, then `chosen`."""
    options = Options()
    if within:
        options = _layered(options, read_settings(within), folder, [within])
    options = _layered(options, read_settings(folder), folder, [folder])
    return _layered(options, chosen, folder, [folder, within or folder, Path()]).album


def with_hides_below(options: AlbumOptions, folder: Path, subfolders: Iterable[str]) -> AlbumOptions:
    """Add the hides of the subfolders' own settings."""
    hidden = list(options.hide)
    for subfolder in sorted(subfolders):
        files = (f"{subfolder}/{file}" for file in read_settings(folder / subfolder).hide or ())
        hidden += [file for file in files if file not in options.pin]
    return replace(options, hide=tuple(hidden))


def _layered(earlier: Options, later: Options, folder: Path, origins: Sequence[Path]) -> Options:
    """`later` over `earlier`. Pins and hides add up, and the later mark on a file holds."""
    is_pinned = dict.fromkeys(earlier.pin or (), True) | dict.fromkeys(earlier.hide or (), False)
    for typed in later.pin or ():
        is_pinned[_path_in_album(typed, folder, origins)] = True
    for typed in later.hide or ():
        is_pinned[_path_in_album(typed, folder, origins)] = False
    pins = tuple(file for file in is_pinned if is_pinned[file])
    hides = tuple(file for file in is_pinned if not is_pinned[file])
    return replace(later.overriding(earlier), pin=pins, hide=hides)


def _path_in_album(typed: str, folder: Path, origins: Sequence[Path]) -> str:
    """A path that was typed from one of the `origins`, as it is reached from the album."""
    path = next((origin / typed for origin in origins if os.path.lexists(origin / typed)), folder / typed)
    if path == folder / typed and not Path(typed).is_absolute():
        return typed
    # As typed first, since the album may hold a link to a folder elsewhere.
    way = os.path.relpath(path, folder)
    if way.startswith(".."):
        way = os.path.relpath(path.parent.resolve() / path.name, folder.resolve())
    return Path(way).as_posix()


def read_settings(folder: Path) -> Options:
    """What the folder's own settings file chooses."""
    path = folder / SETTINGS_FILE
    if not os.path.isfile(path):  # noqa: PTH113
        return Options()
    stored: dict[str, Any] = {}
    for key, value in _parse(path).unwrap().items():
        name = _field_of(key)
        if name is None:
            hint = "".join(f"; did you mean {match}?" for match in get_close_matches(key, _FIELD_OF_KEY, 1))
            raise AlbumError(f"{path}: {key} is not an option that this file can hold{hint}")
        if name in _NUMBERS and isinstance(value, str) and _NUMBER.fullmatch(value):
            value = float(value) if "." in value else int(value)
        if name in PATHS and isinstance(value, str) and not value.startswith("~"):
            value = folder / value
        stored[name] = value
    try:
        return Options(**stored)
    except UsageError as error:
        raise AlbumError(f"{path}: {error}") from error


def remember(folder: Path, chosen: Options) -> Path | None:
    """Add the chosen options to the album's file, keeping all else in it. Returns the file, or None if none apply."""
    import tomlkit

    kept = {name: value for name, value in chosen.chosen().items() if name in _STORABLE}
    if not kept:
        return None
    if chosen.pin or chosen.hide:
        stored = read_settings(folder)
        marked = _layered(stored, chosen, folder, [folder, Path()])
        for name in ("pin", "hide"):
            if getattr(marked, name) or getattr(stored, name):
                kept[name] = getattr(marked, name)
    path = folder / SETTINGS_FILE
    document = _parse(path) if path.is_file() else tomlkit.document()
    keys_as_typed = {_field_of(key): key for key in document}
    for name, value in kept.items():
        document[keys_as_typed.get(name, option_name(name))] = _as_toml(value, folder)
    text = tomlkit.dumps(document)
    if re.search("[\ud800-\udfff]", text):
        raise AlbumError(f"{path} cannot hold a name that is not UTF-8; rename that file")
    write_text(path, text)
    return path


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


def _parse(path: Path) -> Any:
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    try:
        return tomlkit.parse(read_text(path))
    except TOMLKitError as error:
        example = 'each line should read like class = "wedding"'
        raise AlbumError(f"{path} is not valid TOML: {first_line(error)}; {example}") from error
