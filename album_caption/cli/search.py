"""album-caption search, and album-caption similar"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from album_caption.api import search as api
from album_caption.cli import flags
from album_caption.cli.terminal import print_json, print_line, printable, report_skipped, warn
from album_caption.photo import Skipped
from album_caption.retrieval.matches import By, Kind, Matches

SKIPPED_SHOWN = 5

Library = Annotated[
    Path, Option("--in", metavar="LIBRARY", help="The folder to look in, at any depth.", readable=False)
]
Top = Annotated[int, Option(min=1, metavar="N", help="The most matches to show.")]
FIND = "files are photos and videos; albums are the folders that hold them."


def search(
    text: Annotated[list[str], Argument(metavar="TEXT", help="What the photo shows, such as: a dog on a beach.")],
    library: Library,
    find: Annotated[Kind, Option(help=FIND)] = "files",
    top: Top = api.TOP,
    exclude: flags.Exclude = None,
    output: flags.Format = "text",
    device: flags.OnDevice = "auto",
) -> None:
    """Find photos, videos or albums by describing them."""
    options = flags.chosen_options(exclude=exclude, device=device)
    result = api.search(" ".join(text), library, find=find, top=top, session=flags.session(), options=options)
    _warn_of(result.skipped)
    _show(result, output)


def similar(
    paths: Annotated[
        list[Path], Argument(metavar="PATH", help="Photos, videos or albums, in the library or not.", readable=False)
    ],
    library: Library,
    by: Annotated[
        By,
        Option(
            help="meaning: the same scene or subject. objects: the same things, as large. "
            "details: the same place, or a crop or edit."
        ),
    ] = "meaning",
    find: Annotated[Kind | None, Option(help=FIND, show_default="files for a file, albums for a folder")] = None,
    top: Top = api.TOP,
    exclude: flags.Exclude = None,
    output: flags.Format = "text",
    device: flags.OnDevice = "auto",
) -> None:
    """Find photos, videos or albums that are like a given one."""
    options = flags.chosen_options(exclude=exclude, device=device)
    session = flags.session()
    has_warned = False

    def show(result: Matches) -> None:
        nonlocal has_warned
        if not has_warned:
            _warn_of(result.skipped)
            has_warned = True
        _show(result, output, with_query=len(paths) > 1)
        if not result.matches and by != "meaning" and not find:
            warn(f"nothing else in the library shares its {by}; --by meaning needs none")

    flags.each_file(
        paths,
        lambda found: api.similar(found, library, by=by, find=find, top=top, session=session, options=options),
        show,
    )


def _show(result: Matches, output: str, *, with_query: bool = False) -> None:
    if output == "json":
        print_json({"query": result.query, "matches": [asdict(match) for match in result.matches]})
        return
    if not result.matches:
        warn(f"no matches for {result.query}")
    elif with_query:
        print_line(printable(f"{result.query}:"))
    for match in result.matches:
        print_line(printable(f"{match.score:6.3f}  {match.file}"))


def _warn_of(skipped: tuple[Skipped, ...]) -> None:
    """Report the first few skipped files. Every search of the library would repeat the whole list."""
    for item in skipped[:SKIPPED_SHOWN]:
        report_skipped(item)
    if len(skipped) > SKIPPED_SHOWN:
        warn(f"skipped {len(skipped) - SKIPPED_SHOWN} more; album-caption inspect LIBRARY tells what can be read")
