"""Files that are wholly ours. Each carries a checksum, by which we know that nobody has edited it."""

import hashlib
import re
from pathlib import Path

from album_caption.errors import UnreadableError
from album_caption.export.edits import Edit

# A file of ours carries the hash that it has with this in the hash's place.
BLANK = "album-caption:" + "0" * 16
SIGNATURE = f"<!-- Written by album-caption, which will not replace it once you edit it. {BLANK} -->"
CHECKSUM = re.compile(rb"album-caption:[0-9a-f]{16}")


def edit(path: Path, text: str) -> Edit:
    """`text` holds BLANK."""

    def add(theirs: bytes | None, present: bytes | None) -> bytes:
        if theirs is not None:
            raise UnreadableError("it was written or edited by someone else, so it is kept; move it, or use --out")
        # A file's name need not be UTF-8.
        return _signed(text.encode(errors="backslashreplace"))

    return Edit(path, strip, add, is_needed=True)


def strip(data: bytes) -> bytes | None:
    # Git may have changed the line ends.
    text = data.replace(b"\r\n", b"\n")
    return None if CHECKSUM.search(text) and _signed(text) == text else data


def _signed(data: bytes) -> bytes:
    blank = CHECKSUM.sub(BLANK.encode(), data)
    return blank.replace(BLANK.encode(), f"album-caption:{hashlib.sha256(blank).hexdigest()[:16]}".encode())
