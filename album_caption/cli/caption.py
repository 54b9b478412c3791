"""album-caption caption"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument

from album_caption.album import Caption
from album_caption.api import photos
from album_caption.cli import flags
from album_caption.cli.terminal import print_json, print_line, printable


def caption(
    paths: Annotated[list[Path], Argument(metavar="PATH", help="Photos, or folders of them.", readable=False)],
    exclude: flags.Exclude = None,
    output: flags.Format = "text",
    device: flags.OnDevice = "auto",
    model: flags.Model = None,
    fast: flags.Fast = False,
    precise: flags.Precise = False,
    cluster: flags.Cluster = None,
    keep_warm: flags.KeepWarm = 0,
) -> None:
    """Write one plain caption for every photo."""
    options = flags.chosen_options(
        exclude=exclude, device=device, model=model, fast=fast, precise=precise, cluster=cluster
    )

    def show(result: Caption) -> None:
        if output == "json":
            print_json(asdict(result))
        else:
            print_line(printable(f"{result.file}: {result.caption}"))

    flags.each_file(paths, lambda found: photos.caption(found, session=flags.session(), options=options), show)
