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
