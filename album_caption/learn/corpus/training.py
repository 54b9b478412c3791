"""Training the fusion classifier on cached features."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

WIDTH = 128
STEPS = 600
BATCH = 128
IMAGE_DROPOUT = 0.15
TEXT_DROPOUT = 0.5
"""How often the image and the text are left out, so that the fused layer learns to do with one."""
MISMATCH = 0.1
"""How often a photo gets another's text, so that it also learns to doubt one."""

Fuse = Callable[[Tensor, Tensor], Tensor]


class Network(nn.Module):
    """Both sides are projected into one space, where each has a prediction of its own, and are fused there."""

    def __init__(self, features: int, classes: int, fuse: Fuse = torch.maximum) -> None:
        super().__init__()
        self.fuse = fuse
        self.dropout = nn.Dropout(0.3)
        self.image = nn.Linear(features, WIDTH, bias=False)
        self.text = nn.Linear(features, WIDTH, bias=False)
        self.image_head = nn.Linear(WIDTH, classes)
        self.text_head = nn.Linear(WIDTH, classes)
        fused_width = fuse(torch.zeros(1, WIDTH), torch.zeros(1, WIDTH)).shape[1]
        self.head = nn.Linear(fused_width, classes)

    def forward(self, images: Tensor, texts: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Compute the fused scores, the image's and the text's. A missing side is zeros, which lose every maximum."""
        image = self.dropout(self.image(images).relu())
        text = self.dropout(self.text(texts).relu())
        return self.head(self.fuse(image, text)), self.image_head(image), self.text_head(text)

    def layers(self) -> dict[str, np.ndarray]:
        """Export the matrices that a prediction needs."""
        weights = {
            "image": self.image.weight,
            "text": self.text.weight,
            "head": self.head.weight,
            "bias": self.head.bias,
        }
        return {name: weight.detach().cpu().numpy() for name, weight in weights.items()}


def train(
    images: np.ndarray, texts: np.ndarray, labels: np.ndarray, classes: int, device: str, fuse: Fuse = torch.maximum
) -> Network:
    """Train a network. `texts` is (photos, versions, features), and each step draws one version for a photo."""
    image = torch.as_tensor(images, device=device)
    text = torch.as_tensor(texts, device=device)
    label = torch.as_tensor(labels, device=device)
    # Each class is drawn equally often, however many photos it has.
    odds = 1 / torch.bincount(label)[label]
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network = Network(images.shape[1], classes, fuse).to(device)
        optimiser = torch.optim.AdamW(network.parameters(), 3e-3, weight_decay=0.1)
        for _ in range(STEPS):
            optimiser.zero_grad()
            _batch_loss(network, image, text, label, odds).backward()
            optimiser.step()
    return network.eval()


def _batch_loss(network: Network, images: Tensor, texts: Tensor, labels: Tensor, odds: Tensor) -> Tensor:
    """Draw a batch, drop or swap some of its sides, and sum the losses of the three predictions."""
    rows, other_rows = torch.multinomial(odds, 2 * BATCH, replacement=True).chunk(2)
    dropout_draw, mismatch_draw = torch.rand(2, BATCH, device=images.device)
    versions = torch.randint_like(rows, texts.shape[1])

    is_matched = mismatch_draw > MISMATCH
    text = texts[torch.where(is_matched, rows, other_rows), versions].float()
    text = text * (dropout_draw > TEXT_DROPOUT)[:, None]
    has_text = text.any(1) & is_matched
    has_image = (dropout_draw < 1 - IMAGE_DROPOUT) | ~has_text
    image = network.dropout(images[rows].float()) * has_image[:, None]

    def losses(scores: Tensor) -> Tensor:
        return cross_entropy(scores, labels[rows], reduction="none", label_smoothing=0.05)

    fused, by_image, by_text = network(image, text)
    return losses(fused).mean() + (losses(by_image) * has_image).mean() + (losses(by_text) * has_text).mean()
