"""Rebuild docs/reference.md from the commands' own help: `python scripts/build_reference.py`."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperArgument, TyperGroup

from album_caption.cli.app import app

TARGET = Path(__file__).parents[1] / "docs/reference.md"
WIDTH = 110
SHARED_FROM = 3
"""An option that this many commands have alike is explained once."""
OPENING = """# Command reference

`scripts/build_reference.py` makes this page from `--help`. The [shared options](#shared-options) are at the end."""

Row = tuple[str, str]
"""An argument or option as it is typed, and its help."""


def reference() -> str:
    commands = dict(_commands(typer.main.get_command(app), ()))
    uses = Counter(row for command in commands.values() for row in _options(command))
    shared = [row for row, count in uses.items() if count >= SHARED_FROM]
    sections = [OPENING]
    for name, command in commands.items():
        sections.append(_section(name, command, shared))
    sections += ["## Shared options", _block(shared)]
    return "\n\n".join(sections) + "\n"


def _commands(command: Any, words: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    """Every command that can be run, in the order of --help."""
    if not isinstance(command, TyperGroup):
        yield " ".join(words), command
        return
    for name in command.list_commands(typer.Context(command)):
        yield from _commands(command.commands[name], (*words, name))


def _section(name: str, command: Any, shared: list[Row]) -> str:
    arguments = [_argument(each) for each in command.params if isinstance(each, TyperArgument)]
    options = _options(command)
    summary = " ".join(command.help.split())
    if borrowed := [f"`{row[0].split()[0].rstrip(',')}`" for row in options if row in shared]:
        summary += f" Takes {', '.join(borrowed)}."
    parts = [f"## {name}", textwrap.fill(summary, 120, break_on_hyphens=False)]
    if own := arguments + [row for row in options if row not in shared]:
        parts.append(_block(own))
    return "\n\n".join(parts)


def _argument(argument: Any) -> Row:
    name = argument.metavar or argument.name.upper()
    if not argument.required:
        name = f"[{name}]"
    if argument.nargs == -1:
        name += "..."
    return name, argument.help


def _options(command: Any) -> list[Row]:
    rows = []
    for option in command.params:
        if not isinstance(option, TyperArgument) and not option.hidden:
            typed, _ = option.get_help_record(typer.Context(command))
            rows.append((typed.replace(" / ", ", "), _explained(option)))
    return rows


def _explained(option: Any) -> str:
    text = option.help
    if option.required:
        text += " Required."
    elif isinstance(option.show_default, str):
        text += f" Default: {option.show_default}."
    elif option.show_default and not option.is_flag and option.default not in (None, ""):
        text += f" Default: {option.default}."
    if option.envvar:
        text += f" Or set {option.envvar}."
    return text


def _block(rows: list[Row]) -> str:
    column = 2 + max(len(name) for name, _ in rows)
    lines = ["```text"]
    for name, text in rows:
        start = name.ljust(column)
        lines += textwrap.wrap(
            text, WIDTH, initial_indent=start, subsequent_indent=" " * column, break_on_hyphens=False
        )
    return "\n".join([*lines, "```"])


if __name__ == "__main__":
    TARGET.write_text(reference(), encoding="utf-8")
