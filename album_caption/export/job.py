"""What a writer is given."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from album_caption.album import Album
from album_caption.photos.kinds import extension

WEB_KINDS = ("jpg", "jpeg", "png", "gif", "webp")
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028\u2029\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Job:
    album: Album
    captions: Mapping[str, str]
    """By file: those of the key photos, or of all."""
    out: Path | None = None
    """The folder that takes the place of the album's."""
    tags: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By file: each photo's own."""

    def target(self, file: str) -> Path:
        return (self.out or self.album.folder) / file

    def seed(self, file: str) -> Path | None:
        """The person's own file, of which the one under `out` is a merged copy."""
        return path if self.out and os.path.lexists(path := self.album.folder / file) else None

    @property
    def gallery_captions(self) -> dict[str, str]:
        """Galleries show a caption from the photo itself, unless ours takes its place."""
        photos = (photo for photo in self.album.photos if not photo.metadata.captions)
        return {photo.file: one_line(self.captions[photo.file]) for photo in photos if photo.file in self.captions}

    @property
    def gallery_cover(self) -> str | None:
        """The cover, or the first key photo if galleries cannot open that."""
        files = (self.album.cover or "", *(key.file for key in self.album.key_photos))
        return next((file for file in files if extension(file) in WEB_KINDS and storable(file) == file), None)


def one_line(text: str) -> str:
    return storable(" ".join(text.split()))


def storable(text: str) -> str:
    """Without the characters that XML, YAML or UTF-8 cannot hold."""
    return _NOT_TEXT.sub("\N{REPLACEMENT CHARACTER}", text)


def with_suffix(file: str, suffix: str) -> str:
    return file.rpartition(".")[0] + suffix
