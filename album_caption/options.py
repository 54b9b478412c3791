"""What the user can choose, and the album-caption.toml that keeps an album's choices."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, get_args

from album_caption.errors import AlbumError, UsageError, first_line
from album_caption.files import read_text, write_text

SETTINGS_FILE = "album-caption.toml"

_PATHS = ("weights", "templates", "tagger")

Device = Literal["auto", "cpu", "cuda", "mps"]
Length = Literal["short", "medium", "long"]
Voting = Literal["zero-shot", "trained", "both"]
Speed = Literal["precise", "default", "fast"]


@dataclass(frozen=True, slots=True)
class Options:
    """Each field is the command-line option of the same name; `class_name` is `--class`."""

    key_photos: int | None = None
    boost: float = 2.5
    tags: int = 10
    length: Length = "medium"
    class_name: str | None = None
    keywords: tuple[str, ...] = ()
    gap: str | None = None
    shift: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    faces: bool = True
    weights: Path | None = None
    templates: Path | None = None
    model: str | None = None
    device: Device = "auto"
    speed: Speed = "default"
    names: bool = True
    viewer: str | None = None
    pin: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()
    tagger: Path | None = None
    cluster: str | None = None

    def __post_init__(self) -> None:
        for name in ("keywords", "shift", "exclude", "pin", "hide"):
            value = getattr(self, name)
            items = tuple(map(_as_text, value if isinstance(value, list | tuple) else (value,)))
            self._check(name, all(isinstance(i, str) and i.strip() for i in items), "text or a list of texts")
            object.__setattr__(self, name, tuple(item.strip() for item in items))
        for name in _PATHS:
            value = getattr(self, name)
            self._check(name, isinstance(value, str | Path | None), "a path")
            object.__setattr__(self, name, Path(os.path.expanduser(value)) if value else None)  # noqa: PTH111  Path's own raises for "~typo".
        for name, choices in (("length", Length), ("device", Device), ("speed", Speed)):
            self._check(name, getattr(self, name) in get_args(choices), " or ".join(get_args(choices)))
        count = self.key_photos
        self._check("key_photos", count is None or (type(count) is int and count > 0), "a whole number from 1")
        self._check("tags", type(self.tags) is int and self.tags >= 0, "a whole number from 0")
        self._check("boost", type(self.boost) in (int, float) and 0 <= self.boost <= 20, "a number from 0 to 20")
        self._check("class_name", isinstance(self.class_name, str | None), "the name of a class")
        object.__setattr__(self, "viewer", _as_text(self.viewer))
        self._check("viewer", isinstance(self.viewer, str | None), "a name or a photo")
        object.__setattr__(self, "viewer", self.viewer and os.path.expanduser(self.viewer))  # noqa: PTH111
        self._check("cluster", self.cluster is None or bool(self.cluster), "a Ray address, or local")
        for name in ("faces", "names"):
            self._check(name, isinstance(getattr(self, name), bool), "true or false")
        self._check("gap", self.gap is None or (self.gap_seconds or 0) > 0, "a time such as 90m, 6h or 2d")
        self._check("shift", len(self.shifts) == len(self.shift), "like 'Canon=+1h', once for each camera")

    def _check(self, name: str, is_valid: bool, expected: str) -> None:
        if not is_valid:
            raise UsageError(f"{_KEYS.get(name, name)} must be {expected}, not {getattr(self, name)!r}")

    @property
    def gap_seconds(self) -> float | None:
        return _seconds(self.gap) if isinstance(self.gap, str) else None

    @property
    def shifts(self) -> dict[str, float]:
        """Seconds to add, by lower-case part of a camera's name."""
        pairs = (text.rpartition("=") for text in self.shift)
        parsed = ((camera.strip().lower(), _seconds(amount)) for camera, _, amount in pairs)
        return {camera: seconds for camera, seconds in parsed if camera and seconds is not None}


def _as_text(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def is_photo_name(viewer: str) -> bool:
    """Whether the viewer is given by a photo. "Ana M. Lima" is a name, and so is that of a folder nearby."""
    return bool(re.search(r"(?i)\.(jpe?g|png|hei[cf]|webp|avif|tiff?)$", viewer)) or os.path.isfile(viewer)  # noqa: PTH113


_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_AMOUNT = r"(\d{1,6}(?:\.\d+)?)(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?|rs?)?|d(?:ays?)?|w(?:eeks?)?)"


def _seconds(text: str) -> float | None:
    text = text.lower().replace(" ", "")
    if not re.fullmatch(f"[+-]?(?:{_AMOUNT})+", text):
        return None
    total = sum(float(number) * _UNITS[unit[0]] for number, unit in re.findall(_AMOUNT, text))
    return -total if text.startswith("-") else total


# The model, device and speed belong to the machine, and the viewer to the moment, so an album's file sets none.
_KEYS = {
    "key_photos": "key-photos",
    "class_name": "class",
    "keywords": "keyword",
    **{name: name for name in (*"boost tags length gap shift exclude faces names pin hide".split(), *_PATHS)},
}
_NUMBER = re.compile(r" *[0-9]{1,9}(\.[0-9]+)? *")
_FIELDS = {key: name for name, key in _KEYS.items()} | {"keywords": "keywords"}


def check_top(top: object) -> None:
    if type(top) is not int or top < 1:
        raise UsageError(f"top must be a whole number from 1, not {top!r}")


def changed(options: Options) -> dict[str, Any]:
    """The fields that differ from their defaults."""
    return {f.name: value for f in fields(Options) if (value := getattr(options, f.name)) != f.default}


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
        is_relative = name in _PATHS and isinstance(value, str) and not value.startswith("~")
        stored[name] = folder / value if is_relative else value
    try:
        Options(**stored)
    except UsageError as error:
        raise AlbumError(f"{path}: {error}") from error
    return stored


def remember(folder: Path, given: Mapping[str, Any]) -> Path | None:
    """Add the given options to the album's file, keeping all else in it. None if there are none."""
    import tomlkit

    kept = {name: value for name, value in given.items() if name in _KEYS}
    if not kept:
        return None
    if "pin" in kept or "hide" in kept:
        kept |= _marks(_stored(folder), kept, folder, [folder, Path()])
    path = folder / SETTINGS_FILE
    document = _document(path) if path.is_file() else tomlkit.document()
    spelled = {_FIELDS.get(key.lower().replace("_", "-")): key for key in document}
    for name, value in kept.items():
        plain = str(value.resolve()) if isinstance(value, Path) else value
        document[spelled.get(name, _KEYS[name])] = list(plain) if isinstance(plain, tuple) else plain
    write_text(path, tomlkit.dumps(document))
    return path


def _document(path: Path) -> Any:
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    try:
        return tomlkit.parse(read_text(path))
    except TOMLKitError as error:
        example = 'each line should read like class = "wedding"'
        raise AlbumError(f"{path} is not valid TOML: {first_line(error)}; {example}") from error
