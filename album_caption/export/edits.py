"""Changing a file that may hold a person's work: take out what we added before, and add to what is left."""

import os
import stat
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from album_caption.errors import AlbumCaptionError, UnreadableError, first_line
from album_caption.export import records
from album_caption.files import write_bytes

MAX_FILE_BYTES = 200_000_000

Action = Literal["created", "updated", "removed", "unchanged", "kept", "failed"]


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of a file, or in a dry run would. A kept or failed one was left as it was, for a reason."""

    path: Path
    action: Action
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class Edit:
    """None stands for no file. Both functions raise UnreadableError for a file that must be left alone."""

    path: Path
    strip: Callable[[bytes], bytes | None]
    """The file without what it shows to be ours."""
    add: Callable[[bytes | None, bytes | None], bytes | None] = lambda theirs, present: theirs
    """The new file, from the person's part and the file as it is now."""
    seed: Path | None = None
    """Where the person's part is if not at `path`: in the album, when `path` is under --out."""
    is_needed: bool = False
    """The album has failed if this file cannot be written."""


def apply(edits: Sequence[Edit], root: Path, *, dry_run: bool = False) -> Iterator[Outcome]:
    """Make the edits, which must all lie inside `root` also when links are followed."""
    uses = Counter(edit.path for edit in edits)
    real = cache(lambda folder: Path(os.path.realpath(folder)))
    for path, edit in {edit.path: edit for edit in edits}.items():
        try:
            if not real(path.parent).is_relative_to(real(root)):
                raise UnreadableError("its folder is a link that leads out of the album")
            if uses[path] > 1:
                raise UnreadableError("different photos share this name")
            if action := _apply(edit, dry_run):
                yield Outcome(path, action)
        except UnreadableError as error:
            yield Outcome(path, "failed" if edit.is_needed else "kept", str(error))
        except (AlbumCaptionError, OSError) as error:
            yield Outcome(path, "failed", first_line(error.__cause__ or error))


def _apply(edit: Edit, dry_run: bool) -> Action | None:
    path, present = edit.path, read(edit.path)
    theirs = _theirs(edit, path, present)
    seed = edit.seed if theirs is None else None
    new = edit.add(_theirs(edit, seed, read(seed)) if seed else theirs, present)
    if new == present:
        return None if new == theirs else "unchanged"
    if not dry_run:
        # The record comes first and fits both versions, so that an interruption loses track of neither.
        needs_record = new is not None and new != theirs and edit.strip(new) != theirs
        if needs_record:
            records.keep(path, [present, new], theirs)
        if new is None:
            path.unlink()
        else:
            write_bytes(path, new, like=seed if present is None else None)
        if not needs_record and present is not None:
            records.forget(path)
    return "removed" if new is None else "created" if present is None else "updated"


def _theirs(edit: Edit, path: Path, present: bytes | None) -> bytes | None:
    if present is None:
        return None
    record = records.recall(path, present)
    return record.before if record else edit.strip(present)


def read(path: Path) -> bytes | None:
    try:
        status = path.lstat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("it is a link" if stat.S_ISLNK(status.st_mode) else "it is not a regular file")
        if status.st_size > MAX_FILE_BYTES:
            raise UnreadableError(f"it is over the limit of {MAX_FILE_BYTES // 10**6} MB")
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except PermissionError as error:
        raise UnreadableError(f"cannot read it: {first_line(error)}") from error
