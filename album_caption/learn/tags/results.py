"""What learning and suggesting tags give."""

from dataclasses import dataclass

from album_caption.photo import Skipped


@dataclass(frozen=True, slots=True)
class LearnedTags:
    photos: int
    tags: dict[str, int]
    """How many of the photos have each tag, commonest first."""
    names: tuple[str, ...]
    """The tags that might name a person, place or date. An album gets these only if its metadata agrees."""
    skipped: tuple[Skipped, ...]


@dataclass(frozen=True, slots=True)
class ScoredTag:
    tag: str
    score: float
    """The probability that the user would give the photo this tag."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    file: str
    tags: tuple[ScoredTag, ...]
