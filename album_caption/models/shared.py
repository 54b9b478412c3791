"""Models that several threads share, so that one batch holds the photos of several albums."""

from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from queue import SimpleQueue
from threading import Condition
from typing import Any

from album_caption.models.calls import Call, ForwardingModels
from album_caption.models.protocol import Models

MOST_JOINING = 256
"""The most items of a call that joins an earlier one's batch. A larger call would only delay it."""


@dataclass(frozen=True, slots=True, eq=False)
class _Pending:
    call: Call
    items: Sequence[Any]
    results: SimpleQueue[Any] = field(default_factory=SimpleQueue)
    """They are handed over one by one, so that the thread can cache each before the whole batch is done."""


class SharedModels(ForwardingModels):
    """One thread's view of the models. A call waits until the thread that owns them runs `serve`."""

    def __init__(self, models: Models, changed: Condition) -> None:
        """`changed` is notified when a call starts to wait."""
        self.pending: _Pending | None = None
        self._models, self._changed, self._is_cancelled = models, changed, False
        self._latest: _Pending | None = None

    def forward(self, call: Call, items: Sequence[Any]) -> Iterator[Any]:
        if not items:
            return
        pending = _Pending(call, items)
        with self._changed:
            if self._is_cancelled:
                raise CancelledError
            self.pending = self._latest = pending
            self._changed.notify_all()
        for _ in items:
            result = pending.results.get()
            if isinstance(result, CancelledError):
                raise result
            yield result

    def training_device(self) -> str:
        return self._models.training_device()

    def parallelism(self) -> int:
        return self._models.parallelism()

    def cancel(self) -> None:
        """Make the waiting call, and any later one, raise CancelledError."""
        with self._changed:
            self._is_cancelled = True
            if self._latest:
                self._latest.results.put(CancelledError())


def serve(views: Sequence[SharedModels], models: Models) -> None:
    """Answer the first waiting call, and in the same batch the equal calls of the other threads."""
    waiting = [(view, view.pending) for view in views if view.pending]
    if not waiting:
        return
    first = waiting[0][1]
    items: list[Any] = []
    queues: list[SimpleQueue[Any]] = []
    for view, pending in waiting:
        if pending is first or (pending.call == first.call and len(pending.items) <= MOST_JOINING):
            view.pending = None
            items += pending.items
            queues += [pending.results] * len(pending.items)
    for queue, result in zip(queues, first.call.run(models, items), strict=True):
        queue.put(result)
