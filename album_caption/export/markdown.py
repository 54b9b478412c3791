"""An album as a Markdown page that shows its key photos."""

import os
import re
from urllib.parse import quote

from album_caption.album import Album

_MARKUP = re.compile(r"[\\`*_\[\]<>#|&~!${}]|^[-+=]|(?<=\d)[.)](?= )(?<!\d{4}[.)])|:(?=//)")


def render(album: Album, checksum: str, link_base: str) -> str:
    """`link_base` leads from the page's folder to the album's."""
    blocks = [f"# {_text(album.title)}", _text(album.description)]
    if album.tags:
        blocks.append(f"Tags: {_text(', '.join(album.tags))}")
    for number, event in enumerate(album.events, 1):
        if len(album.events) > 1:
            blocks += [f"## Event {number}", _text(event.description)]
        for key in event.key_photos:
            link = quote(os.fsencode(link_base + key.file))
            blocks += [f"![{_text(key.caption)}]({link})", f"*{_text(key.caption)}*"]
    blocks.append(f"<!-- Written by album-caption, which will not replace it once you edit it. {checksum} -->")
    return "\n\n".join(blocks) + "\n"


def _text(text: str) -> str:
    return _MARKUP.sub(lambda mark: f"\\{mark[0]}", " ".join(text.split()))
