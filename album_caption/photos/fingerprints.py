"""What identifies a photo's content. The register of people stores fingerprints, so a change needs a migration.

A fingerprint is 32 hexadecimal digits from the file's size and three samples of it, which is quick.
Two things alter it:

- If a file with the same samples but other content was seen first, the second half comes from the whole file.
- If a sidecar turns the photo, one more digit says how, since all that is computed from the pixels then differs.
"""

import hashlib
from typing import BinaryIO

from album_caption.photo import CONTENT_DIGITS

SAMPLE_BYTES = 1 << 15

_HALF = CONTENT_DIGITS // 2


def sampled_fingerprint(file: BinaryIO, extension: str) -> str:
    size = file.seek(0, 2)
    starts = [0, size // 2, size - SAMPLE_BYTES]
    if is_sampled_whole(size, extension):
        starts = list(range(0, size, SAMPLE_BYTES))
    hashed = hashlib.sha256(str(size).encode())
    for start in starts:
        file.seek(start)
        hashed.update(file.read(SAMPLE_BYTES))
    return hashed.hexdigest()[:CONTENT_DIGITS]


def is_sampled_whole(size: int, extension: str) -> bool:
    return size <= 3 * SAMPLE_BYTES or extension in ("tif", "tiff", "bmp")


def have_same_samples(fingerprint: str, other: str) -> bool:
    return fingerprint[:_HALF] == other[:_HALF]


def with_whole_digest(fingerprint: str, digest: str) -> str:
    return fingerprint[:_HALF] + digest[:_HALF] + fingerprint[CONTENT_DIGITS:]


def with_turn(fingerprint: str, turn: int) -> str:
    return fingerprint if turn == 1 else f"{fingerprint}{turn}"


def turn_of(fingerprint: str) -> int:
    """Return the orientation to apply after the file's own."""
    return int(fingerprint[CONTENT_DIGITS:] or 1)
