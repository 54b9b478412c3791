"""What a search can be asked for, and what it gives."""

from dataclasses import dataclass
from typing import Literal

from album_caption.photo import Skipped

By = Literal["meaning", "objects", "details"]
Kind = Literal["files", "photos", "videos", "albums"]


@dataclass(frozen=True, slots=True)
class Match:
    file: str
    """A photo, a video or an album's folder, as reached from the library's path."""
    score: float


@dataclass(frozen=True, slots=True)
class Matches:
    query: str
    matches: tuple[Match, ...]
    """The best first."""
    skipped: tuple[Skipped, ...] = ()
    """The library's files that cannot be read, and so were not searched."""
