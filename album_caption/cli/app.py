"""The program: its commands, and the one place where errors become messages and exit codes."""

import gc
import io
import sys
from typing import Annotated

import typer

from album_caption.cli import build_weights, cache, caption, describe, events, inspect, people, undo
from album_caption.cli.terminal import print_line, report_error
from album_caption.errors import AlbumCaptionError, UsageError

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
for command in (
    describe.describe,
    caption.caption,
    events.events,
    inspect.inspect,
    build_weights.build_weights,
    undo.undo,
):
    app.command()(command)
app.add_typer(people.app, name="people")
app.add_typer(cache.app, name="cache")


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


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app(prog_name="album-caption")
    except (AlbumCaptionError, OSError) as error:
        report_error(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    finally:
        # Python would otherwise spend half a second of its exit on collecting torch's objects.
        gc.freeze()
