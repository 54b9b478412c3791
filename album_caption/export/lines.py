"""Lines of ours in a person's Markdown file. One more line lists their checksums, so an edited line is theirs."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from album_caption.errors import UnreadableError

_MARK = re.compile(r"(?:# )?Added-by-album-caption: *(?P<frame>(?:[a-z]+ )*)v(?P<version>\d+)(?P<sums>(?: \w{8})*)\s*")
_LIST_ITEM = re.compile(r"(?:\s*#.*\n)*\s*-\s")
# A TOML table counts as one line, since its lines mean nothing apart.
_PIECE = re.compile(r"^\[\[resources]](?:\n[ \t]*\w.*)+|^.*", re.MULTILINE)
_BOM = "\ufeff"
_NEWLINE = re.compile("\r\n?|\n")


@dataclass(frozen=True, slots=True)
class Text:
    """A file's lines, and the habits of the editor that saved it."""

    lines: list[str]
    byte_order_mark: str = ""
    newline: str = "\n"

    @classmethod
    def of(cls, data: bytes | None) -> "Text":
        text = (data or b"").decode(errors="replace")
        if text.encode() != (data or b"") or "\0" in text:
            raise UnreadableError("it is not UTF-8, which the gallery needs too; save it as that")
        byte_order_mark = _BOM if text.startswith(_BOM) else ""
        newline = _NEWLINE.search(text)
        return cls(_NEWLINE.split(text.removeprefix(_BOM)), byte_order_mark, newline[0] if newline else "\n")

    def holding(self, lines: Sequence[str]) -> bytes:
        """The bytes of a file with these lines and the same habits."""
        return (self.byte_order_mark + "\n".join(lines).replace("\n", self.newline)).encode()


def mark(ours: Sequence[str], *frame: str) -> str:
    """The line that lists ours. `frame` is what we added around them: "file", "fences", "gap" or "resources"."""
    return " ".join(["Added-by-album-caption:", *frame, "v1", *map(_checksum, ours)])


def strip(data: bytes) -> bytes | None:
    """The file without our lines. None if we made it and nothing is left."""
    if b"Added-by-album-caption:" not in data:
        return data
    text = Text.of(data)
    found = next(filter(None, map(_MARK.fullmatch, text.lines)), None)
    if not found:
        return data
    if found["version"] != "1":
        raise UnreadableError("a newer version of album-caption wrote it")
    frame = found["frame"].split()
    lines = _without_ours(text.lines, found[0], found["sums"].split())
    _remove_empty_frame(lines, frame)
    if "file" in frame and not "".join(lines).strip():
        return None
    return text.holding(lines)


def _without_ours(lines: list[str], mark_line: str, checksums: list[str]) -> list[str]:
    theirs: list[str] = []
    pieces = _PIECE.findall("\n".join(lines))
    for piece, following in pairwise([*pieces, ""]):
        # A line that a person continued on the next one has been edited too.
        is_continued = _indent(following) > _indent(piece) and not _MARK.fullmatch(following)
        if _checksum(piece) in checksums and not is_continued:
            checksums.remove(_checksum(piece))
        elif piece != mark_line:
            theirs += piece.split("\n")
    return theirs


def _remove_empty_frame(lines: list[str], frame: list[str]) -> None:
    """Remove what framed our lines, unless it now frames one of the person's."""
    if "resources" in frame:
        for index, line in enumerate(lines):
            if lines[index : index + 2] == ["resources = [", "]"]:
                del lines[index : index + 2]
            elif line == "resources:" and not _LIST_ITEM.match("\n".join(lines[index + 1 :])):
                del lines[index]
    if "fences" in frame and lines[:2] == ["---", "---"]:
        del lines[:2]
    if "gap" in frame and lines[:1] == [""]:
        del lines[0]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip()) if line.strip() else 0


def _checksum(line: str) -> str:
    return hashlib.sha256(line.rstrip().encode()).hexdigest()[:8]
