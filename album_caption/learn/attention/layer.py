"""Co-attention: the text picks out regions of the image, and what they show then picks out words.

After Zhang, Wang, Huang, Huang and Gong, "Hashtag Recommendation for Multimodal Microblog Using Co-Attention
Network", IJCAI 2017.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from album_caption.learn.attention.content import Content

HIDDEN = 16
SHARPNESS = 10.0
"""Logits for each unit of cosine between a part and its guide, before training."""
SHARE = 0.5
"""What the attended parts count for beside the whole, before training."""


class Attention(nn.Module):
    """A weighted mean of parts. Regions and words share a space, so their cosine guides it even untrained."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.part = nn.Linear(width, HIDDEN, bias=False)
        self.guide = nn.Linear(width, HIDDEN)
        self.score = nn.Parameter(torch.zeros(HIDDEN))
        self.sharpness = nn.Parameter(torch.tensor(1.0))
        self.share = nn.Parameter(torch.tensor(SHARE))

    def forward(self, parts: Tensor, mask: Tensor, guide: Tensor) -> Tensor:
        learned = torch.tanh(self.part(parts) + self.guide(guide)[:, None]) @ self.score
        cosines = (guide[:, None] @ parts.mT)[:, 0]
        logits = learned + SHARPNESS * self.sharpness * cosines
        weights = logits.masked_fill(~mask, -torch.inf).softmax(-1)
        return self.share * (weights[:, None] @ parts)[:, 0]


class CoAttention(nn.Module):
    """A stack of layers, each of which adds what it finds to the vectors that guide the next."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.layers = layers
        self.over_regions = nn.ModuleList(Attention(width) for _ in range(layers))
        self.over_words = nn.ModuleList(Attention(width) for _ in range(layers))

    def forward(self, content: Content) -> tuple[Tensor, Tensor]:
        """Compute a unit vector for each item's image, and one for its text."""
        image, text = content.image.whole, content.text.whole
        if not self.layers:
            return image, text
        regions, words = content.image.parts, content.text.parts
        for over_regions, over_words in zip(self.over_regions, self.over_words, strict=True):
            image = normalize(image + over_regions(*regions, text), dim=-1)
            text = normalize(text + over_words(*words, image), dim=-1)
        return image, text
