"""An album as a Markdown page that shows its key photos."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from album_caption.album import Album
from album_caption.export import whole_files
from album_caption.export.edits import Change
from album_caption.export.job import Job
from album_caption.ownership import SIGNATURE

_MARKUP = re.compile(r"[\\`*_\[\]<>#|&~!${}]|^[-+=]|(?<=\d)[.)](?= )(?<!\d{4}[.)])|:(?=//)")


def changes(job: Job) -> Iterator[Change]:
    link_base = ""
    if job.options.out:
        way = os.path.relpath(job.album.folder.resolve(), job.options.out.resolve())
        link_base = f"{Path(way).as_posix()}/"
    yield whole_files.text_file(job.destination, render(job.album, link_base))


def render(album: Album, link_base: str) -> str:
    """The page's text. `link_base` leads from the page's folder to the album's."""
    blocks = [f"# {escape(album.title)}", escape(album.description)]
    if album.tags:
        blocks.append(f"Tags: {escape(', '.join(album.tags))}")
    for number, event in enumerate(album.events, 1):
        if len(album.events) > 1:
            blocks += [f"## Event {number}", escape(event.description)]
        for key in event.key_photos:
            link = quote(os.fsencode(link_base + key.file))
            blocks += [f"![{escape(key.caption)}]({link})", f"*{escape(key.caption)}*"]
    blocks.append(SIGNATURE)
    return "\n\n".join(blocks) + "\n"


def escape(text: str) -> str:
    """The text on one line, with nothing that Markdown would take for markup."""
    return _MARKUP.sub(lambda mark: f"\\{mark[0]}", " ".join(text.split()))
