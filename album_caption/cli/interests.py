"""album-caption interests"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from album_caption.api import interests as api
from album_caption.cli import flags
from album_caption.cli.terminal import console, count, print_json, printable

if TYPE_CHECKING:
    from album_caption.classes.interests import Interest, Interests

BAR = 20
CLASSES_OF_A_YEAR = 5


def interests(
    library: Annotated[Path, Argument(metavar="LIBRARY", help="A folder with all the photos.", readable=False)],
    weights: flags.Weights = None,
    gap: flags.Gap = None,
    shift: flags.Shift = None,
    exclude: flags.Exclude = None,
    output: flags.Format = "text",
    device: flags.OnDevice = "auto",
) -> None:
    """Show what a library is about, overall and by year. Each event counts once."""
    options = flags.chosen_options(weights=weights, gap=gap, shift=shift, exclude=exclude, device=device)
    for period in api.interests(library, session=flags.session(), options=options):
        if output == "json":
            print_json({"library": str(library)} | asdict(period))
        else:
            _print(period, period.year or library)


def _print(period: "Interests", heading: object) -> None:
    from rich.text import Text

    title = f"{heading}: {count(period.events, 'event')}"
    if period.unknown:
        title += f", {period.unknown} of no known class"
    lines = [Text(printable(title), "bold")]

    shown = period.classes
    if period.year:
        shown = shown[:CLASSES_OF_A_YEAR]
    width = max((len(interest.name) for interest in shown), default=0)
    for interest in shown:
        bar = "\N{FULL BLOCK}" * max(1, round(BAR * interest.share / shown[0].share))
        figures = f" {interest.share:4.0%} {interest.events:4}  {', '.join(interest.words)}"
        lines.append(Text.assemble(printable(f"{interest.name:{width}} "), (f"{bar:{BAR}}", "cyan"), figures))
        if not period.year and (examples := _examples(interest)):
            lines.append(Text(printable(f"  as in {examples}"), "dim"))
    if len(shown) < len(period.classes):
        lines.append(Text(f"and {len(period.classes) - len(shown)} more"))
    lines.append(Text())
    for line in lines:
        console().print(line, no_wrap=True, overflow="ellipsis")


def _examples(interest: "Interest") -> str:
    texts = []
    for album in interest.albums:
        texts.append(f"{album.folder.strip('.')} {album.start or ''}".strip())
    return "; ".join(texts)
