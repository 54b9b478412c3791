"""One set of models for several threads."""

from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any

from album_caption.models.calls import Call, ForwardingModels
from album_caption.models.protocol import Models
from album_caption.photos.prefetch import chunks

ITEMS_PER_TURN = 16


class ModelsInTurns(ForwardingModels):
    """Serves calls in short turns, so that the album on screen need not wait for a whole other one."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._queue = ThreadPoolExecutor(1)

    def forward(self, call: Call, items: Sequence[Any]) -> Iterator[Any]:
        for chunk in chunks(items, ITEMS_PER_TURN * self.parallelism()):
            try:
                turn = self._queue.submit(self._run, call, chunk)
            except RuntimeError as error:  # The queue was closed.
                raise CancelledError from error
            yield from turn.result()

    def training_device(self) -> str:
        return self._models.training_device()

    def parallelism(self) -> int:
        return self._models.parallelism()

    def close(self) -> None:
        """Finish the turn in hand. Every other call raises CancelledError."""
        self._queue.shutdown(cancel_futures=True)

    def _run(self, call: Call, items: Sequence[Any]) -> list[Any]:
        return list(call.run(self._models, items))
