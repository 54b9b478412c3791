"""What a writer is given."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from album_caption.album import Album
from album_caption.story.audience import Audience

if TYPE_CHECKING:
    from album_caption.export.index import Indexes


@dataclass(frozen=True, slots=True)
class WritingOptions:
    """What holds for all albums of a run."""

    formats: tuple[str, ...] = ()
    out: Path | None = None
    dry_run: bool = False
    explain: bool = False
    lightroom: bool = False
    by_trip: bool = False


@dataclass(frozen=True, slots=True)
class Job:
    """One album to write in one format."""

    album: Album
    """Worded for the audience. It has no events if all its photos are hidden."""
    audience: Audience
    captions: Mapping[str, str]
    """By file: those of the key photos, or of all."""
    destination: Path
    """The format's one file, or the folder for its files."""
    within: Path | None
    """The folder that was split into albums, if any."""
    options: WritingOptions
    indexes: "Indexes"
    photo_tags: Callable[[], Mapping[str, Sequence[str]]]
    """Gives each photo's own tags, by file."""
    has_albums_below: Callable[[], bool]
    """Tells whether its subfolders are albums of their own."""

    def target(self, file: str) -> Path:
        return self.destination / file

    def seed(self, file: str) -> Path | None:
        """The person's own file, of which the one under --out is a merged copy."""
        path = self.album.folder / file
        if self.options.out and os.path.lexists(path):
            return path
        return None
