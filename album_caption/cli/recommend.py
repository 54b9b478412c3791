"""album-caption recommend, and album-caption taste"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from album_caption.api import recommend as api
from album_caption.cli import flags
from album_caption.cli.terminal import print_json, print_line, printable, warn

Library = Annotated[Path, Option("--in", metavar="LIBRARY", help="Each folder of photos in it is an album.")]

taste = Typer(help="Learn from many viewers' likes, for recommend.", no_args_is_help=True)


def recommend(
    library: Library,
    liked: Annotated[list[str], Option(metavar="ALBUM", help="An album that the viewer liked. Repeatable.")],
    learned: Annotated[Path | None, Option("--taste", metavar="TASTE", help="A file from taste learn.")] = None,
    top: Annotated[int, Option(min=1, metavar="N", help="How many albums.")] = 10,
    exclude: flags.Exclude = None,
    output: flags.Format = "text",
    device: flags.OnDevice = "auto",
) -> None:
    """Rank a library's albums for a viewer, from those that they liked."""
    options = flags.chosen_options(exclude=exclude, device=device)
    results = api.recommend(library, liked, learned, top=top, session=flags.session(), options=options)
    if not results:
        warn(f"every album in {library} is liked already")
    for result in results:
        if output == "json":
            print_json(asdict(result))
        else:
            print_line(printable(f"{result.score:6.2f}  {result.album}  (because of {result.because})"))


@taste.command()
def learn(
    likes: Annotated[Path, Argument(metavar="LIKES", help="A CSV file of user, album (in the library) and time.")],
    library: Library,
    target: Annotated[Path, Option("--output", "-o", metavar="TASTE", help="The safetensors file to write.")],
    seed: Annotated[int, Option(min=0, max=2**32 - 1, metavar="N", help="The same seed gives the same file.")] = 0,
    exclude: flags.Exclude = None,
    output: flags.Format = "text",
    device: flags.OnDevice = "auto",
) -> None:
    """Learn which albums the same people like, for recommend --taste."""
    options = flags.chosen_options(exclude=exclude, device=device)
    learned = api.learn_taste(likes, library, target, seed=seed, session=flags.session(), options=options)
    if output == "json":
        print_json({"taste": str(target)} | asdict(learned))
    else:
        print_line(f"{learned.likes} likes of {learned.albums} albums by {learned.users} user(s)")
    warn(f"wrote {target}")
