"""The recommender's network: each candidate attends to the liked albums, from text and image to text and image.

After the news recommender MM-Rec, with embeddings of the albums that have likes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, softplus
from torch.nn.utils.rnn import pad_sequence

from album_caption.learn.attention.content import Content, usual_centres
from album_caption.learn.attention.layer import CoAttention
from album_caption.learn.attention.training import seeded, train
from album_caption.progress import Progress

# All these were chosen on the validation split of benchmarks/taste.py.
PAIRINGS = ((0.5, 0.125), (0.125, 0.25))
"""What a candidate's image and text (rows) count for against a liked album's image and text, before training."""
SHARPNESS = 5.0
"""The logits for each unit of cosine, in the attention over liked albums."""
SCALE = 10.0
"""The score for each unit of cosine."""
COMPONENTS = 96
"""The number of principal directions of the content that a trained network keeps."""
EMBEDDING = 32
"""The size of an album's learned embedding."""

# A training step draws some users, each with earlier likes, the likes that came next, and albums not liked.
USERS = 48
HISTORY = 30
POSITIVES = 5
NEGATIVES = 100

EPOCHS = 6
MAX_STEPS = 4000
LEARNING_RATE = 0.02
WEIGHT_DECAY = 1.0
"""The regulariser of the albums' embeddings."""
GAIN_PENALTY = 5.0
"""The regulariser that holds the gains near 1."""

PAIRS_AT_ONCE = 1 << 20
ALBUMS_AT_ONCE = 512

Pairings = Sequence[Sequence[float]]


@dataclass(frozen=True, slots=True)
class Design:
    """The parts that a network has. benchmarks/taste.py compares designs."""

    layers: int = 1
    pairings: Pairings = PAIRINGS
    """The weights before training. One that is 0 stays 0."""
    embeddings: bool = True


DEFAULT_DESIGN = Design()


class TasteNetwork(nn.Module):
    """Scores albums for a viewer. The attributes' names are those of the tensors in a taste's file."""

    def __init__(self, basis: Tensor, known: int, design: Design) -> None:
        """`known` albums get an embedding. With none, it needs no training. Id 0 stands for all other albums."""
        super().__init__()
        self.basis = nn.Buffer(basis)
        self.pairings = nn.Buffer(SCALE * torch.tensor(design.pairings))
        self.centres = nn.Buffer(usual_centres().clone())
        self.attention = CoAttention(basis.shape[1], design.layers)
        self.gains = nn.Parameter(torch.ones(2, 2))
        self.sharpness = nn.Parameter(torch.ones(2, 2))
        self.embeddings = nn.Embedding.from_pretrained(torch.zeros(known + 1, EMBEDDING), freeze=False, padding_idx=0)
        self.popularity = nn.Buffer(torch.zeros(known + 1))
        self.popularity_gain = nn.Parameter(torch.tensor(1.0))

    def project(self, content: Content) -> Content:
        """Reduce the content to the network's principal directions."""

        def reduce(table: Tensor) -> Tensor:
            return normalize(table @ self.basis, dim=-1)

        if self.basis.shape[0] == self.basis.shape[1]:
            return content
        return Content(content.image.map(reduce), content.text.map(reduce))

    def encode(self, projected: Content) -> Tensor:
        """Compute each album's image and text vectors, as (albums, 2, width)."""
        batches = []
        for start in range(0, len(projected), ALBUMS_AT_ONCE):
            image, text = self.attention(projected[start : start + ALBUMS_AT_ONCE])
            batches.append(torch.stack([image, text], 1))
        return torch.cat(batches)

    def forward(self, albums: Tensor, ids: Tensor, candidates: Tensor, liked: Tensor) -> tuple[Tensor, Tensor]:
        """Compute the scores (users, candidates), and each liked album's part in them (users, candidates, liked).

        `candidates` and `liked` have a row for each user, of positions in `albums` and `ids`. -1 pads `liked`.
        """
        mask = (liked >= 0)[:, None]
        liked = liked.clamp(min=0)

        # By content: a candidate's image and text each attend to the liked images, and to the liked texts.
        cosines = torch.einsum("ucmd,ulnd->mnucl", _gather(albums, candidates), _gather(albums, liked))
        logits = SHARPNESS * self.sharpness[..., None, None, None] * cosines
        attended = logits.masked_fill(~mask, -torch.inf).softmax(-1) * cosines
        by_content = ((self.pairings * self.gains)[..., None, None, None] * attended).sum((0, 1))

        # By what the same people liked.
        affinity = self.embeddings(ids[candidates]) @ self.embeddings(ids[liked]).mT
        parts = by_content + affinity * mask / mask.sum(-1, keepdim=True)

        scores = parts.sum(-1) + self.popularity_gain * self.popularity[ids[candidates]]
        return scores, parts.masked_fill(~mask, -torch.inf)

    @torch.no_grad()
    def rank(self, albums: Tensor, ids: Tensor, liked: Sequence[int]) -> tuple[Tensor, Tensor]:
        """Compute every album's score for one viewer, and the liked album that gave most of it."""
        history = torch.tensor([liked], device=ids.device)
        batch_size = max(1, PAIRS_AT_ONCE // len(liked))
        scores, reasons = [], []
        for candidates in torch.arange(len(ids), device=ids.device).split(batch_size):
            score, parts = self(albums, ids, candidates[None], history)
            scores.append(score[0])
            reasons.append(history[0, parts[0].argmax(-1)])
        return torch.cat(scores).cpu(), torch.cat(reasons).cpu()

    def penalty(self) -> Tensor:
        """Compute the regularisation term."""
        drift = (self.gains - 1).square().sum()
        drift = drift + (self.sharpness - 1).square().sum()
        drift = drift + (self.popularity_gain - 1).square().sum()
        return WEIGHT_DECAY * self.embeddings.weight.square().sum() + GAIN_PENALTY * drift


def fit_network(
    content: Content, histories: Sequence[Sequence[int]], design: Design, seed: int, progress: Progress
) -> tuple[TasteNetwork, Tensor]:
    """Train a network, and return each album's id in it. `histories` are positions in `content`, earliest first."""
    device = content.image.table.device
    likes = torch.bincount(torch.tensor(list(chain.from_iterable(histories))), minlength=len(content))
    total = int(likes.sum())
    is_known = (likes > 0) & design.embeddings
    ids = (is_known.cumsum(0) * is_known).to(device)
    trainable = [torch.tensor(history) for history in histories if len(history) > 1]
    with seeded(seed):
        network = TasteNetwork(_principal_directions(content), int(is_known.sum()), design)
        nn.init.normal_(network.embeddings.weight[1:], std=0.03)
        network.popularity[1:] = likes[is_known].log1p()
        projected = network.to(device).project(content)

        def loss() -> Tensor:
            liked, candidates, is_valid = _draw_batch(trainable, len(content))
            error = _ranking_loss(network, projected, ids, liked.to(device), candidates.to(device), is_valid.to(device))
            return error + network.penalty() / total

        steps = min(MAX_STEPS, 20 + EPOCHS * total // (USERS * POSITIVES))
        train(network, loss, steps, LEARNING_RATE, progress)
    return network, ids


def _ranking_loss(
    network: TasteNetwork, projected: Content, ids: Tensor, liked: Tensor, candidates: Tensor, is_valid: Tensor
) -> Tensor:
    """Compute the softmax loss of each positive against its user's negatives."""
    # Only the albums that were drawn are encoded, so a step takes no longer in a large library.
    drawn, positions = torch.cat([liked.clamp(min=0), candidates], 1).unique(return_inverse=True)
    liked_positions, candidate_positions = positions.split([liked.shape[1], candidates.shape[1]], 1)
    liked_positions = liked_positions.masked_fill(liked < 0, -1)
    scores, _ = network(network.encode(projected[drawn]), ids[drawn], candidate_positions, liked_positions)
    negatives = scores[:, POSITIVES:].masked_fill(~is_valid[:, POSITIVES:], -1e4)
    losses = softplus(negatives.logsumexp(1, keepdim=True) - scores[:, :POSITIVES])
    return losses[is_valid[:, :POSITIVES]].mean()


def _draw_batch(histories: Sequence[Tensor], albums: int) -> tuple[Tensor, Tensor, Tensor]:
    """Draw users' earlier likes, their candidates (positives, then negatives), and which of those are valid."""
    odds = torch.tensor([len(history) ** 0.5 for history in histories])
    liked, candidates, is_valid = [], [], []
    for user in torch.multinomial(odds, USERS, replacement=True).tolist():
        history = histories[user]
        cut = int(torch.randint(1, len(history), ()))
        following = torch.arange(cut, cut + POSITIVES)
        positives = history[following.clamp(max=len(history) - 1)]
        negatives = torch.randint(albums, (NEGATIVES,))
        liked.append(history[torch.randperm(cut)[:HISTORY]])
        candidates.append(torch.cat([positives, negatives]))
        is_valid.append(torch.cat([following < len(history), ~torch.isin(negatives, history)]))
    return pad_sequence(liked, batch_first=True, padding_value=-1), torch.stack(candidates), torch.stack(is_valid)


def _gather(albums: Tensor, positions: Tensor) -> Tensor:
    return albums.index_select(0, positions.flatten()).unflatten(0, positions.shape)


def _principal_directions(content: Content) -> Tensor:
    """Find where the library's images and texts differ most. Training in these alone is several times as quick."""
    wholes = torch.cat([content.image.whole, content.text.whole]).cpu()
    return torch.linalg.eigh(wholes.T @ wholes).eigenvectors[:, -COMPONENTS:].contiguous()
