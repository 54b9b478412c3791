"""The bytes of a sidecar file."""

import json
from pathlib import Path

from album_caption.errors import UnreadableError, first_line

MAX_SIDECAR_BYTES = 16_000_000

_BLANKS = b" \t\r\n"
_BYTE_ORDER_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")


def read_sidecar(path: Path) -> bytes:
    """Return the file's bytes, or none if it is blank."""
    try:
        if not path.is_file():
            raise UnreadableError("not a regular file")
        with path.open("rb") as file:
            data = file.read(MAX_SIDECAR_BYTES + 1)
    except OSError as error:
        raise UnreadableError(first_line(error)) from error
    if len(data) > MAX_SIDECAR_BYTES:
        raise UnreadableError(f"a sidecar over the limit of {MAX_SIDECAR_BYTES // 10**6} MB")
    if data.strip(_BLANKS) in (b"", *_BYTE_ORDER_MARKS):
        return b""
    return data


def parse_json(data: bytes) -> object:
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"not valid JSON: {first_line(error)}") from error
