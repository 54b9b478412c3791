"""The options of `describe --write`, and telling what became of each file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, get_args

from typer import Exit, Option

from album_caption import publishing as writing
from album_caption.cli import flags
from album_caption.cli.terminal import print_line, printable, warn
from album_caption.export.edits import Outcome

PANEL = "Writing"
FILES_LISTED = 5

Format = StrEnum("Format", get_args(writing.Format))  # type: ignore[misc]
Private = StrEnum("Private", get_args(writing.Private))  # type: ignore[misc]

Write = Annotated[
    list[Format] | None,
    Option(
        metavar="FORMAT",
        help=f"Also write into the album: {', '.join(get_args(writing.Format))}. Repeatable.",
        rich_help_panel=PANEL,
    ),
]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="Write there instead.", parser=flags.folder, rich_help_panel=PANEL)
]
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
        rich_help_panel=PANEL,
    ),
]

_PLANNED = {"created": "create", "updated": "update", "removed": "remove", "kept": "keep"}


def told(outcome: Outcome, dry_run: bool) -> str:
    verb = f"would {_PLANNED[outcome.action]}" if dry_run and outcome.action in _PLANNED else outcome.action
    return f"{verb} {outcome.path}{f': {outcome.reason}' if outcome.reason else ''}"


def report(outcomes: Iterable[Outcome], *, dry_run: bool, is_json: bool) -> None:
    """A dry run lists every change. Otherwise, many files that fared alike take one line."""
    groups: dict[tuple[str, str, str | None], list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.action, outcome.path.suffix.lower(), outcome.reason].append(outcome)
    for (action, suffix, _), group in groups.items():
        if dry_run and action in _PLANNED:
            for outcome in group:
                (warn if is_json else print_line)(printable(told(outcome, dry_run)))
        elif action != "failed":
            for outcome in group if len(group) <= FILES_LISTED else group[:1]:
                more = f" (and {len(group) - 1} more {suffix} files)" if len(group) > FILES_LISTED else ""
                warn(told(outcome, dry_run) + more)
    writing.checked([outcome for group in groups.values() for outcome in group])


@contextmanager
def index_after(writer: writing.Writer, *, is_json: bool) -> Iterator[None]:
    """The index lists the albums that were written, even if others failed."""
    try:
        yield
    except Exit:
        report(writer.finish(), dry_run=writer.dry_run, is_json=is_json)
        raise
    report(writer.finish(), dry_run=writer.dry_run, is_json=is_json)
