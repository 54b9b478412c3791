"""Running several passes of a model at once on a CPU, since cores that share one pass mostly wait for each other."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

T = TypeVar("T")
R = TypeVar("R")

LARGE_BLOCK = 30 << 20


def run_in_threads(run: Callable[[T], R], parts: Sequence[T]) -> Iterator[R]:
    """Each part's result, in order. The passes share torch's threads among them."""
    # Once it has freed so large a block, glibc keeps smaller ones for reuse (see M_MMAP_THRESHOLD in mallopt(3)).
    # Otherwise each layer gets fresh pages, which can cost a fifth of a pass.
    bytes(LARGE_BLOCK)
    threads = torch.get_num_threads()
    passes = min(threads, len(parts))
    if passes < 2:
        yield from map(run, parts)
        return
    try:
        with ThreadPoolExecutor(passes, initializer=_limit_threads, initargs=(threads // passes,)) as pool:
            yield from pool.map(run, parts)
    finally:
        # A thread's setting is its own, but is also the default of those that start later.
        torch.set_num_threads(threads)


def _limit_threads(threads: int) -> None:
    # torch gives a thread the default at its first call, over any that it had set.
    torch.get_num_threads()
    torch.set_num_threads(threads)
