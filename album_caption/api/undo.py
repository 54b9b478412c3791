"""Taking back what was written."""

from os import PathLike
from pathlib import Path

from album_caption.export.edits import Outcome
from album_caption.photos.scan import check_folder


def undo(folder: str | PathLike[str], *, dry_run: bool = False) -> list[Outcome]:
    """Take back what a `Writer` added in and under `folder`, but nothing that a person wrote or edited."""
    from album_caption.export.undo import take_back

    check_folder(Path(folder))
    return list(take_back(Path(folder), dry_run=dry_run))
