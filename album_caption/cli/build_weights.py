"""album-caption build-weights"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from album_caption.api.session import Session
from album_caption.cli import flags
from album_caption.cli.terminal import (
    TerminalProgress,
    print_json,
    print_line,
    printable,
    report_skipped,
    warn,
)
from album_caption.errors import AlbumError
from album_caption.files import write_text
from album_caption.options import Options

WORDS_SHOWN = 8


def build_weights(
    corpus: Annotated[Path, Argument(metavar="CORPUS", help="A folder with a folder of photos for each class.")],
    target: Annotated[Path, Option("--output", "-o", metavar="WEIGHTS", help="The JSON file to write.")],
    credit: Annotated[str, Option(metavar="TEXT", help="Whose photos these are; kept in the file.")] = "",
    output: flags.Format = "text",
    device: flags.OnDevice = "auto",
    model: flags.Model = None,
    fast: flags.Fast = False,
    precise: flags.Precise = False,
) -> None:
    """Learn which words matter for each class, for describe --weights."""
    from album_caption.classes import is_weights_file, weights_json
    from album_caption.corpus import build

    options = Options(**flags.given_options(device=device, model=model, fast=fast, precise=precise))
    if target.exists() and not is_weights_file(target):
        raise AlbumError(f"{target} exists and is not a weights file, so it is kept; choose another name")
    weights, skipped = build.build_weights(corpus, credit, Session(TerminalProgress()).models(options))
    for item in skipped:
        report_skipped(item)
    write_text(target, weights_json(weights))
    for name, known in weights.classes.items():
        words = list(known.table)[:WORDS_SHOWN]
        if output == "json":
            print_json({"class": name, "photos": known.photos, "words": words})
        else:
            print_line(printable(f"{name} ({known.photos} photos): {', '.join(words) or 'no word stands out'}"))
    warn(f"wrote {target}")
