"""Whole albums' facts in the cache, so that an unchanged folder is answered from its listing alone."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from album_caption.album import Album
from album_caption.bundled import RESOURCES
from album_caption.cache import digest, record_kind
from album_caption.identity.database import register_path
from album_caption.models.specs import captioner_identity
from album_caption.options import AlbumOptions, MachineOptions, is_photo_name
from album_caption.photo import Skipped
from album_caption.photos.scan import Found
from album_caption.progress import NoteKeeper, Progress
from album_caption.session import Session


@dataclass(frozen=True, slots=True)
class Gathered:
    """What the pipeline found in a folder, or in one of its trips."""

    inputs: str
    """The `inputs_digest` that it holds for."""
    album: Album | None
    """None marks the end of the trips."""
    notes: tuple[str, ...]
    """What the user was told meanwhile, and is told again with each use."""


ALBUM = record_kind("album", 1, Gathered)
"""Its version rises with that of any other kind, and with any change to what a stage finds."""


def cached_albums(
    place: object,
    inputs: str,
    found: Sequence[Found | Skipped],
    gather: Callable[[Progress], Iterable[Album]],
    session: Session,
) -> Iterator[Album]:
    """Yield what `gather` would, each album as soon as it is ready. It is called only if the cache cannot answer.

    The entries are stored by the folder's `place` and not by its `inputs`, so that an album replaces its earlier self.
    """
    progress = NoteKeeper(session.progress)
    running: Iterator[tuple[int, Album]] | None = None

    def compute(numbers: list[int]) -> Iterator[Gathered]:
        nonlocal running
        running = running or enumerate(gather(progress))
        album = next((album for number, album in running if number == numbers[0]), None)
        notes, progress.notes = tuple(progress.notes), []
        yield Gathered(inputs, album, notes)

    def is_current(number: int, gathered: Gathered) -> bool:
        return not running and _is_current(gathered, inputs, found)

    for number in count():
        (gathered,) = session.cache.get_or_compute(ALBUM, [number], lambda n: (place, n), compute, is_current)
        assert isinstance(gathered, Gathered)
        if not running:
            for note in gathered.notes:
                session.progress.note(note)
        if gathered.album is None:
            return
        yield gathered.album


def inputs_digest(found: Sequence[Found | Skipped], options: AlbumOptions, machine: MachineOptions) -> str:
    """A digest of all that an album's facts depend on."""
    files = [options.weights or RESOURCES / "weights.json", options.tagger, register_path()]
    if options.viewer and is_photo_name(options.viewer):
        files.append(Path(options.viewer))
    has_faces = find_spec("face_recognition") is not None
    models = (captioner_identity(machine.model), machine.speed, has_faces)
    return digest(found, options, models, time.timezone, time.tzname, [_state(file) for file in files if file]).hex()


def _is_current(gathered: Gathered, inputs: str, found: Sequence[Found | Skipped]) -> bool:
    if gathered.inputs != inputs:
        return False
    skipped = gathered.album.skipped if gathered.album else ()
    failed = {item.file for item in skipped if item.is_unreadable}
    if not failed:
        return True
    from album_caption.photos.read import is_readable

    # A newly installed extra, or a drive that came back, changes nothing in the listing.
    files = (file for item in found if isinstance(item, Found) for file in (item, *item.sidecars))
    return not any(is_readable(file.path) for file in files if file.file in failed)


def _state(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:  # Reading it will say what is wrong.
        return None
    return str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns
