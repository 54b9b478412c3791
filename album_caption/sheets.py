"""Tables that people keep, as spreadsheets and editors really save them: CSV and JSON Lines."""

import csv
import json
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any

from album_caption.errors import AlbumError, first_line
from album_caption.files import read_text

MAX_TABLE_BYTES = 200_000_000
HEADER_LINES = 30
"""How far down the header may be, under a title, notes and empty rows."""
_END = "\x1a"
"""Put after a table's last line. It ends up inside a cell only if a quote was left open."""


class NoHeaderError(AlbumError):
    """No row names the columns that are needed."""


@dataclass(frozen=True, slots=True)
class Row:
    where: str
    """The file and line, for messages."""
    cells: dict[str, Any]
    """By lower-case column name."""


def read_csv(path: Path, required: Sequence[str], lists: Collection[str] = ()) -> Iterator[Row]:
    """The rows under the header that names the `required` columns. Cells are stripped; a missing one is empty.

    The cells of a repeated column become the lines of one. `lists` are the columns that hold several items.
    """
    text = without_fence(read_text(path, MAX_TABLE_BYTES)).rstrip(_END)
    try:
        rows, header = _from_header(path, f"{text}\n{_END}", required)
        line = rows.line_num
        for cells in rows:
            where, line = f"{path}, line {line + 1}", rows.line_num
            if cells and cells[-1].endswith(f"\n{_END}"):
                raise AlbumError(f"{where} opens a quote that is never closed")
            values = [cell.removesuffix(_END).strip() for cell in cells]
            if not any(values) or list(map(_column, cells)) == header:
                continue
            if any(values[len(header) :]):
                raise AlbumError(f"{where} has more cells than the header; put quotes around text with separators")
            yield Row(where, _by_column(where, header, values, lists))
    except csv.Error as error:
        raise AlbumError(f"{path} is not a valid table: {first_line(error)}") from error


def _by_column(where: str, header: list[str], values: list[str], lists: Collection[str]) -> dict[str, str]:
    cells, named = dict.fromkeys(header, ""), ""
    for column, value in zip(header, values, strict=False):
        named = column or named
        # It could be one more item, or a note.
        if value and not column and named in lists:
            raise AlbumError(f"{where} has {value[:40]!r} under no heading; head that column {named} too, or notes")
        cells[column] = f"{cells[column]}\n{value}".strip()
    return cells


def _from_header(path: Path, text: str, required: Sequence[str]) -> tuple[Any, list[str]]:
    """The separator is the one under which a line names the columns, so nothing has to be guessed."""
    for separator in ",;\t|":
        rows = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True)
        for cells in islice(rows, HEADER_LINES):
            header = list(map(_column, cells))
            if set(required) <= set(header):
                if twice := [name for name in required if header.count(name) > 1]:
                    raise AlbumError(f"{path} has two columns named {twice[0]}")
                return rows, header
    raise NoHeaderError(f"{path} needs a header row with the column(s) {', '.join(required)}")


def read_json_lines(path: Path, required: Sequence[str]) -> Iterator[Row]:
    """One object to a line. Objects spread over lines, or gathered in one array, are read too."""
    text, decoder = without_fence(read_text(path, MAX_TABLE_BYTES)), json.JSONDecoder()
    position, line = 0, 1
    while position < len(text):
        if text[position] in "[], \t\n\ufeff":
            line, position = line + (text[position] == "\n"), position + 1
            continue
        where = f"{path}, line {line}"
        try:
            record, end = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise AlbumError(f"{where} is not valid JSON: {getattr(error, 'msg', 'nested too deeply')}") from error
        cells = {_column(key): value for key, value in record.items()} if isinstance(record, dict) else {}
        if missing := [name for name in required if name not in cells]:
            raise AlbumError(f"{where} has no {missing[0]}; each line is an object with {', '.join(required)}")
        yield Row(where, cells)
        line, position = line + text.count("\n", position, end), end


def without_fence(text: str) -> str:
    """Text that was copied from a web page may have Markdown's ``` lines around it. Line numbers stay the same."""
    opening = re.match(r"\s*(```\w*) *\n", text)
    return text.replace(opening[1], "", 1).rstrip().removesuffix("```") if opening else text


def _column(name: str) -> str:
    return "_".join(name.strip("#\ufeff \xa0").lower().replace("-", " ").split())
