"""album-caption events"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from album_caption.api.photos import find_events
from album_caption.cli import flags
from album_caption.cli.terminal import print_json
from album_caption.export.json_format import events_json


def events(
    folders: Annotated[list[Path], Argument(metavar="FOLDER", help="Each is cut on its own.", readable=False)],
    gap: flags.Gap = None,
    shift: flags.Shift = None,
    exclude: flags.Exclude = None,
    output: flags.Format = "text",
) -> None:
    """List trips and events from times and positions alone. Loads no model."""
    options, session = flags.chosen_options(gap=gap, shift=shift, exclude=exclude), flags.session()

    def run(folder: Path) -> None:
        album = find_events(folder, session=session, options=options)
        if output == "json":
            print_json(events_json(album))
        else:
            from album_caption.cli.report import print_events

            print_events(album)

    flags.each(folders, run)
