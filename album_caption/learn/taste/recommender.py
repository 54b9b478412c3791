"""A taste: what was learned from a library's likes, in a file, and the ranking that it gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from album_caption.classes.weights import WIDTH
from album_caption.learn.attention.content import Content
from album_caption.learn.attention.training import export_tensors, load_tensors
from album_caption.learn.model_file import Format
from album_caption.learn.taste.network import DEFAULT_DESIGN, Design, TasteNetwork, fit_network
from album_caption.models.specs import ENCODER
from album_caption.progress import Progress

TASTE = Format("taste", "taste learn", 1, str(ENCODER))


@dataclass(frozen=True, slots=True)
class Taste:
    network: TasteNetwork
    albums: tuple[str, ...] = ()
    """The albums that have likes, and so an embedding. Any other is judged by its content."""

    @classmethod
    def untrained(cls, design: Design = DEFAULT_DESIGN) -> "Taste":
        return cls(TasteNetwork(torch.eye(WIDTH), 0, design))

    @classmethod
    def learn(
        cls,
        names: Sequence[str],
        content: Content,
        histories: Sequence[Sequence[str]],
        seed: int,
        progress: Progress,
        design: Design = DEFAULT_DESIGN,
    ) -> "Taste":
        """Fit a taste to the users' histories. `names` are the albums of `content`."""
        position_of = {name: position for position, name in enumerate(names)}
        numbered = []
        for history in histories:
            numbered.append([position_of[name] for name in history])
        network, ids = fit_network(content, numbered, design, seed, progress)
        return cls(network, tuple(name for name, number in zip(names, ids.tolist(), strict=True) if number))

    @classmethod
    def load(cls, path: Path) -> "Taste":
        with TASTE.read(path) as (tensors, facts):
            albums = tuple(facts["albums"])
            basis = torch.zeros(WIDTH, tensors["basis"].shape[1])
            network = TasteNetwork(basis, len(albums), Design(facts["layers"]))
            load_tensors(network, tensors)
            return cls(network, albums)

    def save(self, path: Path) -> None:
        facts = {"albums": self.albums, "layers": self.network.attention.layers}
        TASTE.write(path, export_tensors(self.network), facts)

    @torch.no_grad()
    def encode(self, names: Sequence[str], content: Content) -> tuple[torch.Tensor, torch.Tensor]:
        """Compute the albums' vectors and ids, as the network's `rank` takes them."""
        device = content.image.table.device
        ids = {name: number for number, name in enumerate(self.albums, 1)}
        albums = self.network.to(device).encode(self.network.project(content))
        return albums, torch.tensor([ids.get(name, 0) for name in names], device=device)
