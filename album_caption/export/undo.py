"""Taking back what the writers added, from what the files and their records say."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from album_caption import ownership
from album_caption.errors import first_line
from album_caption.export import copies, lines, records, txt, whole_files, xmp
from album_caption.export.edits import Edit, Outcome, apply
from album_caption.files import TEMPORARY
from album_caption.photos.packages import package_advice

# A copy that a person saved under a name of their own is theirs.
_PAGE = re.compile(r"(album-caption|.*-[0-9a-f]{6})(-[\w-]+)?\.(md|json|html)|index\.html", re.DOTALL)
_OUT_FOLDER = re.compile(r".*-[0-9a-f]{6}(-[\w-]+)?", re.DOTALL)


def take_back(root: Path, *, dry_run: bool = False) -> Iterator[Outcome]:
    """Take back all that we added in `root` and its subfolders. Links are not followed."""
    errors: list[OSError] = []
    emptied: set[Path] = set()
    for folder, names in _walk(root, errors.append):
        has_records = (folder / records.FOLDER).is_dir()
        is_under_out = _is_under_out(folder, root)
        edits = [_removal(folder / name, has_records, is_under_out) for name in names]
        outcomes = list(apply(filter(None, edits), root, dry_run=dry_run))
        yield from outcomes
        if has_records or any(outcome.action == "removed" for outcome in outcomes):
            way = folder.relative_to(root)
            emptied.update(root / part for part in (way, *way.parents))
        if not dry_run and not any(outcome.action == "failed" for outcome in outcomes):
            records.forget_all(folder, but=[outcome.path for outcome in outcomes if outcome.reason])
    if not dry_run:
        _remove_empty([folder for folder in emptied if _is_under_out(folder, root)])
    for error in errors:
        yield Outcome(Path(error.filename), "failed", first_line(error))


def gallery_removals(bundle: Path) -> Iterator[Edit]:
    """The edits that take a gallery out of a folder under --out, which other formats may share."""
    for folder, names in _walk(bundle):
        for name in names:
            path = folder / name
            if path.suffix == ".md":
                yield Edit(path, lines.strip)
            elif copies.is_copy(path):
                yield whole_files.removal(path)


def _remove_empty(folders: list[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):  # Something is in it.
            folder.rmdir()


def remove_empty_below(root: Path) -> None:
    _remove_empty([folder for folder, _ in _walk(root)])


def _walk(root: Path, on_error: Callable[[OSError], object] | None = None) -> Iterator[tuple[Path, list[str]]]:
    """Each folder that we may have written in, with the names of its files."""
    for place, subfolders, names in os.walk(root, onerror=on_error):
        visible = (name for name in subfolders if not name.startswith("."))
        subfolders[:] = sorted(name for name in visible if not package_advice(Path(place, name)))
        yield Path(place), sorted(names)


def _is_under_out(folder: Path, root: Path) -> bool:
    """Whether the folder is, or is in, one that is named as those under --out are."""
    return any(map(_OUT_FOLDER.fullmatch, (root.resolve().name, *folder.relative_to(root).parts)))


def _removal(path: Path, has_records: bool, is_under_out: bool) -> Edit | None:
    suffix = path.suffix.lower()
    if path.is_symlink():
        return None
    if fnmatchcase(path.name, TEMPORARY):
        return Edit(path, lambda half_written: None)
    if _PAGE.fullmatch(path.name):
        return Edit(path, _strip_page)
    if suffix == ".xmp":
        return xmp.removal(path)
    if suffix == ".md":
        return Edit(path, lines.strip)
    if suffix == ".txt" and has_records:
        return Edit(path, txt.strip)
    if is_under_out and copies.is_copy(path):
        return whole_files.removal(path)
    return None


def _strip_page(data: bytes) -> bytes | None:
    if ownership.was_signed(data):
        return whole_files.strip_or_refuse(data)
    # A photo's name may end as ours do, and so may sigal's file for it.
    return lines.strip(data)
