"""One budget of memory for all threads that decode pictures."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, local

BUDGET_BYTES = 1_000_000_000
"""Enough for sixteen threads on 12-megapixel PNGs, or for one on 200 megapixels."""


class MemoryBudget:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._used = 0
        self._freed = Condition()
        self._thread = local()

    @contextmanager
    def reserve(self, size: int) -> Iterator[None]:
        """Wait until this many bytes are free. A picture that is larger than the whole budget is decoded alone."""
        if getattr(self._thread, "holds", False):
            # The outer reservation covers this one. Threads that wait while they hold some would wait for ever.
            yield
            return
        with self._freed:
            self._freed.wait_for(lambda: not self._used or self._used + size <= self._limit)
            self._used += size
        self._thread.holds = True
        try:
            yield
        finally:
            self._thread.holds = False
            with self._freed:
                self._used -= size
                self._freed.notify_all()


DECODING = MemoryBudget(BUDGET_BYTES)
