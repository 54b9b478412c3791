"""How long work reports on itself, without knowing who listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    """Reports nothing. The command line overrides this to draw on stderr."""

    @property
    def draws_bars(self) -> bool:
        return False

    @contextmanager
    def task(self, label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        """Open a piece of work; the caller passes each finished amount to the yielded function."""
        yield lambda amount: None

    def note(self, message: str) -> None:
        """Say something that the user should know now."""


class NoteKeeper(Progress):
    """Passes everything on to a listener, and keeps the notes."""

    def __init__(self, listener: Progress, *, draws_bars: bool = True) -> None:
        self.notes: list[str] = []
        self._listener = listener
        self._bars = listener if draws_bars else Progress()

    @property
    def draws_bars(self) -> bool:
        return self._bars.draws_bars

    @contextmanager
    def task(self, label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        with self._bars.task(label, total) as advance:
            yield advance

    def note(self, message: str) -> None:
        self.notes.append(message)
        self._listener.note(message)
