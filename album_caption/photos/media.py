"""One way in to every kind of file: its facts, its fingerprint and its pixels."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import BinaryIO

from PIL import Image

from album_caption.errors import UnreadableError, first_line
from album_caption.photo import Metadata, Photo
from album_caption.photos import raw, stills, video
from album_caption.photos.fingerprints import have_same_samples, sampled_fingerprint, turn_of
from album_caption.photos.kinds import RAW, VIDEO, extension
from album_caption.photos.orientation import turned


def read_metadata(path: str) -> tuple[str, Metadata]:
    """Return the file's sampled fingerprint and what it says of itself."""
    with _open(path) as file:
        metadata = _reader_for(file).read_metadata(file)
        return sampled_fingerprint(file, extension(path)), metadata


def read_frames(path: Path, side: int, count: int = 1) -> list[Image.Image]:
    """Return upright sRGB pixels at least `side` wide and high if the file has that many. `count` is for videos."""
    with _open(str(path)) as file:
        return list(_reader_for(file).read_frames(file, side, count))


def read_photo_frames(photo: Photo, side: int, count: int = 1) -> list[Image.Image]:
    """As `read_frames`, turned as the photo's sidecar says, and only if the file still holds this photo."""
    with _open(str(photo.path)) as file:
        _check_unchanged(photo, file)
        frames = _reader_for(file).read_frames(file, side, count)
    # Results are cached by fingerprint, and some readers open the file again by its name.
    with _open(str(photo.path)) as file:
        _check_unchanged(photo, file)
    return [turned(frame, turn_of(photo.fingerprint)) for frame in frames]


def _check_unchanged(photo: Photo, file: BinaryIO) -> None:
    if not have_same_samples(sampled_fingerprint(file, extension(photo.path.name)), photo.fingerprint):
        raise UnreadableError("it changed while it was being read")


@contextmanager
def _open(path: str) -> Iterator[BinaryIO]:
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            yield file
    except UnreadableError:
        raise
    except Exception as error:  # Five decoders, each with errors of its own for a damaged file.
        raise UnreadableError(first_line(error)) from error


def _reader_for(file: BinaryIO) -> ModuleType:
    """Choose by the first bytes where they are sure, and else by the name. The file is left at its start."""
    file.seek(0)
    start = file.read(12)
    file.seek(0)
    if start.startswith((b"\xff\xd8\xff", b"\x89PNG")) or start[4:12] == b"ftypheic":
        return stills
    if start[4:11] in (b"ftypqt ", b"ftypmp4", b"ftypiso") or extension(file.name) in VIDEO:
        return video
    # Pillow would open most RAW files as TIFFs and give their thumbnails.
    return raw if extension(file.name) in RAW else stills
