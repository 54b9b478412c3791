"""Decoding photos on other threads, a bounded way ahead of the model."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from album_caption.errors import UnreadableError

T = TypeVar("T")
R = TypeVar("R")

MAX_THREADS = 16
DEPTH = 160


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def prefetch(
    work: Callable[[T], R], items: Iterable[T], depth: int = DEPTH
) -> Iterator[Iterator[tuple[T, R | UnreadableError]]]:
    """Give an iterator of each item with its result, in order. Work starts on entry, while a model may be loading."""
    remaining = iter(items)

    def attempt(item: T) -> tuple[T, R | UnreadableError]:
        try:
            return item, work(item)
        except UnreadableError as error:
            return item, error

    def results() -> Iterator[tuple[T, R | UnreadableError]]:
        while pending:
            pending.extend(pool.submit(attempt, item) for item in islice(remaining, 1))
            yield pending.popleft().result()

    pool = ThreadPoolExecutor(min(cores(), MAX_THREADS))
    try:
        pending: deque[Future[tuple[T, R | UnreadableError]]] = deque(
            pool.submit(attempt, item) for item in islice(remaining, depth)
        )
        yield results()
    finally:
        pool.shutdown(cancel_futures=True)


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk
