"""The user's classes file: TOML, a table from a spreadsheet, or a plain list."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from album_caption.album import UNKNOWN
from album_caption.classes.weights import AlbumClass, default_classes, plain_name
from album_caption.errors import AlbumError, first_line
from album_caption.files import read_text
from album_caption.language.english.lexicon import FUNCTION_WORDS, readings, upper_first
from album_caption.sheets import NoHeaderError, is_summary, read_csv, without_fence

CLASSES_FILE = "classes.toml"
MAX_CLASSES = 1000
MAX_NAME = 60
FIELDS = ("title", "occasion", "prompts", "words", "includes", "needs", "kinds")

_SPELLINGS = {name: name for name in FIELDS} | {"prompt": "prompts"}
_SPELLINGS |= dict.fromkeys(("word", "keyword", "keywords", "search_words", "search_terms"), "words")
# A prompt is a phrase, and may have commas of its own.
_SEPARATORS = {"words": "[,;|\n]", "includes": "[,;|\n]", "prompts": "[;|\n]"}
_HEADINGS = ("classes", "my_classes", "name", "class_name", "category", "categories")
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f]')
_RESERVED = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d|trash|thumbnails|recycler|lost\+found)(?=\.|$)")
_VOWEL_SOUND = re.compile(r"(?i:(?!eu|uni|use|one\b)[aeiou]|hour|hono)|[FHLMNRSX][A-Z]{1,2}\b")
_COMMENT = re.compile(r"(?:^|\s)#(?!\d)")
_BULLET = re.compile(r"^([-*\N{BULLET}]|\d{1,3}[.)])\s+")

Entry = tuple[str, str, Mapping[str, Any]]
"""Where a class is written, its name as typed, and its fields."""


def read_classes(path: Path, earlier: Mapping[str, AlbumClass] | None = None) -> dict[str, AlbumClass]:
    """Read the classes, by `folder_name`. A missing field comes from `earlier`, the default class, or the name."""
    defaults = {**default_classes()[0], **(earlier or {})}
    names: dict[str, str] = {}
    given: dict[str, dict[str, Any]] = {}
    for where, name, cells in _entries(path):
        key = folder_name(name)
        if key in ("", UNKNOWN) or len(key) > MAX_NAME:
            rule = f"a name has 1 to {MAX_NAME} characters and is not {UNKNOWN!r}"
            raise AlbumError(f"{where}: {name[:MAX_NAME]!r} cannot be a class; {rule}")
        names.setdefault(key, name)
        if len(names) > MAX_CLASSES:
            raise AlbumError(f"{path} has more than the limit of {MAX_CLASSES} classes")
        _add_fields(where, cells, given.setdefault(key, {}))
    if not names:
        raise AlbumError(f"{path} names no class")
    classes = {}
    for key, name in names.items():
        base = defaults.get(key) or class_from_name(name)
        classes[key] = replace(base, **given[key])
    return classes


def class_from_name(name: str) -> AlbumClass:
    """Make a class of which only the name is known."""
    text = _with_proper_capitals(_tidy(name.replace("_", " ")))
    occasion = _with_article(text)
    prompts = [f"a photo of {occasion.lower()}", f"a photo taken at {occasion.lower()}"]
    return AlbumClass(upper_first(text), occasion, prompts, [text.lower()])


def _with_article(text: str) -> str:
    if re.match("(an?|the) ", text):
        return text
    if _VOWEL_SOUND.match(text):
        return f"an {text}"
    return f"a {text}"


def _with_proper_capitals(name: str) -> str:
    """Put plain English words in lower case. Others keep their capitals if the name has several: "NBA game"."""
    if name[1:] == name[1:].lower():
        return name.lower()
    words = []
    for word in name.split():
        if word.lower() in FUNCTION_WORDS or readings(word.lower()):
            word = word.lower()
        words.append(word)
    return " ".join(words)


def folder_name(name: str) -> str:
    """Name a class's folder, such that every system can make it and `scan` does not pass over it."""
    safe = plain_name(_UNSAFE.sub(" ", _tidy(name))).lstrip("._@#$").rstrip("._")
    return _RESERVED.sub(r"\1_photos", safe)


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", re.sub("[\ufeff\u200b]", "", text)).split())


def _entries(path: Path) -> Iterator[Entry]:
    text = without_fence(read_text(path))
    # Notepad saves classes.toml as classes.toml.txt.
    if path.suffix.lower() == ".toml" or re.search(r"^\s*\[classes\b", text, re.MULTILINE):
        yield from _from_toml(path, text)
        return
    list_columns = [key for key, name in _SPELLINGS.items() if name in _SEPARATORS]
    try:
        for row in read_csv(path, ["class"], list_columns):
            if not row.cells["class"].startswith("#"):
                yield row.where, row.cells["class"], _known_columns(path, row.cells)
    except NoHeaderError:
        yield from _from_list(path, text)


def _known_columns(path: Path, cells: Mapping[str, str]) -> dict[str, str]:
    """Keep the columns that are fields. Others are the user's notes, unless one looks misspelt."""
    for column in cells.keys() - _SPELLINGS.keys():
        if close := get_close_matches(column, FIELDS, 1, 0.8):
            raise AlbumError(f"{path} has a column {column}; did you mean {close[0]}?")
    return {column: value for column, value in cells.items() if column in _SPELLINGS}


def _from_list(path: Path, text: str) -> Iterator[Entry]:
    for number, line in enumerate(text.split("\n"), 1):
        where = f"{path}, line {number}"
        line = _COMMENT.split(line.lstrip("\ufeff"))[0]
        name = _BULLET.sub("", line.strip(',;\t\xa0 "\x1a'))
        if is_summary(re.split(r"[,;|\t]", name)):
            continue
        if re.search(r"[,;|=\t]|: ", name):
            raise AlbumError(f"{where} is more than a name; put one class on a line, or add the header row class,words")
        is_heading = number == 1 and plain_name(name.rstrip(":")) in _HEADINGS
        if name and not is_heading:
            yield where, name, {}


def _from_toml(path: Path, text: str) -> Iterator[Entry]:
    try:
        document = tomllib.loads(text.replace("\xa0", " "))
    except (ValueError, RecursionError) as error:
        example = 'a class reads like [classes.dog_show], then words = ["dog show"], with straight quotes'
        raise AlbumError(f"{path} is not valid TOML: {first_line(error)}; {example}") from error
    for key, tables in document.items():
        if key in ("no_class", "appeal"):
            continue
        if key.lower() != "classes" or not isinstance(tables, dict):
            raise AlbumError(f"{path}: {key} is not understood; start each class with a line like [classes.dog_show]")
        for name, fields in tables.items():
            if not isinstance(fields, dict):
                raise AlbumError(f"{path}: start the class {name} with the line [classes.{folder_name(name)}]")
            yield f"{path}, class {name}", name, fields


def _add_fields(where: str, cells: Mapping[str, Any], fields: dict[str, Any]) -> None:
    """Add a row's cells to a class's fields. A class may take several rows, such as one for each word."""
    for key, cell in cells.items():
        name = _SPELLINGS.get(plain_name(key))
        if name is None:
            raise AlbumError(f"{where}: {key} is not a field; the fields are {', '.join(FIELDS)}")
        value = _value(where, name, cell)
        # An empty list counts only for includes, where it takes back those of the default class.
        if value == "" or (value == [] and name != "includes"):
            continue
        if isinstance(value, list):
            fields[name] = list(dict.fromkeys([*fields.get(name, ()), *value]))
        elif fields.setdefault(name, value) != value:
            raise AlbumError(f"{where}: the class already has the {name} {fields[name]!r}")


def _value(where: str, name: str, cell: Any) -> Any:
    """Parse and check the value of one field."""
    if cell == "":
        return cell
    if name in _SEPARATORS:
        items = re.split(_SEPARATORS[name], cell) if isinstance(cell, str) else cell
        if _are_texts(items):
            clean = folder_name if name == "includes" else _tidy
            return list(filter(None, map(clean, items)))
        expected = "a list of texts in quotes"
    elif name == "needs":
        if re.fullmatch(r"0?[.,][0-9]+|0|1([.,]0+)?", str(cell).strip()):
            return float(str(cell).replace(",", "."))
        expected = "a share from 0 to 1"
    elif name == "kinds":
        if isinstance(cell, dict) and all(_are_texts(pair) and len(pair) == 2 for pair in cell.values()):
            return cell
        expected = 'like kinds.tennis = ["Tennis", "a tennis match"]'
    elif isinstance(cell, str):
        return _tidy(cell)
    else:
        expected = "text in quotes"
    raise AlbumError(f"{where}: {name} must be {expected}")


def _are_texts(items: Any) -> bool:
    return isinstance(items, list) and all(isinstance(item, str) for item in items)
