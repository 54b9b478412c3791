"""One way in to every kind of file: its facts, its fingerprint and its pixels."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import BinaryIO, TypeVar

from PIL import Image

from album_caption.errors import UnreadableError, first_line
from album_caption.photo import Metadata, Photo
from album_caption.photos import raw, stills, video
from album_caption.photos.kinds import RAW, VIDEO, extension

T = TypeVar("T")

SAMPLE_BYTES = 1 << 15


def read_metadata(path: str) -> tuple[str, Metadata]:
    """The file's fingerprint and what it says of itself."""

    def read(reader: ModuleType, file: BinaryIO) -> tuple[str, Metadata]:
        metadata = reader.read_metadata(file)
        return _fingerprint(file, extension(path)), metadata

    return _with_reader(path, read)


def read_frames(path: Path, side: int, count: int = 1) -> list[Image.Image]:
    """Upright RGB pixels at least `side` wide and high if the file has that many; `count` is for videos."""
    return _with_reader(str(path), lambda reader, file: reader.read_frames(file, side, count))


def read_photo_frames(photo: Photo, side: int, count: int = 1) -> list[Image.Image]:
    """As `read_frames`, but only if the file still holds this photo, since results are cached by its fingerprint."""

    def read(reader: ModuleType, file: BinaryIO) -> list[Image.Image]:
        frames: list[Image.Image] = reader.read_frames(file, side, count)
        # Some readers open the file again by its name, so both must still be this photo.
        with photo.path.open("rb") as named:
            fingerprints = {_fingerprint(opened, extension(photo.path.name)) for opened in (file, named)}
        if fingerprints != {photo.fingerprint}:
            raise UnreadableError("it changed while it was being read")
        return frames

    return _with_reader(str(photo.path), read)


def _with_reader(path: str, read: Callable[[ModuleType, BinaryIO], T]) -> T:
    kind = extension(path)
    # Pillow would open most RAW files as TIFFs and give their thumbnails, so it comes second there.
    reader = raw if kind in RAW else video if kind in VIDEO else stills
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            start = file.read(12)
            file.seek(0)
            if start.startswith((b"\xff\xd8\xff", b"\x89PNG")) or start[4:12] == b"ftypheic":
                reader = stills
            elif start[4:11] in (b"ftypqt ", b"ftypmp4", b"ftypiso"):
                reader = video
            return read(reader, file)
    except UnreadableError:
        raise
    except Exception as error:  # Five decoders, each with errors of its own for a damaged file.
        raise UnreadableError(first_line(error)) from error


def _fingerprint(file: BinaryIO, kind: str) -> str:
    """The size and three samples. Any edit of a compressed file changes one; the others are hashed whole.

    The register of people stores these, so another method needs a migration.
    """
    size = file.seek(0, 2)
    hashed = hashlib.sha256(str(size).encode())
    is_whole = size <= 3 * SAMPLE_BYTES or kind in ("tif", "tiff", "bmp")
    for start in range(0, size, SAMPLE_BYTES) if is_whole else (0, size // 2, size - SAMPLE_BYTES):
        file.seek(start)
        hashed.update(file.read(SAMPLE_BYTES))
    return hashed.hexdigest()[:32]
