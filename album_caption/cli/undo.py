"""album-caption undo"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from album_caption.api import undo as api
from album_caption.cli import flags
from album_caption.cli.terminal import print_json, print_line, printable, warn
from album_caption.cli.writing import line_for
from album_caption.publishing import checked


def undo(
    folders: Annotated[
        list[Path], Argument(metavar="FOLDER", help="An album, a folder of albums, or --out.", parser=flags.folder)
    ],
    dry_run: Annotated[bool, Option("--dry-run", help="List what would change, and change nothing.")] = False,
    output: flags.Format = "text",
) -> None:
    """Take back what describe --write added. What you wrote or edited stays."""

    def run(folder: Path) -> None:
        outcomes = api.undo(folder, dry_run=dry_run)
        for outcome in outcomes:
            if output == "json":
                print_json({"file": str(outcome.path), "action": outcome.action, "reason": outcome.reason})
            elif outcome.action != "failed":
                print_line(printable(line_for(outcome, dry_run)))
        if not outcomes:
            warn(f"nothing to undo in {folder}")
        checked(outcomes)

    flags.each(folders, run)
