"""Reading the text files that people write, and writing files whole or not at all."""

import os
import stat
from contextlib import suppress
from io import StringIO
from itertools import takewhile
from pathlib import Path

from album_caption.errors import AlbumCaptionError, AlbumError, first_line

MAX_TEXT_BYTES = 1_000_000
TEMPORARY = ".album-caption-*.tmp"
"""The pattern of a file's name while it is being written. Only a killed run leaves one behind."""


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """A text file's contents, in whichever of the usual encodings it was saved."""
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


def data_folder() -> Path:
    """Where we keep what cannot be computed again."""
    from platformdirs import user_data_path

    return Path(os.environ.get("ALBUM_CAPTION_DATA") or user_data_path("album-caption")).expanduser()


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_bytes(
    path: Path, data: bytes, like: Path | None = None, mode: int = 0o666, owner_of: Path | None = None
) -> None:
    """Replace `path` in one step. A symlink is not followed.

    The file keeps its permissions, owner, group and extended attributes, or takes those of `like`. What root
    creates, folders too, is given to the owner of `owner_of`, or else of the folder that it is made in.
    """
    temporary = path.with_name(TEMPORARY.replace("*", os.urandom(8).hex()))
    model = like or path
    try:
        _make_folder(path.parent, owner_of)
        try:
            with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                if model.is_file():
                    _copy_attributes(model, file.fileno())
                else:
                    _give_away(file.fileno(), owner_of or path.parent)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise AlbumCaptionError(f"cannot write {path}: {first_line(error)}") from error


def _make_folder(folder: Path, owner_of: Path | None) -> None:
    missing = takewhile(lambda above: not above.is_dir(), (folder, *folder.parents))
    for new in reversed(list(missing)):
        new.mkdir(exist_ok=True)
        _give_away(new, owner_of or new.parent)


def _give_away(new: Path | int, owner_of: Path) -> None:
    """Root, as on a NAS, would otherwise leave files that the album's owner cannot change."""
    if os.name != "posix" or os.geteuid() != 0:
        return
    with suppress(OSError):  # Not every file system has owners.
        status = owner_of.stat()
        os.chown(new, status.st_uid, status.st_gid, follow_symlinks=isinstance(new, int))


def _copy_attributes(model: Path, descriptor: int) -> None:
    if os.name != "posix":
        return
    status = model.stat()
    # Only root may set the owner, but any member may set the group.
    for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
        with suppress(OSError):
            os.chown(descriptor, owner, group)
    for name in _attribute_names(model):
        with suppress(OSError):  # Some attributes are the system's alone.
            os.setxattr(descriptor, name, os.getxattr(model, name))
    os.chmod(descriptor, stat.S_IMODE(status.st_mode))


def _attribute_names(path: Path) -> list[str]:
    try:
        return os.listxattr(path)
    except (AttributeError, OSError):  # Python has them on Linux only, and not every file system does.
        return []
