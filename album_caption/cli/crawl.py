"""album-caption crawl"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from album_caption.api import crawl as api
from album_caption.classes.crawl import Crawled, Source
from album_caption.cli import flags
from album_caption.cli.terminal import count, print_json, print_line, printable
from album_caption.errors import AlbumError

SERVICE = "Service"


def crawl(
    corpus: Annotated[Path, Argument(metavar="CORPUS", help="The folder to fill. Run again to go on.")],
    classes: Annotated[
        Path | None,
        Option(metavar="FILE", help="A list, CSV or TOML file. Else CORPUS/classes.toml, else the default classes."),
    ] = None,
    per_class: Annotated[int, Option(metavar="N", help="How many photos each class should have.")] = api.PER_CLASS,
    source: Annotated[
        Source, Option(help="Flickr needs a paid account's key in FLICKR_API_KEY.", rich_help_panel=SERVICE)
    ] = "commons",
    contact: Annotated[
        str | None,
        Option(
            metavar="EMAIL",
            help="Your email or web page, which Wikimedia asks for. Or set ALBUM_CAPTION_CONTACT.",
            rich_help_panel=SERVICE,
        ),
    ] = None,
    endpoint: Annotated[
        str | None,
        Option(
            metavar="URL",
            help="Another server with the source's API. Or set ALBUM_CAPTION_CRAWL_ENDPOINT.",
            rich_help_panel=SERVICE,
        ),
    ] = None,
    output: flags.Format = "text",
) -> None:
    """Download openly licensed photos for each class, for build-weights."""

    def show(crawled: Crawled) -> None:
        if output == "json":
            record = asdict(crawled)
            print_json({"class": record.pop("name")} | record)
        else:
            print_line(printable(_summary(crawled, per_class)))

    session = flags.session()
    results = api.crawl(
        corpus, classes, per_class, source=source, contact=contact, endpoint=endpoint, on_class=show, session=session
    )
    if empty := [crawled.name for crawled in results if not crawled.photos]:
        raise AlbumError(f"found no photo for {', '.join(empty)}; try other words")


def _summary(crawled: Crawled, wanted: int) -> str:
    details = [f"{crawled.new} new"]
    if crawled.duplicates:
        details.append(count(crawled.duplicates, "duplicate"))
    if crawled.failed:
        details.append(f"{crawled.failed} failed")
    text = f"{crawled.name}: {count(crawled.photos, 'photo')} ({', '.join(details)})"
    if crawled.photos < wanted:
        text += f"; the search has no more, so it is {wanted - crawled.photos} short"
    return text
