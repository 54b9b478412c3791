"""Results to stdout, and progress, notes and errors to stderr."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import Event
from typing import TYPE_CHECKING, TextIO

from album_caption.photo import Skipped
from album_caption.progress import Progress

if TYPE_CHECKING:
    from rich.console import Console

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_outlives_reader = Event()


def printable(text: object) -> str:
    """A file's name may hold terminal escapes, or bytes that are not UTF-8."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", str(text))


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


@cache
def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    class PipeConsole(Console):
        def on_broken_pipe(self) -> None:
            _reader_left(sys.stderr if stderr else sys.stdout)

    return PipeConsole(stderr=stderr, markup=False, highlight=False, emoji=False)


@contextmanager
def outliving_reader(has_files_to_write: bool) -> Iterator[None]:
    """Let a command that writes files go on, printing nothing more, when stdout is closed as by `| head -1`."""
    if has_files_to_write:
        _outlives_reader.set()
    try:
        yield
    finally:
        _outlives_reader.clear()


def _reader_left(stream: TextIO) -> None:
    """Discard all further output to a closed pipe, and end the command if that output was its only purpose."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, stream.fileno(), inheritable=os.get_inheritable(stream.fileno()))
    os.close(nowhere)
    if stream is sys.stdout and not _outlives_reader.is_set():
        raise SystemExit(1)


def _print(text: str, stream: TextIO) -> None:
    try:
        # One write, so that lines from several threads or processes do not mix.
        print(f"{text}\n", end="", file=stream, flush=True)
    except BrokenPipeError:
        _reader_left(stream)


def print_line(text: str) -> None:
    _print(text, sys.stdout)


def print_json(record: object) -> None:
    print_line(json.dumps(record))


def warn(message: object) -> None:
    _print(printable(message), sys.stderr)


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
