"""Training the fusion classifier on cached features."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from album_caption.classes.fusion import SIDES

WIDTH = 128
STEPS, BATCH = 600, 128
SIDE_DROPOUT = (0.15, 0.5)
"""How often the image and the text are left out, so that the fused layer learns to do with one."""
MISMATCH = 0.1
"""How often a photo gets another's text, so that it also learns to doubt one."""

Fuse = Callable[[Tensor, Tensor], Tensor]


class Network(nn.Module):
    """Both sides are projected into one space, where each has a prediction of its own, and are fused there."""

    def __init__(self, features: int, classes: int, fuse: Fuse = torch.maximum) -> None:
        super().__init__()
        self.fuse, self.dropout = fuse, nn.Dropout(0.3)
        self.image, self.text = (nn.Linear(features, WIDTH, bias=False) for _ in SIDES)
        self.image_head, self.text_head = (nn.Linear(WIDTH, classes) for _ in SIDES)
        self.head = nn.Linear(fuse(torch.zeros(1, WIDTH), torch.zeros(1, WIDTH)).shape[1], classes)

    def forward(self, images: Tensor, texts: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The fused scores, the image's and the text's. A missing side is zeros, which lose every maximum."""
        image, text = (self.dropout(layer(side).relu()) for layer, side in ((self.image, images), (self.text, texts)))
        return self.head(self.fuse(image, text)), self.image_head(image), self.text_head(text)

    def layers(self) -> dict[str, np.ndarray]:
        """What a prediction needs."""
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
    """`texts` is (photos, versions, features): a step takes one version, such as the draft or the photo's own text."""
    image, text, label = (torch.as_tensor(data, device=device) for data in (images, texts, labels))
    # Each class is drawn equally often, however many photos it has.
    odds = 1 / torch.bincount(label)[label]
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network = Network(images.shape[1], classes, fuse).to(device)
        optimiser = torch.optim.AdamW(network.parameters(), 3e-3, weight_decay=0.1)
        for _ in range(STEPS):
            rows, other = torch.multinomial(odds, 2 * BATCH, replacement=True).chunk(2)
            chance, doubt = torch.rand(2, BATCH, device=device)
            is_matched, version = doubt > MISMATCH, torch.randint_like(rows, text.shape[1])
            words = text[torch.where(is_matched, rows, other), version].float() * (chance > SIDE_DROPOUT[1])[:, None]
            has_text = words.any(1) & is_matched
            has_image = (chance < 1 - SIDE_DROPOUT[0]) | ~has_text
            scores = network(network.dropout(image[rows].float()) * has_image[:, None], words)
            losses = (cross_entropy(side, label[rows], reduction="none", label_smoothing=0.05) for side in scores)
            optimiser.zero_grad()
            sum(
                (loss * counts).mean() for loss, counts in zip(losses, (1, has_image, has_text), strict=True)
            ).backward()  # type: ignore[union-attr]
            optimiser.step()
    return network.eval()
