"""Models that several threads share, so that one batch holds the photos of several albums."""

from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from itertools import islice
from threading import Condition
from typing import Any

from album_caption.models.calls import Call, ForwardingModels
from album_caption.models.protocol import Models

MOST_JOINING = 256
"""A call with more items than this does not join an earlier one's batch, which it would only delay."""


@dataclass(frozen=True, slots=True, eq=False)
class _Pending:
    call: Call
    items: Sequence[Any]
    results: Future[list[Any]] = field(default_factory=Future)


class SharedModels(ForwardingModels):
    """One thread's view of the models. A call waits until the thread that owns them runs `serve`."""

    def __init__(self, models: Models, changed: Condition) -> None:
        """`changed` is notified when a call starts to wait."""
        self.pending: _Pending | None = None
        self._models, self._changed, self._is_cancelled = models, changed, False

    def forward(self, call: Call, items: Sequence[Any]) -> Iterator[Any]:
        pending = _Pending(call, items)
        with self._changed:
            if self._is_cancelled:
                raise CancelledError
            self.pending = pending
            self._changed.notify_all()
        return iter(pending.results.result())

    def training_device(self) -> str:
        return self._models.training_device()

    def parallelism(self) -> int:
        return self._models.parallelism()

    def cancel(self) -> None:
        """Make the waiting call, and any later one, raise CancelledError."""
        with self._changed:
            self._is_cancelled = True
            if self.pending:
                self.pending.results.cancel()


def serve(views: Sequence[SharedModels], models: Models) -> None:
    """Answer the first waiting call, and in the same batch the equal calls of the other threads."""
    batch: dict[SharedModels, _Pending] = {}
    for view in views:
        if pending := view.pending:
            first = next(iter(batch.values()), pending)
            if pending is first or (pending.call == first.call and len(pending.items) <= MOST_JOINING):
                batch[view] = pending
    if not batch:
        return
    items = [item for pending in batch.values() for item in pending.items]
    results = iter(list(first.call.run(models, items)))
    for view, pending in batch.items():
        view.pending = None
        pending.results.set_result(list(islice(results, len(pending.items))))
