"""A caption in a text file beside each photo, as training tools expect."""

from collections.abc import Iterator
from functools import partial

from album_caption.errors import UnreadableError
from album_caption.export.edits import Change, Edit
from album_caption.export.job import Job
from album_caption.export.names import with_suffix
from album_caption.export.text import one_line


def changes(job: Job) -> Iterator[Change]:
    captioned = set()
    for file, caption in job.captions.items():
        name = with_suffix(file, ".txt")
        captioned.add(name)
        yield Edit(job.target(name), strip, partial(_add, caption))
    hidden = {with_suffix(file, ".txt") for file in job.album.hidden}
    for name in sorted(hidden - captioned):
        yield Edit(job.target(name), strip)


def strip(data: bytes) -> bytes:
    """The file has no room for a mark, so only its record can tell that it is ours."""
    return data


def _add(caption: str, theirs: bytes | None, present: bytes | None) -> bytes:
    if theirs is not None:
        raise UnreadableError("it was written or edited by someone else")
    return f"{one_line(caption)}\n".encode()
