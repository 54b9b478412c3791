"""album-caption tags"""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from album_caption.api import tags
from album_caption.cli import flags
from album_caption.cli.terminal import print_json, print_line, printable, report_skipped, warn
from album_caption.learn.tags.results import Suggestion
from album_caption.story.hashtags import as_hashtags

TAGS_SHOWN = 12

app = Typer(help="Learn your own tags and hashtags, and suggest them.", no_args_is_help=True)


@app.command()
def learn(
    source: Annotated[
        Path,
        Argument(metavar="SOURCE", help="A folder of photos with keywords, or JSON Lines or CSV of file, text, tags."),
    ],
    target: Annotated[Path, Option("--output", "-o", metavar="TAGGER", help="The safetensors file to write.")],
    name: Annotated[
        list[str] | None, Option(metavar="TAG", help="This tag names a person or place. Repeatable.")
    ] = None,
    not_a_name: Annotated[
        list[str] | None, Option(metavar="TAG", help="describe may add this tag to any album that fits. Repeatable.")
    ] = None,
    layers: Annotated[
        int, Option(min=0, max=tags.MAX_LAYERS, metavar="N", help="Co-attention layers, over text or drafts.")
    ] = tags.LAYERS,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, metavar="N", help="The same seed gives the same tagger.")] = 0,
    exclude: flags.Exclude = None,
    output: flags.Format = "text",
    device: flags.OnDevice = "auto",
) -> None:
    """Learn your tags from photos that you have tagged. A few dozen are a start."""
    options = flags.chosen_options(exclude=exclude, device=device)
    learned = tags.learn_tags(
        source,
        target,
        layers=layers,
        seed=seed,
        names=name or (),
        not_names=not_a_name or (),
        session=flags.session(),
        options=options,
    )
    for item in learned.skipped:
        report_skipped(item)
    if output == "json":
        print_json({"tagger": str(target), "photos": learned.photos, "tags": learned.tags, "names": learned.names})
    else:
        counted = [f"{tag} ({uses})" for tag, uses in learned.tags.items()]
        print_line(printable(f"{len(counted)} tag(s) from {learned.photos} photos: {_listed(counted)}"))
        if learned.names:
            rule = "describe adds possible names only where metadata agrees (see --not-a-name)"
            print_line(printable(f"{rule}: {_listed(learned.names)}"))
    warn(f"wrote {target}")


@app.command()
def suggest(
    source: Annotated[
        Path, Argument(metavar="SOURCE", help="A photo, a folder of them, or JSON Lines or CSV of file and text.")
    ],
    tagger: Annotated[Path, Option("--tagger", metavar="TAGGER", help="A file from tags learn.")],
    top: Annotated[int, Option(min=1, metavar="N", help="Tags for each photo.")] = 5,
    hashtags: Annotated[bool, Option("--hashtags", help="Print them as hashtags, ready to paste.")] = False,
    exclude: flags.Exclude = None,
    output: flags.Format = "text",
    device: flags.OnDevice = "auto",
) -> None:
    """Suggest your own tags for each photo, with the probability of each."""
    options = flags.chosen_options(exclude=exclude, device=device)
    session = flags.session()

    def show(result: Suggestion) -> None:
        record = asdict(result)
        if hashtags:
            line = as_hashtags(scored.tag for scored in result.tags)
            record["hashtags"] = line
        else:
            line = ", ".join(f"{scored.tag} {scored.score:.0%}" for scored in result.tags)
        if output == "json":
            print_json(record)
        else:
            print_line(printable(f"{result.file}: {line}"))

    flags.each_file(
        [source], lambda _: tags.suggest_tags(source, tagger, top=top, session=session, options=options), show
    )


def _listed(items: Sequence[str]) -> str:
    text = ", ".join(items[:TAGS_SHOWN])
    if len(items) > TAGS_SHOWN:
        text += f" and {len(items) - TAGS_SHOWN} more"
    return text
