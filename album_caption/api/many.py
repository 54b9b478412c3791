"""Describing several albums at once, so that the models' batches span them while the pipeline stays one album's."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from itertools import islice
from threading import Condition, Thread
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from album_caption.album import Album
from album_caption.api.session import Session
from album_caption.errors import AlbumError
from album_caption.options import Options
from album_caption.progress import Progress

if TYPE_CHECKING:
    from album_caption.models.cached import Models

T = TypeVar("T")

PATIENCE = 0.05
"""Seconds to wait for the name of a further album, before starting on those in hand."""
RIDERS = 256
"""An album with more photos than this does not ride along on an earlier one's turn, which it would only delay."""


def side_by_side(
    tasks: Iterable[T], describe: Callable[[T, Session], Iterable[Album]], session: Session
) -> Iterator[tuple[T, Album | AlbumError]]:
    """Each task's albums, or why it failed, in order and as soon as they are done.

    Each task has a thread. One that needs a model waits; when all wait, this thread serves their calls together.
    `tasks` is read on a thread too, so a slow pipe holds up nothing that it has already named.
    """
    changed, rides = Condition(), deque[_Ride[T]]()
    source = _Source(tasks, changed)
    try:
        while rides or not source.is_spent:
            with changed:
                while len(rides) < session.albums_at_once and (task := source.take(PATIENCE if rides else None)):
                    rides.append(_Ride(task[0], describe, session, changed))
                if rides:
                    changed.wait_for(lambda: rides[0].results or rides[0].is_done or all(r.is_still for r in rides))
            while rides and (rides[0].results or rides[0].is_done):
                if rides[0].results:
                    yield rides[0].task, _raised(rides[0].results.popleft())
                else:
                    rides.popleft()
            if rides and all(ride.is_still for ride in rides):
                _serve([ride for ride in rides if ride.call])
    finally:
        for ride in rides:
            ride.cancel()


def _raised(result: Album | BaseException) -> Album | AlbumError:
    if isinstance(result, Album | AlbumError):
        return result
    raise result


@dataclass(frozen=True, slots=True, eq=False)
class _Call:
    options: Options
    method: str
    items: Sequence[Any]
    rest: tuple[Any, ...]
    named: dict[str, Any]
    answer: Future[Any] = field(default_factory=Future)

    @property
    def kind(self) -> object:
        return self.method, self.rest, self.named


def _serve(waiting: list["_Ride[Any]"]) -> None:
    """Answer the first album's call, and with it the same call of the others."""
    calls = {ride: ride.call for ride in waiting if ride.call}
    if not calls:
        return
    first, *others = calls.values()
    together = [first, *(call for call in others if call.kind == first.kind and len(call.items) <= RIDERS)]
    method = getattr(waiting[0].owner.models(first.options), first.method)
    answer = method([item for call in together for item in call.items], *first.rest, **first.named)
    if first.method == "write":
        results = iter(list(answer))
        answers = [list(islice(results, len(call.items))) for call in together]
    else:
        # The rest is in the cache now, which also sorts out whose photos were unreadable.
        answers = [method(c.items, *c.rest, **c.named) for c in together] if together[1:] else [answer]
    for ride, call in calls.items():
        if call in together:
            ride.call = None
            call.answer.set_result(answers[together.index(call)])


class _Ride(Session, Generic[T]):
    """One task's thread, and the session that it sees."""

    def __init__(
        self, task: T, describe: Callable[[T, Session], Iterable[Album]], owner: Session, changed: Condition
    ) -> None:
        super().__init__(_NotesOnly(owner.progress))
        self.task, self.owner, self._changed = task, owner, changed
        self.results = deque[Album | BaseException]()
        self.call: _Call | None = None
        self.is_done = self._is_cancelled = False
        Thread(target=self._run, args=[describe], daemon=True).start()

    @property
    def is_still(self) -> bool:
        return self.is_done or self.call is not None

    def _run(self, describe: Callable[[T, Session], Iterable[Album]]) -> None:
        try:
            for album in describe(self.task, self):
                with self._changed:
                    self.results.append(album)
                    self._changed.notify_all()
        except BaseException as error:
            self.results.append(error)
        with self._changed:
            self.is_done = True
            self._changed.notify_all()

    def models(self, options: Options) -> "Models":
        return cast("Models", _Asker(self, options))

    def ask(self, call: _Call) -> Any:
        with self._changed:
            if self._is_cancelled:
                raise CancelledError
            self.call = call
            self._changed.notify_all()
        return call.answer.result()

    def cancel(self) -> None:
        with self._changed:
            self._is_cancelled = True
            if self.call:
                self.call.answer.cancel()


class _Asker:
    """Stands in for Models. Each of their methods takes a list of photos, jobs or texts first."""

    def __init__(self, ride: _Ride[Any], options: Options) -> None:
        self._ride, self._options, self.progress = ride, options, ride.progress

    @property
    def loader(self) -> object:
        return self._ride.owner.models(self._options).loader

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return lambda items, *rest, **named: self._ride.ask(_Call(self._options, method, items, rest, named))


class _NotesOnly(Progress):
    """A terminal has room for one bar, which is that of the models."""

    def __init__(self, listener: Progress) -> None:
        self._listener = listener

    def note(self, message: str) -> None:
        self._listener.note(message)


class _Source(Generic[T]):
    """Reads one task ahead."""

    def __init__(self, tasks: Iterable[T], changed: Condition) -> None:
        self._tasks, self._changed, self.is_spent = iter(tasks), changed, False
        self._read()

    def _read(self) -> None:
        self._next: Future[list[T]] = Future()
        Thread(target=self._fetch, args=[self._next], daemon=True).start()

    def _fetch(self, into: Future[list[T]]) -> None:
        try:
            into.set_result(list(islice(self._tasks, 1)))
        except BaseException as error:
            into.set_exception(error)
        with self._changed:
            self._changed.notify_all()

    def take(self, patience: float | None) -> list[T]:
        """The next task, or none."""
        if self.is_spent or not self._changed.wait_for(self._next.done, patience):
            return []
        if task := self._next.result():
            self._read()
        self.is_spent = not task
        return task
