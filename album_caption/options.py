"""What the user can choose."""

import os
import re
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, get_args

from album_caption.errors import UsageError

PATHS = ("weights", "templates", "tagger")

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
        for name in PATHS:
            value = getattr(self, name)
            self._check(name, isinstance(value, str | Path | None), "a path")
            object.__setattr__(self, name, Path(os.path.expanduser(value)) if value else None)  # noqa: PTH111  Path's own raises for "~typo".
        for name, choices in (("length", Length), ("device", Device), ("speed", Speed)):
            check_choice(name, getattr(self, name), choices)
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
            value = getattr(self, name)
            shown = ", ".join(map(repr, value)) if isinstance(value, tuple) else repr(value)
            raise UsageError(f"{KEYS.get(name, name)} must be {expected}, not {shown}")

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
KEYS = {
    "key_photos": "key-photos",
    "class_name": "class",
    "keywords": "keyword",
    **{name: name for name in (*"boost tags length gap shift exclude faces names pin hide".split(), *PATHS)},
}
"""Each option's key in an album's settings."""


def check_top(top: object) -> None:
    if type(top) is not int or top < 1:
        raise UsageError(f"top must be a whole number from 1, not {top!r}")


def check_choice(name: str, value: object, choices: object) -> None:
    """`choices` is a Literal type."""
    if value not in get_args(choices):
        raise UsageError(f"{name} must be {' or '.join(get_args(choices))}, not {value!r}")


def changed(options: Options) -> dict[str, Any]:
    """The fields that differ from their defaults."""
    return {f.name: value for f in fields(Options) if (value := getattr(options, f.name)) != f.default}
