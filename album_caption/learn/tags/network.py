"""The tagger's network: co-attention, and over it a kernel ridge regression.

A softmax layer has to see each tag many times. Here a tag's odds follow from a few features, of the image and of
the text alike, and only the attention and the features' weights are trained. In training each photo is predicted
from the other photos alone (leave-one-out), so a few dozen are enough and the scores are probabilities.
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

# All these were chosen on the validation split of benchmarks/tags.py.
PRIOR_GAINS = {"image": (4.0, 0.7, 6.0, 5.0, 5.0), "text": (1.5, 0.3, 2.0, 2.0, 1.0)}
"""The logits for each unit of a side's features before training, in the order that `KernelRidge` gives them."""
PRIOR_BIAS = -6.0
HIDDEN = 12
GAIN_PENALTY = 3.0
"""The regulariser that holds the gains near their prior while there are few photos."""
WEIGHT_DECAY = 48.0
"""The regulariser that holds the hidden layer near zero while there are few photos."""
KERNEL_STEEPNESS = 2.0
RIDGE = 0.3

# Training the attention.
BATCH = 384
EPOCHS = 4
LEARNING_RATE = 0.01

# Training the head, which weighs the features.
HEAD_BATCH = 128
HEAD_STEPS = 600
HEAD_LEARNING_RATE = 0.05


def kernel(vectors: Tensor, others: Tensor) -> Tensor:
    """Give 1 for the same vector and 0 for an unrelated one, so that a photo unlike all known ones gets no tag."""
    return torch.expm1(KERNEL_STEEPNESS * vectors @ others.T) / math.expm1(KERNEL_STEEPNESS)


class KernelRidge(nn.Module):
    """A regression from the tagged photos' images, or from their texts, to their tags."""

    def __init__(self, photos: int, tags: int, width: int) -> None:
        super().__init__()
        self.vectors: Tensor = nn.Buffer(torch.zeros(photos, width, dtype=torch.float16))
        self.coefficients: Tensor = nn.Buffer(torch.zeros(photos, 2 * tags, dtype=torch.float16))

    def forward(self, vectors: Tensor, rows: Rows, tag_vectors: Tensor, labels: Tensor | None) -> list[Tensor]:
        """Compute the features, each (items, tags). Given `labels`, fit these items and predict each from the rest."""
        zero_shot = vectors @ tag_vectors.T
        if labels is None:
            estimates = kernel(vectors, self.vectors.float()) @ self.coefficients.float()
        else:
            estimates = self._fit(vectors, labels, zero_shot)
        support, expected_zero_shot = estimates.chunk(2, 1)
        best_parts = []
        for start in range(0, len(vectors), BATCH):
            best_parts.append(_best_part(rows[start : start + BATCH], tag_vectors))
        return [
            support,
            torch.asinh(20 * support),  # This tells weak support from none.
            zero_shot,
            torch.cat(best_parts),
            zero_shot - expected_zero_shot,  # This is what the tagged photos cannot have known.
        ]

    def _fit(self, vectors: Tensor, labels: Tensor, zero_shot: Tensor) -> Tensor:
        """Solve the regression, and return its leave-one-out estimates."""
        ridge = RIDGE * torch.eye(len(vectors), device=vectors.device)
        inverse = torch.linalg.inv(kernel(vectors, vectors) + ridge)
        targets = torch.cat([labels, zero_shot], 1)
        coefficients = inverse @ targets
        self.vectors = vectors.detach().half()
        self.coefficients = coefficients.detach().half()
        return targets - coefficients / inverse.diagonal()[:, None]


def _best_part(rows: Rows, tag_vectors: Tensor) -> Tensor:
    """Compute each tag's highest cosine with any of an item's regions or words."""
    parts, mask = rows.parts
    return (parts @ tag_vectors.T).masked_fill(~mask[..., None], -1).amax(1)


class TagNetwork(nn.Module):
    """The attributes' names are those of the tensors in a tagger's file, and so must stay."""

    def __init__(self, tag_vectors: Tensor, photos: int, layers: int, sides: Sequence[str] = SIDES) -> None:
        """`tag_vectors` has the embedding of each tag's own words."""
        super().__init__()
        tags, width = tag_vectors.shape
        prior_gains: list[float] = []
        for side in sides:
            prior_gains += PRIOR_GAINS[side]
        self.centres = nn.Buffer(usual_centres().clone())
        self.attention = CoAttention(width, layers)
        self.memories = nn.ModuleDict({side: KernelRidge(photos, tags, width) for side in sides})
        self.meanings = nn.Buffer(tag_vectors)
        self.usual = nn.Buffer(torch.tensor(prior_gains))
        self.gains = nn.Parameter(torch.ones(len(prior_gains)))
        self.bias = nn.Parameter(torch.tensor(PRIOR_BIAS))
        self.hidden = nn.Linear(len(prior_gains), HIDDEN)
        self.out = nn.Parameter(torch.zeros(HIDDEN))

    @torch.no_grad()
    def forward(self, content: Content) -> tuple[Tensor, Tensor]:
        """Predict each tag's probability for each item, and its support from the tagged photos that look like it."""
        features = self._features(content)
        return torch.sigmoid(self._logits(features)), features[..., 0]

    def fit(self, content: Content, labels: Tensor, progress: Progress) -> None:
        count = len(labels)

        def attention_loss() -> Tensor:
            batch = torch.randperm(count)[:BATCH]
            features = self._features(content[batch], labels[batch])
            return self._loss(features, labels[batch], labels[batch].sum(0), count)

        if self.attention.layers:
            train(self, attention_loss, EPOCHS * math.ceil(count / BATCH), LEARNING_RATE, progress)

        # The features from all the photos are stronger than those from a batch, so the head is trained again.
        with torch.no_grad():
            all_features = self._features(content, labels)
        uses = labels.sum(0)

        def head_loss() -> Tensor:
            batch = torch.randperm(count)[:HEAD_BATCH]
            return self._loss(all_features[batch], labels[batch], uses, count)

        train(self, head_loss, HEAD_STEPS, HEAD_LEARNING_RATE, progress)

    def _features(self, content: Content, labels: Tensor | None = None) -> Tensor:
        """Compute the features of all sides, as (items, tags, features)."""
        images, texts = [], []
        for start in range(0, len(content), BATCH):
            image, text = self.attention(content[start : start + BATCH])
            images.append(image)
            texts.append(text)
        inputs = {"image": (torch.cat(images), content.image), "text": (torch.cat(texts), content.text)}
        features = []
        for side, regression in self.memories.items():
            vectors, rows = inputs[side]
            features += regression(vectors, rows, self.meanings, labels)
        return torch.stack(features, -1)

    def _logits(self, features: Tensor) -> Tensor:
        scaled = features * self.usual
        linear = (scaled * self.gains).sum(-1)
        correction = (torch.tanh(self.hidden(scaled)) * self.out).sum(-1)
        return linear + correction + self.bias

    def _loss(self, features: Tensor, labels: Tensor, uses: Tensor, count: int) -> Tensor:
        # Without this photo, a tag that only it has would be unknown, so it counts as neither right nor wrong.
        is_known = (uses > labels).float()
        logits = self._logits(features)
        error = binary_cross_entropy_with_logits(logits, labels, is_known, reduction="sum") / len(labels)
        size = self.hidden.weight.square().sum() + self.out.square().sum()
        drift = (self.gains - 1).square().sum()
        return error + (GAIN_PENALTY * drift + WEIGHT_DECAY * size / count) / count


def fit_network(
    content: Content,
    labels: Tensor,
    tag_vectors: Tensor,
    layers: int,
    seed: int,
    progress: Progress,
    sides: Sequence[str] = SIDES,
) -> TagNetwork:
    """Train a network, on the device that `labels` is on."""
    with seeded(seed):
        network = TagNetwork(tag_vectors, len(labels), layers, sides).to(labels.device)
        network.fit(content.to(labels.device), labels, progress)
    return network
