"""sigal's index.md for the album, and a Markdown file for each captioned photo."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import partial

from album_caption.errors import UnreadableError
from album_caption.export import exposure, lines
from album_caption.export.edits import Change, Edit
from album_caption.export.gallery import Gallery, bundle, gallery_of, in_place
from album_caption.export.job import Job
from album_caption.export.names import with_suffix
from album_caption.export.text import one_line
from album_caption.photos.kinds import extension

PUBLISHED_KINDS = frozenset("jpg jpeg png gif heic tif tiff webp 3gp avi mkv mov mp4 ogv webm".split())
"""sigal's default `img_extensions` and `video_extensions`."""

# As Python-Markdown's meta extension reads the top of a file.
_FIELD = re.compile(r" {0,3}([A-Za-z0-9_-]+):")
_END = re.compile(r"\s*$|---|\.\.\.")
_MARKUP = re.compile(r"[\\`*_\[\]<>#|&~{}]|^[-+=:]|^\d(?=\d*\. )")


def changes(job: Job) -> Iterable[Change]:
    gallery = gallery_of(job)
    if job.options.out:
        return bundle(job, gallery, _text_edits(job, gallery))
    return in_place(job, _text_edits(job, gallery), "sigal", _exposed(job))


def _exposed(job: Job) -> str | None:
    """No file in an album can make sigal leave out a photo, or the link to a map that it makes of a position."""
    album = job.album
    files = [file for file in exposure.files_of(job) if extension(file) in PUBLISHED_KINDS]
    way = os.path.relpath(album.folder, job.within) if job.within else album.folder.resolve().name
    return (
        exposure.unwanted_photo(album, files)
        or exposure.position(album, files)
        or exposure.name_in_path(job, [way, *files])
    )


def _text_edits(job: Job, gallery: Gallery) -> Iterator[Edit]:
    album = job.album
    fields = {"Title": one_line(album.title), "Thumbnail": gallery.cover}
    # HTML passes through sigal's Markdown, in which a backslash does not escape "<".
    body = _MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", one_line(album.description))
    yield Edit(job.target("index.md"), lines.strip, partial(_add, fields, body), job.seed("index.md"), is_needed=True)

    captioned = set()
    for file, caption in gallery.captions.items():
        name = with_suffix(file, ".md")
        if not _is_index(name):
            captioned.add(name)
            seed = job.seed(with_suffix(gallery.photos[file].file, ".md"))
            yield Edit(job.target(name), lines.strip, partial(_add, {"Title": caption}, ""), seed)
    # Any other photo may have had a caption of ours before.
    others = {with_suffix(file, ".md") for file in (*gallery.photos, *album.hidden)}
    for name in sorted(others - captioned):
        if not _is_index(name) and os.path.lexists(job.target(name)):
            yield Edit(job.target(name), lines.strip)


def _is_index(file: str) -> bool:
    return file.rpartition("/")[2].lower() == "index.md"


def _add(fields: dict[str, str | None], body: str, theirs: bytes | None, present: bytes | None) -> bytes | None:
    """Add the fields that the person has not set, and the body if they have none."""
    text = lines.Text.of(theirs)
    head, ending, their_body = _split(text.lines)
    taken = {field[1].lower() for field in map(_FIELD.match, head) if field}
    our_fields = [f"{name}: {value}" for name, value in fields.items() if value and name.lower() not in taken]
    our_body = [body] if body and not "".join(their_body).strip() else []
    if not our_fields and not our_body:
        return theirs
    frame = []
    if theirs is None:
        frame.append("file")
    if ending is None:
        frame.append("gap")
    if our_body and not their_body:
        their_body = [""]
    mark = lines.mark(our_fields + our_body, *frame)
    return text.holding([*head, *our_fields, mark, ending or "", *our_body, *their_body])


def _split(old: list[str]) -> tuple[list[str], str | None, list[str]]:
    """A file's lines of fields, the line that ends them if there is one, and its body."""
    start = 1 if old[0].startswith("---") else 0
    end = start
    while end < len(old) and not _END.match(old[end]):
        continues_a_field = end > start and old[end].startswith("    ")
        if not _FIELD.match(old[end]) and not continues_a_field:
            break
        end += 1
    has_ending = end < len(old) and _END.match(old[end])
    if old[0].startswith("+++") or (start and not has_ending):
        raise UnreadableError("its front matter is Hugo's, and one file cannot serve sigal too")
    if has_ending:
        return old[:end], old[end], old[end + 1 :]
    return old[:end], None, old[end:]
