"""A taste: what was learned from a library's likes, in a file, and the ranking that it gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from album_caption.classes.weights import WIDTH
from album_caption.learn.attention.content import Content
from album_caption.learn.attention.training import restore, tensors_of
from album_caption.learn.model_file import Format
from album_caption.learn.taste.network import USUAL, Design, TasteNetwork, fit_network
from album_caption.models.specs import ENCODER
from album_caption.progress import Progress

TASTE = Format("taste", "taste learn", 1, str(ENCODER))


@dataclass(frozen=True, slots=True)
class Taste:
    network: TasteNetwork
    albums: tuple[str, ...] = ()
    """Those that have likes, and so an embedding. Any other is judged by its content."""

    @classmethod
    def untrained(cls, design: Design = USUAL) -> "Taste":
        return cls(TasteNetwork(torch.eye(WIDTH), 0, design))

    @classmethod
    def learn(
        cls,
        names: Sequence[str],
        content: Content,
        histories: Sequence[Sequence[str]],
        seed: int,
        progress: Progress,
        design: Design = USUAL,
    ) -> "Taste":
        places = {name: place for place, name in enumerate(names)}
        numbered = [[places[name] for name in history] for history in histories]
        network, ids = fit_network(content, numbered, design, seed, progress)
        return cls(network, tuple(name for name, number in zip(names, ids.tolist(), strict=True) if number))

    @classmethod
    def load(cls, path: Path) -> "Taste":
        with TASTE.read(path) as (tensors, facts):
            albums = tuple(facts["albums"])
            network = TasteNetwork(torch.zeros(WIDTH, tensors["basis"].shape[1]), len(albums), Design(facts["layers"]))
            restore(network, tensors)
            return cls(network, albums)

    def save(self, path: Path) -> None:
        TASTE.write(path, tensors_of(self.network), {"albums": self.albums, "layers": self.network.attention.layers})

    @torch.no_grad()
    def encode(self, names: Sequence[str], content: Content) -> tuple[torch.Tensor, torch.Tensor]:
        """The albums' vectors and ids, as the network's `rank` takes them."""
        device, ids = content.image.table.device, {name: number for number, name in enumerate(self.albums, 1)}
        albums = self.network.to(device).encode(self.network.project(content))
        return albums, torch.tensor([ids.get(name, 0) for name in names], device=device)
