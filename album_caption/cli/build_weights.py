"""album-caption build-weights"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from album_caption.api import weights
from album_caption.cli import flags
from album_caption.cli.terminal import print_json, print_line, printable, report_skipped, warn
from album_caption.options import Voting
from album_caption.photo import Skipped

WORDS_SHOWN = 8


def build_weights(
    corpus: Annotated[
        Path,
        Argument(metavar="CORPUS", help="A folder of class folders, or what crawl, gallery-dl or img2dataset made."),
    ],
    target: Annotated[Path, Option("--output", "-o", metavar="WEIGHTS", help="The JSON file to write.")],
    extend: Annotated[bool, Option("--extend", help="Add to the default classes instead of replacing them.")] = False,
    vote: Annotated[
        Voting, Option(help="What recognises the default classes: prompts, the classifier or both.")
    ] = "zero-shot",
    credit: Annotated[str, Option(metavar="TEXT", help="Whose photos these are; kept in the file.")] = "",
    output: flags.Format = "text",
    device: flags.OnDevice = "auto",
    model: flags.Model = None,
    fast: flags.Fast = False,
    precise: flags.Precise = False,
    cluster: flags.Cluster = None,
) -> None:
    """Learn your own classes of album and their words, for describe --weights."""
    options = flags.chosen_options(device=device, model=model, fast=fast, precise=precise, cluster=cluster)
    session = flags.session()
    for result in weights.build_weights(
        corpus, target, extend=extend, vote=vote, credit=credit, session=session, **options.chosen()
    ):
        if isinstance(result, Skipped):
            report_skipped(result)
        elif output == "json":
            print_json({"class": result.name, "photos": result.photos, "words": result.words[:WORDS_SHOWN]})
        else:
            words = ", ".join(result.words[:WORDS_SHOWN]) or "no word stands out"
            print_line(printable(f"{result.name} ({result.photos} photos): {words}"))
    warn(f"wrote {target}")
