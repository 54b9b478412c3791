"""What learning a taste and recommending give."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Recommendation:
    album: str
    score: float
    """Higher is better. Only the scores of one call can be compared."""
    because: str
    """The liked album that gave most of the score."""


@dataclass(frozen=True, slots=True)
class LearnedTaste:
    users: int
    likes: int
    albums: int
    """The number of albums that have a like."""
