"""What the user can choose: `Options` as they give it, and the records that it is resolved into, once."""

import os
import re
from collections.abc import Mapping
from dataclasses import astuple, dataclass, fields, replace
from datetime import date
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from album_caption.correction_records import Corrections, EventCorrection, TripCorrection, date_stamp
from album_caption.durations import parse_duration
from album_caption.errors import UsageError

Device = Literal["auto", "cpu", "cuda", "mps"]
Grouping = Literal["album", "trip", "folder"]
Length = Literal["short", "medium", "long"]
Voting = Literal["zero-shot", "trained", "both"]
Speed = Literal["precise", "default", "fast"]

PATHS = ("weights", "templates", "tagger")
LISTS = ("keywords", "shift", "exclude", "pin", "hide", "drop_tags", "drop_highlights")
_RENAMED = {
    "class_name": "class",
    "keywords": "keyword",
    "drop_tags": "drop-tag",
    "drop_highlights": "drop-highlight",
    "first": "from",
    "last": "to",
}


@dataclass(frozen=True, slots=True)
class AlbumOptions:
    """How one album is described. The values here are the defaults."""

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
    names: bool = True
    viewer: str | None = None
    pin: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()
    tagger: Path | None = None

    @property
    def gap_seconds(self) -> float | None:
        return parse_duration(self.gap) if self.gap else None

    @property
    def shifts(self) -> dict[str, float]:
        """Seconds to add to a camera's clock, by a lower-case part of the camera's name."""
        shifts = {}
        for text in self.shift:
            camera, _, amount = text.rpartition("=")
            seconds = parse_duration(amount)
            if camera.strip() and seconds is not None:
                shifts[camera.strip().lower()] = seconds
        return shifts


@dataclass(frozen=True, slots=True)
class MachineOptions:
    """Which models run, and where. An album's settings cannot choose these."""

    model: str | None = None
    device: Device = "auto"
    speed: Speed = "default"
    cluster: str | None = None


Resolved = TypeVar("Resolved", AlbumOptions, MachineOptions, Corrections)


@dataclass(frozen=True, slots=True)
class Options:
    """What the caller chose. A field that is None is left to the album's settings, and then to its default.

    Each field is the command-line option of the same name; `class_name` is `--class`. An empty text takes
    back a stored correction.
    """

    key_photos: int | None = None
    boost: float | None = None
    tags: int | None = None
    length: Length | None = None
    class_name: str | None = None
    keywords: tuple[str, ...] | None = None
    gap: str | None = None
    shift: tuple[str, ...] | None = None
    exclude: tuple[str, ...] | None = None
    faces: bool | None = None
    weights: Path | None = None
    templates: Path | None = None
    model: str | None = None
    device: Device | None = None
    speed: Speed | None = None
    names: bool | None = None
    viewer: str | None = None
    pin: tuple[str, ...] | None = None
    hide: tuple[str, ...] | None = None
    tagger: Path | None = None
    cluster: str | None = None
    context: str | None = None
    title: str | None = None
    description: str | None = None
    place: str | None = None
    date: str | None = None
    cover: str | None = None
    drop_tags: tuple[str, ...] | None = None
    drop_highlights: tuple[str, ...] | None = None
    captions: Mapping[str, str] | None = None
    events: tuple[EventCorrection, ...] | None = None
    trips: tuple[TripCorrection, ...] | None = None

    def __post_init__(self) -> None:
        for name, value in self.chosen().items():
            object.__setattr__(self, name, _checked(name, value))

    def chosen(self) -> dict[str, Any]:
        """The fields that have a value, by name."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if value is not None}

    def overriding(self, earlier: "Options") -> "Options":
        return replace(earlier, **self.chosen())

    @property
    def album(self) -> AlbumOptions:
        """These options over the defaults. `settings.album_options` puts the album's settings in between."""
        return self._resolved(AlbumOptions)

    @property
    def machine(self) -> MachineOptions:
        return self._resolved(MachineOptions)

    @property
    def corrections(self) -> Corrections:
        return self._resolved(Corrections)

    def _resolved(self, record: type[Resolved]) -> Resolved:
        names = {field.name for field in fields(record)}
        return record(**{name: value for name, value in self.chosen().items() if name in names})


def combine(options: Options | None, keywords: dict[str, Any]) -> Options:
    """The options of a call to the Python API, whose keyword arguments override its `Options`."""
    return Options(**keywords).overriding(options or Options())


def option_name(field: str) -> str:
    """A field's name on the command line and in an album's settings."""
    return _RENAMED.get(field, field.replace("_", "-"))


def _checked(name: str, value: Any) -> Any:
    """The value in its normal form. Raises UsageError if the option cannot have it."""
    if isinstance(value, os.PathLike):
        value = os.fspath(value)

    def require(is_valid: object, expected: str) -> None:
        if not is_valid:
            shown = ", ".join(map(repr, value)) if isinstance(value, tuple) else repr(value)
            raise UsageError(f"{option_name(name)} must be {expected}, not {shown}")

    if name in LISTS:
        items = value if isinstance(value, list | tuple) else [value]
        value = tuple(os.fspath(item) if isinstance(item, os.PathLike) else item for item in items)
        require(all(isinstance(item, str) and item.strip() for item in value), "text or a list of texts")
        value = tuple(item.strip() for item in value)
    # Path's own expanduser raises for "~typo".
    if name in PATHS:
        require(isinstance(value, str), "a path")
        return Path(os.path.expanduser(value)) if value else None  # noqa: PTH111
    match name:
        case "viewer":
            require(isinstance(value, str), "a name or a photo")
            return os.path.expanduser(value)  # noqa: PTH111
        case "length" | "device" | "speed":
            check_choice(name, value, {"length": Length, "device": Device, "speed": Speed}[name])
        case "key_photos":
            require(type(value) is int and value > 0, "a whole number from 1")
        case "tags":
            require(type(value) is int and value >= 0, "a whole number from 0")
        case "boost":
            require(type(value) in (int, float) and 0 <= value <= 20, "a number from 0 to 20")
        case "class_name":
            require(isinstance(value, str) and value.strip(), "a word for the occasion")
        case "context" | "title" | "description" | "place" | "cover":
            require(isinstance(value, str), "text")
            return value if value.strip() else ""
        case "date":
            # TOML reads a date or a year without quotes as no text.
            value = str(value) if type(value) in (date, int) else value
            require(isinstance(value, str) and (not value or date_stamp(value)), "like 1978, 1978-07 or 1978-07-14")
        case "captions":
            require(isinstance(value, Mapping), "a text for each photo")
            value = {os.fspath(file) if isinstance(file, os.PathLike) else file: text for file, text in value.items()}
            require(all(isinstance(text, str) for text in (*value, *value.values())), "a text for each photo")
            require(all(file.strip() for file in value), "a text for each photo")
        case "events" | "trips":
            record = EventCorrection if name == "events" else TripCorrection
            require(isinstance(value, list | tuple), f"a list of {record.__name__}")
            require(all(isinstance(item, record) for item in value), f"a list of {record.__name__}")
            for item in value:
                photo, *texts = astuple(item)
                require(isinstance(photo, str) and photo.strip(), "given with the name of a photo")
                require(all(isinstance(text, str | None) for text in texts), "made of texts")
            return tuple(value)
        case "cluster":
            require(value, "a Ray address, or local")
        case "faces" | "names":
            require(isinstance(value, bool), "true or false")
        case "gap":
            require(isinstance(value, str) and (parse_duration(value) or 0) > 0, "a time such as 90m, 6h or 2d")
        case "shift":
            require(len(AlbumOptions(shift=value).shifts) == len(value), "like 'Canon=+1h', once for each camera")
    return value


def is_photo_name(viewer: str) -> bool:
    """Whether the viewer is given by a photo. "Ana M. Lima" is a name, and so is that of a folder nearby."""
    return bool(re.search(r"(?i)\.(jpe?g|png|hei[cf]|webp|avif|tiff?)$", viewer)) or os.path.isfile(viewer)  # noqa: PTH113


def check_top(top: object) -> None:
    if type(top) is not int or top < 1:
        raise UsageError(f"top must be a whole number from 1, not {top!r}")


def check_choice(name: str, value: object, choices: object) -> None:
    """Raise UsageError unless the value is one of `choices`, which is a Literal type."""
    if value not in get_args(choices):
        raise UsageError(f"{name} must be {' or '.join(get_args(choices))}, not {value!r}")
