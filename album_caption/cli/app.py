"""The program: its commands, and the one place where their errors become messages and exit codes."""

import io
import sys
from typing import Annotated

import typer

from album_caption.cli import (
    build_weights,
    cache,
    caption,
    crawl,
    describe,
    events,
    inspect,
    interests,
    people,
    recommend,
    search,
    tags,
    undo,
)
from album_caption.cli.terminal import print_line, report_error
from album_caption.errors import AlbumCaptionError, UsageError

ALBUMS, LIBRARY, LEARNING = "Albums", "A whole library", "Teaching it"

app = typer.Typer(
    no_args_is_help=True, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)
for panel, commands in {
    ALBUMS: (describe.describe, caption.caption, events.events, inspect.inspect, undo.undo),
    LIBRARY: (search.search, search.similar, interests.interests, recommend.recommend),
    LEARNING: (crawl.crawl, build_weights.build_weights),
}.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(people.app, name="people", rich_help_panel=LEARNING)
app.add_typer(tags.app, name="tags", rich_help_panel=LEARNING)
app.add_typer(recommend.taste, name="taste", rich_help_panel=LEARNING)
app.add_typer(cache.app, name="cache", rich_help_panel=ALBUMS)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print_line(f"album-caption {version('album-caption')}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Titles, descriptions, tags and captions for folders of photos, on your own machine."""


def run(arguments: list[str]) -> int:
    """The command's exit code."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app(arguments, prog_name="album-caption")
    except SystemExit as ending:
        return int(ending.code or 0)
    except (AlbumCaptionError, OSError) as error:
        report_error(error)
        return 2 if isinstance(error, UsageError) else 1
    return 0
