"""Reading the text files that people write, and writing files whole or not at all."""

import os
import shutil
from io import StringIO
from pathlib import Path

from album_caption.errors import AlbumCaptionError, AlbumError, first_line

MAX_TEXT_BYTES = 1_000_000


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    from charset_normalizer import from_bytes

    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise AlbumError(f"cannot read {path}: {first_line(error)}") from error
    if len(data) > limit:
        raise AlbumError(f"{path} is larger than the limit of {limit // 10**6} MB")
    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if text is None:
        raise AlbumError(f"{path} is not text; save it as UTF-8")
    return StringIO(str(text), newline=None).read()


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_bytes(path: Path, data: bytes, mode: int = 0o666, like: Path | None = None) -> None:
    """Replace `path` in one step, keeping its permissions or taking those of `like`. A symlink is not followed."""
    temporary = path.with_name(f".album-caption-{os.urandom(8).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                if (like or path).is_file():
                    shutil.copymode(like or path, temporary)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise AlbumCaptionError(f"cannot write {path}: {first_line(error)}") from error
