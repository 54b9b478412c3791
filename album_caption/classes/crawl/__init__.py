"""Downloading openly licensed photos into a folder for each class."""

from dataclasses import dataclass
from typing import Literal

Source = Literal["commons", "flickr"]
MAX_PER_CLASS = 100_000


@dataclass(frozen=True, slots=True)
class Crawled:
    """What one run did for one class."""

    name: str
    photos: int
    """How many crawled photos its folder now holds."""
    new: int
    duplicates: int
    failed: int
