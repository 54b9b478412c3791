"""Results to stdout, and progress, notes and errors to stderr."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from album_caption.photo import Skipped
from album_caption.progress import Progress

if TYPE_CHECKING:
    from rich.console import Console

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: object) -> str:
    """A file's name may hold terminal escapes, or bytes that are not UTF-8."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", str(text))


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


@cache
def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def print_line(text: str) -> None:
    print(f"{text}\n", end="", flush=True)


def print_json(record: object) -> None:
    print_line(json.dumps(record))


def warn(message: object) -> None:
    # One write, so that lines from several threads or processes do not mix.
    print(f"{printable(message)}\n", end="", file=sys.stderr, flush=True)


def report_error(error: object) -> None:
    warn(f"error: {error}")


def report_skipped(item: Skipped) -> None:
    warn(f"skipped {item.file}: {item.reason}")


class TerminalProgress(Progress):
    @property
    def draws_bars(self) -> bool:
        return sys.stderr.isatty()

    @contextmanager
    def task(self, label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        if not self.draws_bars:
            yield lambda amount: None
            return
        from rich import progress

        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            *((progress.MofNCompleteColumn(), progress.TimeRemainingColumn()) if total else ()),
        )
        # Results printed meanwhile go above the bar on a terminal, and must not leave a pipe for stderr.
        shares_screen = sys.stdout.isatty()
        with progress.Progress(
            *columns, console=console(stderr=True), transient=True, redirect_stdout=shares_screen
        ) as bar:
            task = bar.add_task(label, total=total)
            yield lambda amount: bar.advance(task, amount)

    def note(self, message: str) -> None:
        warn(message)
