"""The options of `describe` that correct an album."""

from typing import Annotated

from typer import Option

from album_caption.correction_records import EventCorrection
from album_caption.errors import UsageError
from album_caption.photos.kinds import MEDIA, extension

PANEL = "Corrections (--remember keeps them, and an empty text takes one back)"


def _option(name: str, metavar: str, text: str) -> object:
    return Option(name, metavar=metavar, help=text, rich_help_panel=PANEL)


Title = Annotated[str | None, _option("--title", "TEXT", "Your own title.")]
Description = Annotated[str | None, _option("--description", "TEXT", "Your own description.")]
Context = Annotated[str | None, _option("--context", "TEXT", "What you know of the album, for the text to use.")]
Place = Annotated[str | None, _option("--place", "NAME", "Where it was.")]
Date = Annotated[str | None, _option("--date", "YYYY[-MM[-DD]]", "When the photos without a date were taken.")]
Cover = Annotated[str | None, _option("--cover", "FILE", "The photo that stands for the album.")]
Captions = Annotated[list[str] | None, _option("--caption", "FILE=TEXT", "Caption a photo, and show it. Repeatable.")]
Events = Annotated[
    list[str] | None, _option("--event", "FIRST..LAST[=TITLE]", "Make these photos one event. Repeatable.")
]
DropTags = Annotated[list[str] | None, _option("--drop-tag", "TAG", "Leave out a tag. Repeatable.")]
DropHighlights = Annotated[
    list[str] | None, _option("--drop-highlight", "TAG", "Say nothing of what is not there. Repeatable.")
]
Approve = Annotated[
    bool | None,
    Option("--approve/--unapprove", help="Keep the text and key photos as they are now.", rich_help_panel=PANEL),
]


def captions_in(typed: list[str] | None) -> dict[str, str] | None:
    captions = {}
    for each in typed or ():
        file, text = _file_and_text(each)
        if text is None or not file:
            raise UsageError(f"caption must be like 'IMG_0002.jpg=The first tray', not {each!r}")
        captions[file] = text
    return captions or None


def events_in(typed: list[str] | None) -> list[EventCorrection] | None:
    events = []
    for each in typed or ():
        files, title = _file_and_text(each)
        first, last = _split_after_file(files, "..")
        if not first or last == "" or not (last or title is not None):
            raise UsageError(f"event must be like 'a.jpg..k.jpg', 'a.jpg..k.jpg=Title' or 'a.jpg=Title', not {each!r}")
        events.append(EventCorrection(first, last, title))
    return events or None


def _file_and_text(typed: str) -> tuple[str, str | None]:
    file, text = _split_after_file(typed, "=")
    if text is None and "=" in typed:
        # The name is misspelt, which has a better message later.
        file, _, text = typed.partition("=")
    return file.strip(), text and text.strip()


def _split_after_file(typed: str, sign: str) -> tuple[str, str | None]:
    """Both sides may hold the sign, so the cut is at the first one that follows a photo's name."""
    parts = typed.split(sign)
    for count in range(1, len(parts)):
        file = sign.join(parts[:count]).strip()
        if extension(file) in MEDIA:
            return file, sign.join(parts[count:]).strip()
    return typed, None
