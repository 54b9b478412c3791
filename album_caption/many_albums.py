"""Describing several albums at once, so that the models' batches span them while the pipeline stays one album's."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import islice
from threading import Condition, Thread
from typing import Generic, TypeVar

from album_caption.album import Album
from album_caption.errors import AlbumError
from album_caption.models.protocol import Models
from album_caption.models.shared import SharedModels, serve

T = TypeVar("T")

ALBUMS_PER_BATCH = 4
"""How many albums it takes to fill a CPU's batches."""
NEXT_TASK_TIMEOUT = 0.05
"""Seconds to wait for the name of a further album, before starting on those in hand."""


def describe_together(
    tasks: Iterable[T], describe: Callable[[T, Models], Iterable[Album]], models: Models
) -> Iterator[tuple[T, Album | AlbumError]]:
    """Yield each task's albums, or why it failed, in order and as soon as they are done.

    Each task has a thread. One that needs a model waits; when all wait, this thread serves their calls together.
    """
    changed = Condition()
    workers = deque[_Worker[T]]()
    reader = _TaskReader(tasks, changed)

    def all_are_idle() -> bool:
        return all(worker.is_done or worker.models.pending for worker in workers)

    try:
        while workers or not reader.is_exhausted:
            with changed:
                while len(workers) < ALBUMS_PER_BATCH * models.parallelism():
                    task = reader.take(NEXT_TASK_TIMEOUT if workers else None)
                    if not task:
                        break
                    workers.append(_Worker(task[0], describe, SharedModels(models, changed), changed))
                if workers:
                    changed.wait_for(lambda: workers[0].has_news or all_are_idle())
            while workers and workers[0].has_news:
                if workers[0].results:
                    yield workers[0].task, workers[0].next_result()
                else:
                    workers.popleft()
            if workers and all_are_idle():
                serve([worker.models for worker in workers], models)
    finally:
        for worker in workers:
            worker.models.cancel()


class _Worker(Generic[T]):
    """The thread of one task."""

    def __init__(
        self, task: T, describe: Callable[[T, Models], Iterable[Album]], models: SharedModels, changed: Condition
    ) -> None:
        self.task, self.models, self._changed = task, models, changed
        self.results = deque[Album | BaseException]()
        self.is_done = False
        Thread(target=self._run, args=[describe], daemon=True).start()

    @property
    def has_news(self) -> bool:
        return self.is_done or bool(self.results)

    def next_result(self) -> Album | AlbumError:
        """An album, or its failure. Any other error ends the whole run."""
        result = self.results.popleft()
        if isinstance(result, Album | AlbumError):
            return result
        raise result

    def _run(self, describe: Callable[[T, Models], Iterable[Album]]) -> None:
        try:
            for album in describe(self.task, self.models):
                with self._changed:
                    self.results.append(album)
                    self._changed.notify_all()
        except BaseException as error:
            self.results.append(error)
        with self._changed:
            self.is_done = True
            self._changed.notify_all()


class _TaskReader(Generic[T]):
    """Reads one task ahead on a thread, so that a slow pipe holds up nothing that it has already named."""

    def __init__(self, tasks: Iterable[T], changed: Condition) -> None:
        self._tasks, self._changed, self.is_exhausted = iter(tasks), changed, False
        self._read_ahead()

    def take(self, timeout: float | None) -> list[T]:
        """A list of the next task, which is empty if none comes in time."""
        if self.is_exhausted or not self._changed.wait_for(self._next.done, timeout):
            return []
        task = self._next.result()
        if task:
            self._read_ahead()
        else:
            self.is_exhausted = True
        return task

    def _read_ahead(self) -> None:
        self._next: Future[list[T]] = Future()
        Thread(target=self._read, args=[self._next], daemon=True).start()

    def _read(self, into: Future[list[T]]) -> None:
        try:
            into.set_result(list(islice(self._tasks, 1)))
        except BaseException as error:
            into.set_exception(error)
        with self._changed:
            self._changed.notify_all()
