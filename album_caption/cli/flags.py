"""The options that several commands share."""

import os
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import typer
from typer import Option

from album_caption.cli.terminal import TerminalProgress, report_error, report_skipped
from album_caption.cli.warm_option import KEEP_WARM, KEEP_WARM_VARIABLE, LONGEST_WARM
from album_caption.errors import AlbumError, UsageError
from album_caption.options import Device, Options
from album_caption.photo import Skipped
from album_caption.session import Session

T = TypeVar("T")

READING = "Reading"
MODEL = "Model"

Format = Annotated[Literal["text", "json"], Option("--format", help="json prints one object per line.")]
Exclude = Annotated[
    list[str] | None,
    Option(
        metavar="GLOB",
        help="Leave out files and folders by name or path. Repeatable.",
        rich_help_panel=READING,
    ),
]
Gap = Annotated[
    str | None,
    Option(
        metavar="TIME",
        help="End events at longer pauses than this, such as 90m or 2d.",
        rich_help_panel=READING,
    ),
]
Shift = Annotated[
    list[str] | None,
    Option(metavar="CAMERA=+1h", help="Correct a camera's clock. Repeatable.", rich_help_panel=READING),
]
Weights = Annotated[Path | None, Option(metavar="FILE", help="Your own classes, from build-weights.")]
OnDevice = Annotated[Device, Option("--device", help="Where the models run.", rich_help_panel=MODEL)]
Model = Annotated[
    str | None,
    Option(metavar="NAME", help="Another image-to-text model, by hub name or folder.", rich_help_panel=MODEL),
]
Fast = Annotated[bool, Option("--fast", help="Smaller input: quicker, plainer captions.", rich_help_panel=MODEL)]
Precise = Annotated[bool, Option("--precise", help="float32 at 512 px: much slower.", rich_help_panel=MODEL)]
Cluster = Annotated[
    str | None,
    Option(
        metavar="ADDRESS", help="Run the models on this Ray cluster; local uses all GPUs here.", rich_help_panel=MODEL
    ),
]
KeepWarm = Annotated[
    int,
    Option(
        KEEP_WARM,
        metavar="SECONDS",
        envvar=KEEP_WARM_VARIABLE,
        min=0,
        max=LONGEST_WARM,
        help="Keep the models loaded this long, for the next call.",
        rich_help_panel=MODEL,
    ),
]
"""For the help and the check alone: cli/main.py acts on it before the parser is imported."""


def folder(text: str) -> Path:
    """Parse a folder's name for a command that writes."""
    # An unset shell variable must not come to mean the working folder.
    if not text:
        raise typer.BadParameter("it is empty; the working folder is .")
    return Path(text)


@cache
def session() -> Session:
    """The session. There is one for the process, so that a warm worker keeps its models."""
    return Session(TerminalProgress())


def chosen_options(*, fast: bool = False, precise: bool = False, **values: Any) -> Options:
    """The options that the user typed, checked."""
    if fast and precise:
        raise UsageError("--fast and --precise exclude each other")
    if fast or precise:
        values["speed"] = "fast" if fast else "precise"
    return Options(**{name: value for name, value in values.items() if value != []})


def each(items: Iterable[T], run: Callable[[T], object]) -> None:
    """Run all, even if some fail; then exit with 1 if any did."""
    failed = False
    for item in items:
        try:
            run(item)
        except AlbumError as error:
            report_error(error)
            failed = True
        except typer.Exit:
            failed = True
    if failed:
        raise typer.Exit(1)


def each_file(
    paths: list[Path], read: Callable[[list[Path]], Iterable[T | Skipped]], show: Callable[[T], None]
) -> None:
    """Show what can be read. Exit with 1 if a path does not exist, or if nothing could be read."""
    present = [path for path in paths if os.path.lexists(path)]
    for path in dict.fromkeys(paths):
        if not os.path.lexists(path):
            report_error(f"no such file or folder: {path}")
    if not present:
        raise typer.Exit(1)
    shown = 0
    for result in read(present):
        if isinstance(result, Skipped):
            report_skipped(result)
        else:
            show(result)
            shown += 1
    if not shown or len(present) < len(paths):
        raise typer.Exit(1)
