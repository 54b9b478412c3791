"""The options of `describe --write`, and telling what became of each file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, get_args

from typer import Exit, Option

from album_caption import publishing
from album_caption.cli import flags
from album_caption.cli.terminal import print_line, printable, warn
from album_caption.export.edits import Outcome
from album_caption.export.writers import WRITERS

PANEL = "Writing"
FILES_LISTED = 5

Format = StrEnum("Format", list(WRITERS))  # type: ignore[misc]
Private = StrEnum("Private", get_args(publishing.Private))  # type: ignore[misc]

Write = Annotated[
    list[Format] | None,
    Option(
        metavar="FORMAT",
        help=f"Also write into the album: {', '.join(WRITERS)}. Repeatable.",
    ),
]
Out = Annotated[Path | None, Option(metavar="DIR", help="Write there instead.", parser=flags.folder)]
DryRun = Annotated[bool, Option("--dry-run", help="List what would change, and write nothing.", rich_help_panel=PANEL)]
AllCaptions = Annotated[
    bool, Option("--all-captions", help="Caption every photo for xmp, hugo and sigal.", rich_help_panel=PANEL)
]
Lightroom = Annotated[bool, Option("--lightroom", help="Give RAW files an IMG.xmp sidecar.", rich_help_panel=PANEL)]
Publish = Annotated[
    list[Private] | None,
    Option(
        metavar="names|home",
        help="Let html, hugo and sigal show people's names, or the home town. Repeatable.",
        rich_help_panel=PANEL,
    ),
]
Home = Annotated[
    list[str] | None,
    Option(
        metavar="TOWN",
        help="Where you live, so that other places can be published. Repeatable; or set ALBUM_CAPTION_HOME.",
    ),
]

_PLANNED = {"created": "create", "updated": "update", "removed": "remove", "kept": "keep"}


def line_for(outcome: Outcome, dry_run: bool) -> str:
    verb: str = outcome.action
    if dry_run and verb in _PLANNED:
        verb = f"would {_PLANNED[verb]}"
    reason = f": {outcome.reason}" if outcome.reason else ""
    return f"{verb} {outcome.path}{reason}"


def report(outcomes: Iterable[Outcome], *, dry_run: bool, is_json: bool) -> None:
    """Say what became of the files, and raise an AlbumError if any failed.

    A dry run lists every change. Otherwise, many files that fared alike take one line.
    """
    outcomes = list(outcomes)
    groups = defaultdict(list)
    for outcome in outcomes:
        if outcome.action != "failed":
            groups[outcome.action, outcome.path.suffix.lower(), outcome.reason].append(outcome)
    print_plan = warn if is_json else print_line
    for (action, suffix, _), group in groups.items():
        if dry_run and action in _PLANNED:
            for outcome in group:
                print_plan(printable(line_for(outcome, dry_run)))
        elif len(group) > FILES_LISTED:
            warn(f"{line_for(group[0], dry_run)} (and {len(group) - 1} more {suffix} files)")
        else:
            for outcome in group:
                warn(line_for(outcome, dry_run))
    publishing.checked(outcomes)


@contextmanager
def finishing(writer: publishing.Writer, *, is_json: bool) -> Iterator[None]:
    """Finish the writer's run at the end, even if some albums failed."""
    try:
        yield
    except Exit:
        report(writer.attempt_finish(), dry_run=writer.dry_run, is_json=is_json)
        raise
    report(writer.attempt_finish(), dry_run=writer.dry_run, is_json=is_json)
