"""album-caption cache"""

from typing import Annotated

from typer import Option, Typer

from album_caption.cache import Cache
from album_caption.cli import flags
from album_caption.cli.terminal import print_json, print_line, printable

app = Typer(help="See and shrink the cache of results.", no_args_is_help=True)


@app.command()
def info(output: flags.Format = "text") -> None:
    """Show where the cache is and what it holds."""
    _show(Cache(), output)


@app.command()
def prune(
    days: Annotated[int, Option(min=0, metavar="N", help="Keep what was used in this many days.")] = 90,
    everything: Annotated[bool, Option("--all", help="Keep nothing.")] = False,
    output: flags.Format = "text",
) -> None:
    """Delete results of older versions, and those not used for a while. All can be computed again."""
    cache = Cache()
    _show(cache, output, cache.prune(0 if everything else days))


def _show(cache: Cache, output: str, removed: int | None = None) -> None:
    entries, size = cache.counts(), cache.path.stat().st_size
    if output == "json":
        more = {} if removed is None else {"removed": removed}
        print_json({"path": str(cache.path), "bytes": size, "entries": entries} | more)
        return
    if removed is not None:
        print_line(f"removed {removed} entries")
    print_line(printable(f"{cache.path}: {size / 1e6:.1f} MB"))
    for kind, number in entries.items():
        print_line(f"  {kind:14}{number:>9}")
