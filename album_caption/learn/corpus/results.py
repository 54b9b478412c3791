"""What building weights reports."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Learned:
    """One class that was learned from the corpus."""

    name: str
    title: str
    photos: int
    words: tuple[str, ...]
    """The most telling first."""
