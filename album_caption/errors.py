"""The errors that a user can act on. The command line prints each as one line."""


class AlbumCaptionError(Exception):
    """Something went wrong that the message explains."""


class UsageError(AlbumCaptionError):
    """An option has a value that cannot be used."""


class AlbumError(AlbumCaptionError):
    """One album failed; others in the same call can go on."""


class UnreadableError(AlbumCaptionError):
    """One file cannot be read; its album can go on."""


def missing_extra(extra: str) -> str:
    return f"needs the extra '{extra}': pip install '.[{extra}]' in the checkout"


def first_line(error: BaseException) -> str:
    """What a library's exception says, short enough for a one-line message."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return str(error).strip().partition("\n")[0] or type(error).__name__
