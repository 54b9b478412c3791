"""Taking back what the writers added, from what the files and their records say."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from album_caption.errors import UnreadableError, first_line
from album_caption.export import lines, records, signed, txt, xmp_merge
from album_caption.export.edits import Edit, Outcome, apply
from album_caption.export.job import Job, with_suffix

# A copy that a person saved under a name of their own is theirs.
_PAGE = re.compile(r"(album-caption|.*-[0-9a-f]{6})(-[\w-]+)?\.(md|json|html)|index\.html", re.DOTALL)
_OUT_FOLDER = re.compile(r".*-[0-9a-f]{6}(-[\w-]+)?", re.DOTALL)


def take_back(root: Path, *, dry_run: bool = False) -> Iterator[Outcome]:
    """In `root` and all its subfolders. Links are not followed."""
    errors: list[OSError] = []
    emptied: set[Path] = set()
    for place, folders, names in os.walk(root, onerror=errors.append):
        folder = Path(place)
        has_records = records.FOLDER in folders
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        edits = (_edit(folder / name, has_records) for name in sorted(names))
        outcomes = list(apply([edit for edit in edits if edit], root, dry_run=dry_run))
        yield from outcomes
        if not dry_run and not any(outcome.action == "failed" for outcome in outcomes):
            records.forget_all(folder, but=[outcome.path for outcome in outcomes if outcome.reason])
            if any(outcome.action == "removed" for outcome in outcomes):
                emptied |= {folder.relative_to(root), *folder.relative_to(root).parents}
    _remove_empty(root, emptied)
    yield from (Outcome(Path(error.filename), "failed", first_line(error)) for error in errors)


def withdraw_gallery(root: Path, *, dry_run: bool) -> Iterator[Outcome]:
    """Only what hugo and sigal added, since other formats may share the folder."""
    paths = sorted(root.rglob("*.md"))
    yield from apply([Edit(path, lines.strip) for path in paths], root.parent, dry_run=dry_run)
    if not dry_run:
        _remove_empty(root, {folder for path in paths for folder in path.relative_to(root).parents})


def withdraw_hidden(kind: str, job: Job, taken: set[Path]) -> Iterator[Edit]:
    """What a format wrote for photos that have been hidden or rejected since."""
    for file in job.album.hidden:
        names = {
            "xmp": [f"{file}.xmp", with_suffix(file, ".xmp")],
            "sigal": [with_suffix(file, ".md")],
            "txt": [with_suffix(file, ".txt")],
        }
        paths = (path for path in map(job.target, names.get(kind, ())) if path not in taken and path.is_file())
        yield from filter(None, (_edit(path, has_records=True) for path in paths))


def _remove_empty(root: Path, folders: set[Path]) -> None:
    """Only those that --out made."""
    for folder in sorted(folders, reverse=True):
        if any(map(_OUT_FOLDER.fullmatch, (root.name, *folder.parts))):
            with suppress(OSError):  # Something of theirs is in it.
                (root / folder).rmdir()


def _edit(path: Path, has_records: bool) -> Edit | None:
    suffix = path.suffix.lower()
    strips = {".xmp": xmp_merge.strip, ".md": lines.strip} | ({".txt": txt.strip} if has_records else {})
    strip = _strip_page if _PAGE.fullmatch(path.name) else strips.get(suffix)
    return Edit(path, strip) if strip and not path.is_symlink() else None


def _strip_page(data: bytes) -> bytes | None:
    if not signed.CHECKSUM.search(data):
        # A photo's name may end as ours do, and so may sigal's file for it.
        return lines.strip(data)
    if signed.strip(data) is not None:
        raise UnreadableError("it was edited since")
    return None
