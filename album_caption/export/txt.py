"""A caption in a text file beside each photo, as training tools expect."""

from collections.abc import Iterator
from functools import partial

from album_caption.errors import UnreadableError
from album_caption.export.edits import Edit
from album_caption.export.job import Job, one_line, with_suffix


def edits(job: Job) -> Iterator[Edit]:
    for file, caption in job.captions.items():
        yield Edit(job.target(with_suffix(file, ".txt")), strip, partial(_add, caption))


def strip(data: bytes) -> bytes:
    """The file has no room for a mark, so only its record can tell that it is ours."""
    return data


def _add(caption: str, theirs: bytes | None, present: bytes | None) -> bytes:
    if theirs is not None:
        raise UnreadableError("it was written or edited by someone else")
    return f"{one_line(caption)}\n".encode()
