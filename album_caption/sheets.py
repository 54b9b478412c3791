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
SUMMARY_WORDS = frozenset(
    "total totals subtotal sum count average summe gesamt gesamtsumme gesamtergebnis ergebnis anzahl somme totale "
    "totaal totalt razem celkem".split()
)
"""What spreadsheets and their users call a row that sums up the others."""

_SUMMARY_LABEL = re.compile(r"(?:grand |sub )?(\w+)(?: g[eé]n[eé]ral| (?:of )?(?:rows|items|classes|photos))?")
_FIGURE = re.compile(r"=.*|[\W\d]*(?:\d (?:rows|items|classes|photos))?")
"""A cell that is empty, a number or a formula."""
_END = "\x1a"
"""A mark put after a table's last line. It ends up inside a cell only if a quote was left open."""


class NoHeaderError(AlbumError):
    """No row names the columns that are needed."""


@dataclass(frozen=True, slots=True)
class Row:
    where: str
    """The file and line, for messages."""
    cells: dict[str, Any]
    """The values, by lower-case column name."""


def read_csv(path: Path, required: Sequence[str], lists: Collection[str] = ()) -> Iterator[Row]:
    """Yield the rows under the header that names the `required` columns, apart from blank and summary rows.

    Cells are stripped, and a missing one is empty. The cells of a repeated column become the lines of one.
    `lists` are the columns that hold several items.
    """
    text = without_fence(read_text(path, MAX_TABLE_BYTES)).rstrip(_END)
    try:
        rows, header = _from_header(path, f"{text}\n{_END}", required)
        line = rows.line_num
        for cells in rows:
            where = f"{path}, line {line + 1}"
            line = rows.line_num
            if cells and cells[-1].endswith(f"\n{_END}"):
                raise AlbumError(f"{where} opens a quote that is never closed")
            values = [cell.removesuffix(_END).strip() for cell in cells]
            is_header_again = list(map(_column, cells)) == header
            if not any(values) or is_header_again or is_summary(values):
                continue
            if any(values[len(header) :]):
                raise AlbumError(f"{where} has more cells than the header; put quotes around text with separators")
            yield Row(where, _by_column(where, header, values, lists))
    except csv.Error as error:
        raise AlbumError(f"{path} is not a valid table: {first_line(error)}") from error


def is_summary(cells: Sequence[str]) -> bool:
    """Whether a row is a label such as "Total" or "Grand total:", with nothing but figures beside it."""
    texts = [cell for cell in cells if not _FIGURE.fullmatch(cell)]
    if len(texts) != 1:
        return False
    # The figure may be in the label's own cell, as in "Total: 12".
    words = re.findall(r"[^\W\d_]+", texts[0].casefold())
    label = _SUMMARY_LABEL.fullmatch(" ".join(words))
    return label is not None and label[1] in SUMMARY_WORDS


def _by_column(where: str, header: list[str], values: list[str], lists: Collection[str]) -> dict[str, str]:
    cells = dict.fromkeys(header, "")
    last_heading = ""
    for column, value in zip(header, values, strict=False):
        last_heading = column or last_heading
        # It could be one more item, or a note.
        if value and not column and last_heading in lists:
            advice = f"head that column {last_heading} too, or notes"
            raise AlbumError(f"{where} has {value[:40]!r} under no heading; {advice}")
        cells[column] = f"{cells[column]}\n{value}".strip()
    return cells


def _from_header(path: Path, text: str, required: Sequence[str]) -> tuple[Any, list[str]]:
    """Return a reader that is past the header, and the header. The separator is the one that makes a line a header."""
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
    """Yield the file's objects, one to a line. They may also span lines, or be gathered in one array."""
    text = without_fence(read_text(path, MAX_TABLE_BYTES))
    decoder = json.JSONDecoder()
    position = 0
    line = 1
    while position < len(text):
        if text[position] in "[], \t\n\ufeff":
            if text[position] == "\n":
                line += 1
            position += 1
            continue
        where = f"{path}, line {line}"
        try:
            record, end = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise AlbumError(f"{where} is not valid JSON: {getattr(error, 'msg', 'nested too deeply')}") from error
        cells = {}
        if isinstance(record, dict):
            cells = {_column(key): value for key, value in record.items()}
        if missing := [name for name in required if name not in cells]:
            raise AlbumError(f"{where} has no {missing[0]}; each line is an object with {', '.join(required)}")
        yield Row(where, cells)
        line += text.count("\n", position, end)
        position = end


def without_fence(text: str) -> str:
    """Drop the ``` lines that text copied from a web page may have around it. Line numbers stay the same."""
    opening = re.match(r"\s*(```\w*) *\n", text)
    if not opening:
        return text
    return text.replace(opening[1], "", 1).rstrip().removesuffix("```")


def _column(name: str) -> str:
    return "_".join(name.strip("#\ufeff \xa0").lower().replace("-", " ").split())
