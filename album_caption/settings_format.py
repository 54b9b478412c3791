"""Reading the text of a settings file. Every mistake is told with its line, and with what may have been meant."""

import re
import tomllib
from collections.abc import Collection, Iterable
from dataclasses import MISSING, fields, is_dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from album_caption.correction_records import Approval, Corrections, EventCorrection, TripCorrection
from album_caption.errors import AlbumError, UsageError, first_line
from album_caption.options import PATHS, AlbumOptions, Options, option_name

FINGERPRINTS = "fingerprints"
"""The key that holds the ids of each photo that the file names."""
_ALBUMS = dict.fromkeys(field.name for record in (AlbumOptions, Corrections) for field in fields(record))
STORABLE = [*(name for name in _ALBUMS if name != "viewer"), FINGERPRINTS]
"""What an album's file can hold. The viewer belongs to the moment."""
USERS = (
    "home key_photos boost tags length gap shift exclude faces names weights templates tagger drop_tags drop_highlights"
).split()
"""What the user's own file can hold."""

_NUMBERS = ("key_photos", "tags", "boost")
_NUMBER = re.compile(r" *[0-9]{1,9}(\.[0-9]+)? *")
_MOVE_UP = "move it above the first line that starts with ["


class _KeyMistakeError(UsageError):
    """A mistake at a key inside a table."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def parse_settings(text: str, path: Path, allowed: Collection[str]) -> dict[str, Any]:
    """The file's values, checked, by their fields' names. Raises AlbumError."""
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        example = 'each line should read like class = "wedding"'
        raise AlbumError(f"{path} is not valid TOML: {first_line(error)}; {example}") from error
    values: dict[str, Any] = {}
    for key, value in table.items():
        try:
            name = field_of(key, allowed)
            if name is None:
                raise UsageError(f"{key} is not an option that this file can hold{_advice(key, allowed)}")
            if name in values:
                raise UsageError(f"{option_name(name)} is given twice; keep one")
            values[name] = _value(name, value, path.parent)
        except UsageError as error:
            keys = [key, error.key] if isinstance(error, _KeyMistakeError) else [key]
            raise AlbumError(f"{line_of(text, path, *keys, are_keys=True)}: {error}") from error
    return values


def field_of(key: str, names: Iterable[str]) -> str | None:
    """Which of these fields a key means, in any letter case and with either kind of dash."""
    plain = key.lower().replace("_", "-")
    for name in names:
        if plain in (option_name(name), name.replace("_", "-")):
            return name
    return None


def line_of(text: str, path: Path, *words: str, are_keys: bool = False) -> str:
    """The file and the line of the last of these words, each being looked for from the one before."""
    start = 0
    for word in map(re.escape, words):
        as_key = rf"""(?:^|[\[{{,.])[ \t]*["']?{word}["']?[ \t]*[=\].]"""
        match = re.compile(r"(?m)^[^#\n]*?" + (as_key if are_keys else rf"""["']{word}["']""")).search(text, start)
        if not match:
            return str(path)
        start = match.start()
    number = 1 + text.count("\n", 0, start)
    return f"{path}, line {number}"


def did_you_mean(typed: str, choices: Iterable[str]) -> str:
    """The end of a message, which names the nearest choice if any is near."""
    by_plain = {choice.casefold(): choice for choice in choices}
    return "".join(f"; did you mean {by_plain[match]}?" for match in get_close_matches(typed.casefold(), by_plain, 1))


def _advice(key: str, allowed: Collection[str]) -> str:
    if field_of(key, STORABLE):
        return "; it belongs in an album's album-caption.toml"
    if field_of(key, ["home"]):
        return "; keep it in your own settings with --home TOWN --remember"
    return did_you_mean(key, map(option_name, allowed))


def _value(name: str, value: Any, folder: Path) -> Any:
    if name == FINGERPRINTS:
        return _fingerprints(value)
    if name == "approved":
        return _approvals(value)
    if name == "home":
        return _homes(value)
    if name == "captions" and isinstance(value, dict):
        value = _captions(value)
    if name in ("events", "trips"):
        value = _records(EventCorrection if name == "events" else TripCorrection, value, name)
    if name in _NUMBERS and isinstance(value, str) and _NUMBER.fullmatch(value):
        value = float(value) if "." in value else int(value)
    if name in PATHS and isinstance(value, str) and not value.startswith("~"):
        value = folder / value
    return getattr(Options(**{name: value}), name)


def _homes(value: Any) -> tuple[str, ...]:
    homes = value if isinstance(value, list) else [value]
    if not all(isinstance(home, str) for home in homes):
        raise UsageError('home must be like "Lund", "55.7,13.2" or a list of those')
    return tuple(filter(str.strip, homes))


def _captions(table: dict[str, Any], prefix: str = "") -> dict[str, str]:
    captions: dict[str, str] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            # Without quotes, TOML takes the dot in a file's name to open a table.
            captions |= _captions(value, f"{prefix}{key}.")
        elif not prefix and field_of(key, STORABLE):
            raise _KeyMistakeError(key, f"{key} stands under [captions]; {_MOVE_UP}")
        elif isinstance(value, str):
            captions[prefix + key] = value
        else:
            raise _KeyMistakeError(prefix + key, f"the caption of {prefix}{key} must be text in quotes")
    return captions


def _records(record: Any, rows: Any, heading: str) -> tuple[Any, ...]:
    """A list of tables as records whose fields are texts, tuples of texts or tuples of such records."""
    rows = [rows] if isinstance(rows, dict) else rows
    if not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
        raise UsageError(f"each of the {heading} must stand under a line that reads [[{heading}]]")
    return tuple(_record(record, row, heading) for row in rows)


def _record(record: Any, row: dict[str, Any], heading: str) -> Any:
    known = {field.name: field for field in fields(record)}
    values: dict[str, Any] = {}
    for key, value in row.items():
        name = field_of(key, known)
        if name is None:
            advice = f"; {_MOVE_UP}" if field_of(key, STORABLE) else did_you_mean(key, map(option_name, known))
            raise _KeyMistakeError(key, f"{key} is not a key of [[{heading}]]{advice}")
        item, *others = get_args(known[name].type) or [str]
        is_list = Ellipsis in others
        if is_dataclass(item):
            values[name] = _records(item, value, name)
        elif is_list and isinstance(value, list) and all(isinstance(text, str) for text in value):
            values[name] = tuple(value)
        elif not is_list and isinstance(value, str):
            values[name] = value
        else:
            raise _KeyMistakeError(key, f"{key} must be text in quotes")
    for name, field in known.items():
        if field.default is MISSING and not values.get(name):
            raise UsageError(f'each [[{heading}]] needs a line like {option_name(name)} = "IMG_0001.jpg"')
    return record(**values)


def _approvals(value: Any) -> tuple[Approval, ...]:
    if value is True:
        raise UsageError("an approval keeps the album's text, so it is given with --approve; delete this line")
    try:
        return _records(Approval, value or [], "approved")
    except UsageError as error:
        raise UsageError("approved is not as album-caption wrote it; restore it, or delete it") from error


def _fingerprints(rows: Any) -> dict[str, frozenset[str]]:
    try:
        return {row["file"]: frozenset(row["ids"].split()) for row in rows}
    except (TypeError, KeyError, AttributeError) as error:
        raise UsageError(f"{FINGERPRINTS} is not as album-caption wrote it; restore it, or delete it") from error
