"""album-caption inspect"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from album_caption.api import photos
from album_caption.cli import flags
from album_caption.cli.terminal import print_json, print_line, printable
from album_caption.export.json_format import Json, photo_json
from album_caption.photo import Photo


def inspect(
    paths: Annotated[list[Path], Argument(metavar="PATH", help="Photos, sidecars or folders.", readable=False)],
    exclude: flags.Exclude = None,
    output: flags.Format = "text",
) -> None:
    """Show what is read from each file, and where its time comes from. Loads no model."""
    session = flags.session()

    def show(photo: Photo) -> None:
        if output == "json":
            print_json(photo_json(photo))
        else:
            print_line(_lines(photo_json(photo)))

    flags.each_file(paths, lambda found: photos.inspect(found, exclude=exclude or (), session=session), show)


def _lines(facts: Json) -> str:
    rows = {
        "taken": facts["taken"] and f"{facts['taken']}{facts['utc_offset'] or ''}, from {facts['taken_from']}",
        "position": facts["lat"] is not None and f"{facts['lat']}, {facts['lon']}",
        "size": facts["width"] and f"{facts['width']} x {facts['height']}",
        "camera": facts["camera"],
        "rating": facts["rating"] and f"{facts['rating']:g}",
        "marked": ", ".join(mark for mark in ("favourite", "rejected") if facts[mark]),
        "keywords": ", ".join(facts["keywords"]),
        "people": ", ".join(facts["people"]),
        "sidecars": ", ".join(facts["sidecars"]),
    }
    known = (f"  {name:9}{value or 'unknown'}" for name, value in rows.items() if value or name == "taken")
    return "\n".join(map(printable, (facts["file"], *known)))
