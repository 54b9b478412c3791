"""The tagger's network: co-attention, and over it a classifier that is solved for and not descended to.

A softmax layer has to see each tag many times. Here a tag's odds follow from a few clues, from the image and from
the text alike, and only the attention and the weighing of the clues are trained. While they are, each photo is
judged by the other photos alone, so a few dozen are enough and the scores are probabilities.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from album_caption.learn.attention.content import Content, Rows, usual_centres
from album_caption.learn.attention.layer import CoAttention
from album_caption.learn.attention.training import seeded, train
from album_caption.progress import Progress

SIDES = ("image", "text")
GAINS = {"image": (4.0, 0.7, 6.0, 5.0, 5.0), "text": (1.5, 0.3, 2.0, 2.0, 1.0)}
"""Before training, the logits for each unit of a side's clues, in the order that `Memory` gives them."""
BIAS, HIDDEN = -6.0, 12
PULL, DECAY = 3.0, 48.0
"""What holds the gains near their start and the hidden layer near nothing, while there are few photos."""
STEEPNESS, RIDGE = 2.0, 0.3
"""The regression's kernel and penalty. These and the rest were chosen on the validation split of benchmarks/tags.py."""
BATCH, EPOCHS, RATE = 384, 4, 0.01
WEIGHING_BATCH, WEIGHING_STEPS, WEIGHING_RATE = 128, 600, 0.05


def kernel(vectors: Tensor, others: Tensor) -> Tensor:
    """1 for the same vector and 0 for an unrelated one, so that a photo unlike all known ones gets no tag."""
    return torch.expm1(STEEPNESS * vectors @ others.T) / math.expm1(STEEPNESS)


class Memory(nn.Module):
    """What the tagged photos say of each tag, by their images or by their texts: a kernel ridge regression."""

    def __init__(self, photos: int, tags: int, width: int) -> None:
        super().__init__()
        self.vectors: Tensor = nn.Buffer(torch.zeros(photos, width, dtype=torch.float16))
        self.coefficients: Tensor = nn.Buffer(torch.zeros(photos, 2 * tags, dtype=torch.float16))

    def forward(self, vectors: Tensor, rows: Rows, meanings: Tensor, labels: Tensor | None) -> list[Tensor]:
        """The clues, each (items, tags). Given `labels`, it keeps these items and judges each by the others."""
        zero_shot = vectors @ meanings.T
        if labels is None:
            estimates = kernel(vectors, self.vectors.float()) @ self.coefficients.float()
        else:
            ridge = RIDGE * torch.eye(len(vectors), device=vectors.device)
            inverse, targets = torch.linalg.inv(kernel(vectors, vectors) + ridge), torch.cat([labels, zero_shot], 1)
            coefficients = inverse @ targets
            estimates = targets - coefficients / inverse.diagonal()[:, None]
            self.vectors, self.coefficients = vectors.detach().half(), coefficients.detach().half()
        support, expected = estimates.chunk(2, 1)
        best_part = torch.cat([_best(rows[i : i + BATCH], meanings) for i in range(0, len(vectors), BATCH)])
        # The second tells weak support from none. The last is what the tagged photos cannot have known.
        return [support, torch.asinh(20 * support), zero_shot, best_part, zero_shot - expected]


def _best(rows: Rows, meanings: Tensor) -> Tensor:
    parts, present = rows.parts
    return (parts @ meanings.T).masked_fill(~present[..., None], -1).amax(1)


class TagNetwork(nn.Module):
    def __init__(self, meanings: Tensor, photos: int, layers: int, sides: Sequence[str] = SIDES) -> None:
        """`meanings` has the embedding of each tag's own words."""
        super().__init__()
        tags, width = meanings.shape
        self.centres = nn.Buffer(usual_centres().clone())
        self.attention = CoAttention(width, layers)
        self.memories = nn.ModuleDict({side: Memory(photos, tags, width) for side in sides})
        self.meanings, self.usual = nn.Buffer(meanings), nn.Buffer(torch.tensor([g for s in sides for g in GAINS[s]]))
        self.gains, self.bias = nn.Parameter(torch.ones_like(self.usual)), nn.Parameter(torch.tensor(BIAS))
        self.hidden, self.out = nn.Linear(len(self.usual), HIDDEN), nn.Parameter(torch.zeros(HIDDEN))

    @torch.no_grad()
    def forward(self, content: Content) -> tuple[Tensor, Tensor]:
        """Each tag's probability for each item, and how far the tagged photos that look like it bear that out."""
        clues = self._clues(content)
        return torch.sigmoid(self._logits(clues)), clues[..., 0]

    def fit(self, content: Content, labels: Tensor, progress: Progress) -> None:
        count = len(labels)

        def attention_loss() -> Tensor:
            batch = torch.randperm(count)[:BATCH]
            return self._loss(self._clues(content[batch], labels[batch]), labels[batch], labels[batch].sum(0), count)

        def weighing_loss() -> Tensor:
            batch = torch.randperm(count)[:WEIGHING_BATCH]
            return self._loss(clues[batch], labels[batch], uses, count)

        if self.attention.layers:
            train(self, attention_loss, EPOCHS * math.ceil(count / BATCH), RATE, progress)
        # The clues of all the photos are stronger than those of a batch, so they are weighed again.
        with torch.no_grad():
            clues, uses = self._clues(content, labels), labels.sum(0)
        train(self, weighing_loss, WEIGHING_STEPS, WEIGHING_RATE, progress)

    def _clues(self, content: Content, labels: Tensor | None = None) -> Tensor:
        parts = [self.attention(content[start : start + BATCH]) for start in range(0, len(content), BATCH)]
        vectors = dict(zip(SIDES, map(torch.cat, zip(*parts, strict=True)), strict=True))
        clues = (
            memory(vectors[side], getattr(content, side), self.meanings, labels)
            for side, memory in self.memories.items()
        )
        return torch.stack([clue for of_side in clues for clue in of_side], -1)

    def _logits(self, clues: Tensor) -> Tensor:
        scaled = clues * self.usual
        return (scaled * self.gains).sum(-1) + (torch.tanh(self.hidden(scaled)) * self.out).sum(-1) + self.bias

    def _loss(self, clues: Tensor, labels: Tensor, uses: Tensor, count: int) -> Tensor:
        # Without this photo, a tag that only it has would be unknown, so it counts as neither right nor wrong.
        is_known = (uses > labels).float()
        error = binary_cross_entropy_with_logits(self._logits(clues), labels, is_known, reduction="sum") / len(labels)
        size = self.hidden.weight.square().sum() + self.out.square().sum()
        return error + (PULL * (self.gains - 1).square().sum() + DECAY * size / count) / count


def fit_network(
    content: Content,
    labels: Tensor,
    meanings: Tensor,
    layers: int,
    seed: int,
    progress: Progress,
    sides: Sequence[str] = SIDES,
) -> TagNetwork:
    """On the device that `labels` is on."""
    with seeded(seed):
        network = TagNetwork(meanings, len(labels), layers, sides).to(labels.device)
        network.fit(content.to(labels.device), labels, progress)
    return network
