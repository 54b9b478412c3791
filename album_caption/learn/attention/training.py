"""Seeded training, the same for both networks."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn

from album_caption.progress import Progress


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Draw from this seed, and leave the caller's random numbers as they were. All draws are made on the CPU."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


def train(network: nn.Module, loss: Callable[[], Tensor], steps: int, rate: float, progress: Progress) -> None:
    """Train with Adam, at a learning rate that falls to zero. `loss` draws a batch of its own."""
    optimiser = torch.optim.Adam(network.parameters(), rate, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, steps)
    with progress.task("Learning", steps) as advance:
        for _ in range(steps):
            optimiser.zero_grad()
            loss().backward()
            optimiser.step()
            schedule.step()
            advance(1)


def export_tensors(network: nn.Module) -> dict[str, np.ndarray]:
    return {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}


def load_tensors(network: nn.Module, tensors: Mapping[str, np.ndarray]) -> None:
    network.load_state_dict({name: torch.from_numpy(tensor) for name, tensor in tensors.items()})
