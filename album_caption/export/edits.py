"""Changing a file that may hold a person's work: take out what we added before, and add to what is left."""

import os
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from album_caption.errors import AlbumCaptionError, UnreadableError, first_line
from album_caption.export import records
from album_caption.files import write_bytes
from album_caption.photos.packages import enclosing_package

MAX_FILE_BYTES = 200_000_000

Action = Literal["created", "updated", "removed", "unchanged", "kept", "failed"]
Add = Callable[[bytes | None, bytes | None], bytes | None]


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of a file, or in a dry run would. A kept or failed one was left as it was, for a reason."""

    path: Path
    action: Action
    reason: str | None = None


def _add_nothing(theirs: bytes | None, present: bytes | None) -> bytes | None:
    return theirs


@dataclass(frozen=True, slots=True)
class Edit:
    """How to change one file. None stands for no file, and UnreadableError for one that must be left alone."""

    path: Path
    strip: Callable[[bytes], bytes | None]
    """Gives the file without what it shows to be ours."""
    add: Add = _add_nothing
    """Gives the new file, from the person's part and the file as it is now."""
    seed: Path | None = None
    """Where the person's part is if not at `path`: in the album, when `path` is under --out."""
    is_needed: bool = False
    """The album has failed if this file cannot be written."""
    keeps_time: bool = False
    """The file keeps its modification time, so that no other program takes it for new."""


Change = Edit | Outcome
"""A writer asks for an edit, or says why it asks for none."""


def apply(
    changes: Iterable[Change], root: Path, *, dry_run: bool = False, owner_of: Path | None = None
) -> Iterator[Outcome]:
    """Make the edits, which must all lie inside `root` also when links are followed."""
    edits, uses = {}, Counter[Path]()
    for change in changes:
        if isinstance(change, Outcome):
            yield change
        else:
            edits[change.path] = change
            uses[change.path] += 1
    objection_to = cache(lambda folder: _objection_to(folder, root))
    for path, edit in edits.items():
        try:
            if objection := objection_to(path.parent):
                raise UnreadableError(objection)
            if uses[path] > 1:
                raise UnreadableError("different photos share this name")
            if action := _apply(edit, dry_run, owner_of):
                yield Outcome(path, action)
        except UnreadableError as error:
            yield Outcome(path, "failed" if edit.is_needed else "kept", str(error))
        except (AlbumCaptionError, OSError) as error:
            yield Outcome(path, "failed", first_line(error.__cause__ or error))


def read(path: Path) -> bytes | None:
    """The bytes of a regular file, or None if nothing is there."""
    try:
        status = path.lstat()
        if stat.S_ISLNK(status.st_mode):
            raise UnreadableError("it is a link")
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("it is not a regular file")
        if status.st_size > MAX_FILE_BYTES:
            raise UnreadableError(f"it is over the limit of {MAX_FILE_BYTES // 10**6} MB")
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except PermissionError as error:
        raise UnreadableError(f"cannot read it: {first_line(error)}") from error


def _objection_to(folder: Path, root: Path) -> str | None:
    """Why nothing may be changed in this folder, if so."""
    if not Path(os.path.realpath(folder)).is_relative_to(os.path.realpath(root)):
        return "its folder is a link that leads out of the album"
    if enclosing_package(folder):
        return "its folder is in another program's library"
    return None


def _apply(edit: Edit, dry_run: bool, owner_of: Path | None) -> Action | None:
    present = read(edit.path)
    theirs = _theirs(edit, edit.path, present)
    if theirs is None and edit.seed:
        new = edit.add(_theirs(edit, edit.seed, read(edit.seed)), present)
    else:
        new = edit.add(theirs, present)
    if new == present:
        return None if new == theirs else "unchanged"
    if not dry_run:
        _store(edit, present, theirs, new, owner_of)
    if new is None:
        return "removed"
    return "created" if present is None else "updated"


def _store(edit: Edit, present: bytes | None, theirs: bytes | None, new: bytes | None, owner_of: Path | None) -> None:
    path = edit.path
    # The record comes first and fits both versions, so that an interruption loses track of neither.
    needs_record = new is not None and new != theirs and edit.strip(new) != theirs
    if needs_record:
        records.keep(path, [present, new], theirs, owner_of)
    if new is None:
        path.unlink()
    elif present is None:
        write_bytes(path, new, like=edit.seed, owner_of=owner_of)
    else:
        before = path.stat()
        write_bytes(path, new)
        if edit.keeps_time:
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    if not needs_record and present is not None:
        records.forget(path)


def _theirs(edit: Edit, path: Path, present: bytes | None) -> bytes | None:
    """The person's part of a file."""
    if present is None:
        return None
    record = records.recall(path, present)
    return record.before if record else edit.strip(present)
