"""sigal's index.md for the album, and a Markdown file for each captioned photo."""

import os
import re
from collections.abc import Iterator
from functools import partial

from album_caption.errors import UnreadableError
from album_caption.export import lines
from album_caption.export.edits import Edit
from album_caption.export.job import Job, one_line, with_suffix

# As Python-Markdown's meta extension reads the top of a file.
_FIELD = re.compile(r" {0,3}([A-Za-z0-9_-]+):")
_END = re.compile(r"\s*$|---|\.\.\.")
_MARKUP = re.compile(r"[\\`*_\[\]<>#|&~{}]|^[-+=:]|^\d(?=\d*\. )")


def edits(job: Job) -> Iterator[Edit]:
    album, captions = job.album, job.gallery_captions
    fields = {"Title": one_line(album.title), "Thumbnail": job.gallery_cover}
    # HTML passes through sigal's Markdown, in which a backslash does not escape "<".
    body = _MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", one_line(album.description))
    yield Edit(job.target("index.md"), lines.strip, partial(_add, fields, body), job.seed("index.md"), is_needed=True)
    # Every photo's file is looked at, as one that had a caption of ours may have none now.
    for photo in album.photos:
        name, caption = with_suffix(photo.file, ".md"), captions.get(photo.file)
        if name.rpartition("/")[2].lower() == "index.md":
            continue
        if caption:
            yield Edit(job.target(name), lines.strip, partial(_add, {"Title": caption}, ""), job.seed(name))
        elif os.path.lexists(job.target(name)):
            yield Edit(job.target(name), lines.strip)


def _add(fields: dict[str, str | None], body: str, theirs: bytes | None, present: bytes | None) -> bytes | None:
    text = lines.Text.of(theirs)
    old = text.lines
    start = end = int(old[0].startswith("---"))
    while end < len(old) and not _END.match(old[end]) and (_FIELD.match(old[end]) or _continues(old[end], end - start)):
        end += 1
    has_end = end < len(old) and bool(_END.match(old[end]))
    if old[0].startswith("+++") or (start and not has_end):
        raise UnreadableError("its front matter is Hugo's, and one file cannot serve sigal too")
    taken = {field[1].lower() for field in map(_FIELD.match, old[start:end]) if field}
    ours = [f"{name}: {value}" for name, value in fields.items() if value and name.lower() not in taken]
    rest = old[end + has_end :]
    told = [body] if body and not "".join(rest).strip() else []
    if not ours and not told:
        return theirs
    frame = ["file"] * (theirs is None) + ["gap"] * (not has_end)
    head = [*old[:end], *ours, lines.mark(ours + told, *frame), old[end] if has_end else ""]
    return text.holding([*head, *told, *(rest or [""] * bool(told))])


def _continues(line: str, fields_before: int) -> bool:
    return line.startswith("    ") and fields_before > 0
