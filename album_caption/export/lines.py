"""Lines of ours in a person's Markdown file. One more line lists their checksums, so an edited line is theirs."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from album_caption.errors import UnreadableError

_MARK = re.compile(r"(?:# )?Added-by-album-caption: *(?P<frame>(?:[a-z]+ )*)v(?P<version>\d+)(?P<sums>(?: \w{8})*)\s*")
_LIST_ITEM = re.compile(r"(?:\s*#.*\n)*\s*-\s")
# A TOML table counts as one line, since its lines mean nothing apart.
_PIECE = re.compile(r"^\[\[resources]](?:\n[ \t]*\w.*)+|^.*", re.MULTILINE)
_BOM = "\ufeff"
FENCES = ("---", "+++")


@dataclass(frozen=True, slots=True)
class Text:
    """A file's lines, and the habits of the editor that saved it."""

    lines: list[str]
    start: str = ""
    newline: str = "\n"

    @classmethod
    def of(cls, data: bytes | None) -> "Text":
        text = (data or b"").decode(errors="replace")
        if text.encode() != (data or b"") or "\0" in text:
            raise UnreadableError("it is not UTF-8, which the gallery needs too; save it as that")
        newline = found[0] if (found := re.search("\r\n?|\n", text)) else "\n"
        return cls(re.split("\r\n?|\n", text.removeprefix(_BOM)), _BOM * text.startswith(_BOM), newline)

    def holding(self, lines: Sequence[str]) -> bytes:
        return (self.start + "\n".join(lines).replace("\n", self.newline)).encode()


def mark(ours: Sequence[str], *frame: str) -> str:
    """`frame` names what we added around our lines: the "file", the "fences", a "gap", the list of "resources"."""
    return " ".join(["Added-by-album-caption:", *frame, "v1", *map(_checksum, ours)])


def strip(data: bytes) -> bytes | None:
    if b"Added-by-album-caption:" not in data:
        return data
    text = Text.of(data)
    if not (found := next(filter(None, map(_MARK.fullmatch, text.lines)), None)):
        return data
    if found["version"] != "1":
        raise UnreadableError("a newer version of album-caption wrote it")
    frame, sums, lines = found["frame"].split(), found["sums"].split(), list[str]()
    pieces = _PIECE.findall("\n".join(text.lines))
    for line, following in zip(pieces, [*pieces[1:], ""], strict=True):
        # A line that a person continued on the next one has been edited too.
        is_continued = _indent(following) > _indent(line) and not _MARK.fullmatch(following)
        if _checksum(line) in sums and not is_continued:
            sums.remove(_checksum(line))
        elif line != found[0]:
            lines += line.split("\n")
    # What frames our lines stays for as long as it frames one of theirs.
    for index, line in enumerate(lines if "resources" in frame else ()):
        if lines[index : index + 2] == ["resources = [", "]"]:
            del lines[index : index + 2]
        elif line == "resources:" and not _LIST_ITEM.match("\n".join(lines[index + 1 :])):
            del lines[index]
    if "fences" in frame and lines[:2] == ["---", "---"]:
        del lines[:2]
    if "gap" in frame and lines[:1] == [""]:
        del lines[0]
    return None if "file" in frame and not "".join(lines).strip() else text.holding(lines)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip()) if line.strip() else 0


def _checksum(line: str) -> str:
    return hashlib.sha256(line.rstrip().encode()).hexdigest()[:8]
