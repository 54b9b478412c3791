"""The recommender's network: each candidate attends to the liked albums, from text and image to text and image.

After the news recommender MM-Rec, with embeddings of the albums that have likes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence

from album_caption.learn.attention.content import Content, usual_centres
from album_caption.learn.attention.layer import CoAttention
from album_caption.learn.attention.training import seeded, train
from album_caption.progress import Progress

PAIRINGS = ((0.5, 0.125), (0.125, 0.25))
"""What a candidate's image and text (rows) count for against a liked album's image and text, before training."""
SHARPNESS, SCALE = 5.0, 10.0
"""Logits for each unit of cosine: in the attention over liked albums, and in the score."""
WIDTH, EMBEDDING = 96, 32
"""The directions of content that a trained network keeps, and the size of an album's learned embedding."""
USERS, HISTORY, NEXT, NEGATIVES = 48, 30, 5, 100
"""A step draws this many users, each with a run of likes, the likes that came next, and albums not liked."""
EPOCHS, MAX_STEPS, RATE, DECAY, PULL = 6, 4000, 0.02, 1.0, 5.0
"""These and the rest were chosen on the validation split of benchmarks/taste.py."""
PAIRS_AT_ONCE, ALBUMS_AT_ONCE = 1 << 20, 512

Pairings = Sequence[Sequence[float]]


@dataclass(frozen=True, slots=True)
class Design:
    layers: int = 1
    pairings: Pairings = PAIRINGS
    """One that is 0 stays 0."""
    embeddings: bool = True


USUAL = Design()


class TasteNetwork(nn.Module):
    """With `known` at 0 it needs no training. Album 0 stands for all those that nobody has liked."""

    def __init__(self, basis: Tensor, known: int, design: Design) -> None:
        super().__init__()
        self.basis, self.pairings = nn.Buffer(basis), nn.Buffer(SCALE * torch.tensor(design.pairings))
        self.centres = nn.Buffer(usual_centres().clone())
        self.attention = CoAttention(basis.shape[1], design.layers)
        self.gains, self.sharpness = nn.Parameter(torch.ones(2, 2)), nn.Parameter(torch.ones(2, 2))
        self.embeddings = nn.Embedding.from_pretrained(torch.zeros(known + 1, EMBEDDING), freeze=False, padding_idx=0)
        self.popularity, self.popularity_gain = nn.Buffer(torch.zeros(known + 1)), nn.Parameter(torch.tensor(1.0))

    def project(self, content: Content) -> Content:
        if self.basis.shape[0] == self.basis.shape[1]:
            return content
        sides = (content.image, content.text)
        return Content(*(rows.map(lambda table: normalize(table @ self.basis, dim=-1)) for rows in sides))

    def encode(self, projected: Content) -> Tensor:
        """(albums, 2, width): each album's image and text."""
        starts = range(0, len(projected), ALBUMS_AT_ONCE)
        return torch.cat([torch.stack(self.attention(projected[i : i + ALBUMS_AT_ONCE]), 1) for i in starts])

    def forward(self, albums: Tensor, ids: Tensor, candidates: Tensor, liked: Tensor) -> tuple[Tensor, Tensor]:
        """Scores (users, candidates), and each liked album's part in them (users, candidates, liked).

        `candidates` and `liked` have a row for each user, of positions in `albums` and `ids`. -1 pads `liked`.
        """
        present, liked = (liked >= 0)[:, None], liked.clamp(min=0)
        theirs, mine = (albums.index_select(0, rows.flatten()).unflatten(0, rows.shape) for rows in (candidates, liked))
        cosines = torch.einsum("ucmd,ulnd->mnucl", theirs, mine)
        logits = SHARPNESS * self.sharpness[..., None, None, None] * cosines
        attended = logits.masked_fill(~present, -torch.inf).softmax(-1) * cosines
        parts = ((self.pairings * self.gains)[..., None, None, None] * attended).sum((0, 1))
        together = self.embeddings(ids[candidates]) @ self.embeddings(ids[liked]).mT
        parts = parts + together * present / present.sum(-1, keepdim=True)
        return parts.sum(-1) + self.popularity_gain * self.popularity[ids[candidates]], parts.masked_fill(
            ~present, -torch.inf
        )

    @torch.no_grad()
    def rank(self, albums: Tensor, ids: Tensor, liked: Sequence[int]) -> tuple[Tensor, Tensor]:
        """Every album's score for one viewer, and the liked album that gave most of it."""
        mine, scores, reasons = torch.tensor([liked], device=ids.device), [], []
        for candidates in torch.arange(len(ids), device=ids.device).split(max(1, PAIRS_AT_ONCE // len(liked))):
            score, parts = self(albums, ids, candidates[None], mine)
            scores.append(score[0])
            reasons.append(mine[0, parts[0].argmax(-1)])
        return torch.cat(scores).cpu(), torch.cat(reasons).cpu()


def fit_network(
    content: Content, histories: Sequence[Sequence[int]], design: Design, seed: int, progress: Progress
) -> tuple[TasteNetwork, Tensor]:
    """The network, and each album's id in it. `histories` are positions in `content`, earliest like first."""
    device = content.image.table.device
    likes = torch.bincount(torch.tensor([album for history in histories for album in history]), minlength=len(content))
    is_known = (likes > 0) & design.embeddings
    ids = (is_known.cumsum(0) * is_known).to(device)
    runs = [torch.tensor(history) for history in histories if len(history) > 1]
    with seeded(seed):
        network = TasteNetwork(_main_directions(content), int(is_known.sum()), design)
        nn.init.normal_(network.embeddings.weight[1:], std=0.03)
        network.popularity[1:] = likes[is_known].log1p()
        projected, total = network.to(device).project(content), int(likes.sum())

        def loss() -> Tensor:
            liked, candidates, counts = _draw(runs, len(content))
            # Only the albums that were drawn are encoded, so a step takes no longer in a large library.
            drawn, places = torch.cat([liked.clamp(min=0), candidates], 1).to(device).unique(return_inverse=True)
            mine = places[:, : liked.shape[1]].masked_fill(liked.to(device) < 0, -1)
            scores, _ = network(network.encode(projected[drawn]), ids[drawn], places[:, liked.shape[1] :], mine)
            counts = counts.to(device)
            others = scores[:, NEXT:].masked_fill(~counts[:, NEXT:], -1e4).logsumexp(1, keepdim=True)
            misses = nn.functional.softplus(others - scores[:, :NEXT])[counts[:, :NEXT]]
            drift = sum(
                (gain - 1).square().sum() for gain in (network.gains, network.sharpness, network.popularity_gain)
            )
            return misses.mean() + (DECAY * network.embeddings.weight.square().sum() + PULL * drift) / total

        train(network, loss, min(MAX_STEPS, 20 + EPOCHS * total // (USERS * NEXT)), RATE, progress)
    return network, ids


def _draw(runs: Sequence[Tensor], albums: int) -> tuple[Tensor, Tensor, Tensor]:
    """Runs of likes; the next likes followed by random albums; and which of those candidates count."""
    liked, candidates, counts = [], [], []
    for user in torch.multinomial(torch.tensor([len(run) ** 0.5 for run in runs]), USERS, replacement=True).tolist():
        run = runs[user]
        cut, negatives = int(torch.randint(1, len(run), ())), torch.randint(albums, (NEGATIVES,))
        following = torch.arange(cut, cut + NEXT)
        liked.append(run[torch.randperm(cut)[:HISTORY]])
        candidates.append(torch.cat([run[following.clamp(max=len(run) - 1)], negatives]))
        counts.append(torch.cat([following < len(run), ~torch.isin(negatives, run)]))
    return pad_sequence(liked, batch_first=True, padding_value=-1), torch.stack(candidates), torch.stack(counts)


def _main_directions(content: Content) -> Tensor:
    """Where the library's images and texts differ most. Training in these alone is several times as quick."""
    wholes = torch.cat([content.image.whole, content.text.whole]).cpu()
    return torch.linalg.eigh(wholes.T @ wholes).eigenvectors[:, -WIDTH:].contiguous()
