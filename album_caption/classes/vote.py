"""The class of an event or album, from a soft vote by each of its photos."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from album_caption.album import UNKNOWN, Vote
from album_caption.classes.fusion import predict
from album_caption.classes.weights import Weights
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.photo import Photo
from album_caption.photos.prefetch import chunks
from album_caption.vectors import softmax

SHARPNESS = 100
"""Cosines are multiplied by this before the softmax, about as in SigLIP2's training."""
CENTRING = 0.5
"""How much of the corpus's mean photo is taken off each photo, so that no prompt wins by being vague."""
TRAINED = {"zero-shot": 0.0, "both": 0.5, "trained": 1.0}
"""The classifier's part in the vote on the classes that have prompts."""
DECISIVE = 0.8
DECISIVE_PHOTOS = 2
"""With this many decisive photos, and the share that it `needs`, a class takes the votes of those it includes."""
WEAK, WEAK_WHEN_FEW = 0.3, 0.5
"""A class needs WEAK + WEAK_WHEN_FEW / sqrt(photos) of the vote, since a few photos agree by chance."""
HINT = 0.25
"""What a class gains from being named by the folder, if the photos give it a tenth of their vote."""

Ballots = Mapping[Photo, np.ndarray]
"""Each photo's probabilities of the classes in the weights' order, and last of no class."""


def cast_ballots(
    photos: Sequence[Photo], embeddings: Embeddings, weights: Weights, drafts: Mapping[Photo, str] | None = None
) -> dict[Photo, np.ndarray]:
    """`drafts` are the captions that some of the photos have."""
    ballots: dict[Photo, np.ndarray] = {}
    for part in chunks(photos, 1024):
        vectors = vectors_of(part, embeddings)
        cast = _zero_shot(vectors, weights)
        if weights.classifier:
            texts = [(drafts or {}).get(photo, "") for photo in part]
            cast = _with_trained(cast, predict(vectors - weights.centre, texts, weights), weights)
        ballots.update(zip(part, cast, strict=True))
    return ballots


def _zero_shot(vectors: np.ndarray, weights: Weights) -> np.ndarray:
    groups = [*(known.prompts for known in weights.classes.values()), weights.no_class]
    prompts = np.array([weights.vectors[prompt] for group in groups for prompt in group], dtype=np.float32)
    starts = np.cumsum([0, *map(len, groups[:-1])])
    scores = SHARPNESS * np.maximum.reduceat((vectors - CENTRING * weights.centre) @ prompts.T, starts, axis=1)
    return softmax(np.where(_learned(weights), -np.inf, scores))


def _with_trained(zero_shot: np.ndarray, trained: np.ndarray, weights: Weights) -> np.ndarray:
    """The classifier gives the learned classes their shares. Both votes divide the rest, and either can veto it."""
    learned = trained * _learned(weights)
    rest = 1 - learned.sum(1, keepdims=True)
    none = np.maximum(rest * zero_shot[:, -1:], trained[:, -1:])
    part = TRAINED[weights.vote]
    votes = (1 - part) * _shares(zero_shot[:, :-1]) + part * _shares((trained - learned)[:, :-1])
    return learned + np.hstack([(rest - none) * votes, none])


def _learned(weights: Weights) -> np.ndarray:
    return np.array([*(known.is_learned for known in weights.classes.values()), False])


def _shares(votes: np.ndarray) -> np.ndarray:
    return votes / np.maximum(votes.sum(1, keepdims=True), 1e-20)


def count_votes(photos: Sequence[Photo], ballots: Ballots, weights: Weights, hints: Collection[str] = ()) -> Vote:
    """A few photos of a cake make the many photos of a meal count for a birthday."""
    cast = np.array([ballots[photo] for photo in photos])[:, :-1]
    shares = dict(zip(weights.classes, cast.mean(0).tolist(), strict=True))
    support = {}
    for (name, known), decisive in zip(weights.classes.items(), (cast > DECISIVE).sum(0), strict=True):
        claim = min(1.0, float(decisive) / max(DECISIVE_PHOTOS, known.needs * len(photos))) ** 2
        hinted = min(1.0, shares[name] / 0.1) if name in hints else 0.0
        included = sum(shares.get(other, 0.0) for other in known.includes)
        support[name] = shares[name] + max(claim, hinted) * included + HINT * hinted
    ranked = sorted(support.items(), key=lambda item: -item[1])
    leading = tuple((name, round(min(1.0, share), 3)) for name, share in ranked[:4])
    name, confidence = leading[0]
    return Vote(name if confidence >= WEAK + WEAK_WHEN_FEW / len(photos) ** 0.5 else UNKNOWN, confidence, leading)


def share_for(name: str, ballot: np.ndarray, weights: Weights, *, or_included: bool = False) -> float:
    """How much one photo votes for a class."""
    if name not in weights.classes:
        return 0.0
    wanted = {name, *(weights.classes[name].includes if or_included else ())}
    return float(sum(share for known, share in zip(weights.classes, ballot, strict=False) if known in wanted))
