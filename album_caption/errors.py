"""The errors that a user can act on. The command line prints each as one line."""

from collections.abc import Sequence
from pathlib import Path


class AlbumCaptionError(Exception):
    """Something went wrong that the message explains."""


class UsageError(AlbumCaptionError):
    """An option has a value that cannot be used."""


class AlbumError(AlbumCaptionError):
    """One album failed; others in the same call can go on."""


class AllHiddenError(AlbumError):
    """Every photo of an album is hidden or rejected, so what was written for it must go."""

    def __init__(self, folder: Path, files: Sequence[str]) -> None:
        super().__init__(f"every photo in {folder} is hidden, rejected, archived or trashed; --pin shows one")
        self.folder = folder
        self.files = tuple(files)


class UnreadableError(AlbumCaptionError):
    """One file cannot be read; its album can go on."""


def missing_extra(extra: str) -> str:
    """The end of a message that says how to install an optional dependency."""
    return f"needs the extra '{extra}': install album-caption again with [{extra}], as in pip install '.[{extra}]'"


def first_line(error: BaseException) -> str:
    """What a library's exception says, short enough for a one-line message."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return str(error).strip().partition("\n")[0] or type(error).__name__
