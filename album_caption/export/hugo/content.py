"""A site's content folder as Hugo sees it."""

import os
from contextlib import suppress
from pathlib import Path

from album_caption.errors import UnreadableError
from album_caption.export import lines
from album_caption.export.edits import read
from album_caption.export.hugo.front_matter import Page, Table
from album_caption.export.job import Job

LEAF = "index.md"
BRANCH = "_index.md"
"""The file of a folder with albums below it, which a leaf would make mere files of its own."""


def names_in(folder: Path) -> list[str]:
    with suppress(OSError):
        return sorted(name for name in os.listdir(folder) if not is_ignored(name))  # noqa: PTH208
    return []


def is_ignored(file: str) -> bool:
    """Whether Hugo passes over this file."""
    return any(part.startswith((".", "#")) or part.endswith("~") for part in file.split("/"))


def their_values(path: Path) -> Table:
    """The front matter that a person wrote in this file."""
    with suppress(UnreadableError, OSError):  # Its own edit will report it.
        return Page.of(lines.strip(read(path) or b"")).values
    return {}


def folders_above(job: Job) -> list[Path]:
    """From the album's parent up to the folder that was split into albums."""
    if not job.within:
        return []
    return [job.within / way for way in job.album.folder.relative_to(job.within).parents]
