"""The program: its commands, and the one place where their errors become messages and exit codes."""

import io
import os
import shlex
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperArgument, TyperGroup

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
    review,
    search,
    tags,
    undo,
)
from album_caption.cli.terminal import print_line, report_error
from album_caption.errors import AlbumCaptionError, UsageError

ALBUMS = "Albums"
LIBRARY = "A whole library"
TEACHING = "Teaching it"

Command = Callable[..., None] | typer.Typer

PANELS: dict[str, dict[str, Command]] = {
    ALBUMS: {
        "describe": describe.describe,
        "review": review.review,
        "undo": undo.undo,
        "people": people.app,
        "caption": caption.caption,
        "events": events.events,
        "inspect": inspect.inspect,
    },
    LIBRARY: {
        "search": search.search,
        "similar": search.similar,
        "interests": interests.interests,
        "cache": cache.app,
    },
    TEACHING: {
        "crawl": crawl.crawl,
        "build-weights": build_weights.build_weights,
        "tags": tags.app,
        "taste": recommend.taste,
        "recommend": recommend.recommend,
    },
}
"""The commands, in the order of --help."""


class _Program(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return [name for commands in PANELS.values() for name in commands]

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _hide_python_types(self, ctx)
        return super().parse_args(ctx, args)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        word = args[0]
        if word not in self.commands and os.path.isdir(word) and not ctx.resilient_parsing:  # noqa: PTH112
            raise UsageError(f"{word} is a folder; to describe it, use: album-caption describe {shlex.join(args)}")
        return super().resolve_command(ctx, args)


def _hide_python_types(command: Any, ctx: Any) -> None:
    """Keep "<bool>" and "<list[Path]>" out of the help of a command and those below it. Typer has no setting."""
    for parameter in command.get_params(ctx):
        if isinstance(parameter, TyperArgument) or parameter.is_flag:
            parameter.display_type_rich = lambda ctx: None
    for below in getattr(command, "commands", {}).values():
        _hide_python_types(below, ctx)


app = typer.Typer(
    cls=_Program,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for panel, commands in PANELS.items():
    for name, command in commands.items():
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=panel)
        else:
            app.command(name, rich_help_panel=panel)(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print_line(f"album-caption {version('album-caption')}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Titles, descriptions, tags and captions for folders of photos, on your own machine.

    Start with: album-caption describe FOLDER
    """


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit code."""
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
