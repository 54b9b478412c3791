"""The table of output formats. A new format is one row, and a function from a `Job` to the changes that it wants."""

from collections.abc import Iterable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from album_caption.export.edits import Change
    from album_caption.export.job import Job


@dataclass(frozen=True, slots=True)
class Format:
    function: str
    """As "module:name" in this package. It is imported when it is used, since most calls write nothing."""
    is_published: bool = False
    """It is for the public, and so is worded without people's names and the home town."""
    is_per_photo: bool = False
    """It is a folder of files that go with the photos. Any other format is one file."""
    suffix: str = ""
    """That one file's."""
    captions_every_photo: bool = False
    options: tuple[str, ...] = ()
    """The options that it alone reads."""

    @property
    def is_gallery(self) -> bool:
        """Whether another program builds a site from the folder."""
        return self.is_published and self.is_per_photo

    def changes(self, job: "Job") -> Iterable["Change"]:
        changes: Iterable[Change] = resolve_name(f"{__package__}.{self.function}")(job)
        return changes


WRITERS = {
    "html": Format("html:changes", is_published=True, suffix=".html"),
    "xmp": Format("xmp:changes", is_per_photo=True, options=("--lightroom",)),
    "hugo": Format("hugo.pages:changes", is_published=True, is_per_photo=True),
    "sigal": Format("sigal:changes", is_published=True, is_per_photo=True),
    "markdown": Format("markdown:changes", suffix=".md"),
    "json": Format("json_file:changes", suffix=".json"),
    "txt": Format("txt:changes", is_per_photo=True, captions_every_photo=True),
}
