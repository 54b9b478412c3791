"""An album that is fit to publish, and what its files may be called."""

from dataclasses import dataclass
from pathlib import Path

from album_caption.album import Album
from album_caption.export.names import out_name, path_hash
from album_caption.spelling import fold
from album_caption.story.audience import Audience
from album_caption.story.mentions import WORD


@dataclass(frozen=True, slots=True)
class Public:
    """An album that was worded for an audience."""

    album: Album
    audience: Audience

    @property
    def out_name(self) -> str:
        """What its files are called under --out."""
        name = self.album.folder.resolve().name
        return out_name(self.album.folder, name if self.audience.may_read(name) else "")

    def earlier(self, out: Path, ending: str) -> list[Path]:
        """What this album was called under `out` when more, or less, of its name could be shown."""
        whole, ending = fold(self.album.folder.resolve().name), f"-{path_hash(self.album.folder)}{ending}"
        # The hash alone is too short to tell.
        return [
            path
            for path in sorted(out.glob(f"*{ending}"))
            if not path.name.startswith(self.out_name)
            and all(fold(word) in whole or word == "album" for word in WORD.findall(path.name.removesuffix(ending)))
        ]
