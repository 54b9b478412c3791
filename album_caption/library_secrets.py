"""What a library's photos showed must be withheld, kept for when one of its albums is published alone.

An album's own photos may not tag the person whom its folder is named after. Reading the whole library again for each
album would be slow, and the cache may be deleted, so this is kept with the user's data.
"""

import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from album_caption.cache import digest
from album_caption.errors import AlbumError
from album_caption.files import data_folder, write_bytes

FOLDER_NAME = "withheld-1"
"""The number is the version of its format."""


@dataclass(frozen=True, slots=True)
class Secrets:
    names: frozenset[str] = frozenset()
    haunts: frozenset[tuple[float, float]] = frozenset()
    """The positions that the photos keep coming back to."""


def keep_secrets(library: Path, secrets: Secrets) -> None:
    """Replace what was kept for this folder. A data folder that cannot be written does not stop a page."""
    path = _path_for(library.resolve())
    with suppress(OSError, AlbumError):
        if secrets == Secrets():
            path.unlink(missing_ok=True)
        else:
            record = {"names": sorted(secrets.names), "haunts": sorted(secrets.haunts)}
            write_bytes(path, json.dumps(record).encode(), mode=0o600)


def secrets_above(folders: Iterable[Path]) -> Secrets:
    """All that was kept for the folders above these."""
    names: set[str] = set()
    haunts: set[tuple[float, float]] = set()
    for above in {above for folder in folders for above in folder.resolve().parents}:
        path = _path_for(above)
        try:
            record = json.loads(path.read_bytes())
            names.update(record["names"])
            haunts.update((latitude, longitude) for latitude, longitude in record["haunts"])
        except (FileNotFoundError, NotADirectoryError):
            continue
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise AlbumError(f"cannot read {path}, which lists names to withhold; restore it, or delete it") from error
    return Secrets(frozenset(names), frozenset(haunts))


def erase_secrets() -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(data_folder() / FOLDER_NAME)


def _path_for(library: Path) -> Path:
    return data_folder() / FOLDER_NAME / f"{digest(str(library)).hex()}.json"
