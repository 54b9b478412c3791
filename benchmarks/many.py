"""Many albums: one call, a shell loop and a cluster. `python benchmarks/many.py DATA` prints a Markdown table.

Every row starts with an empty result cache and no model loaded.
"""

import argparse
import os
import shlex
import sys
import tempfile
from pathlib import Path

from speed import OURS, measure
from table import header, row
from two_nodes import two_nodes

LOOP = 'for d in "$@"; do {} "$d" {}; done'
API = "import sys, album_caption as a; list(a.describe_all(sys.argv[1:]))"


def loop(albums, options):
    with tempfile.TemporaryDirectory(dir="/tmp") as os.environ["XDG_RUNTIME_DIR"]:
        return measure(["sh", "-c", LOOP.format(shlex.join([*OURS, "describe"]), options), "sh", *albums])


def two_node_cluster(albums):
    with two_nodes() as (address, variables):
        return measure(["env", *map("=".join, variables.items()), *OURS, "describe", *albums, "--cluster", address])


WAYS = {
    "api": ("`describe_all()` from Python", lambda albums: measure([sys.executable, "-c", API, *albums])),
    "warm": ("A shell loop with `--keep-warm`", lambda albums: loop(albums, "--keep-warm 2")),
    "cold": ("A plain shell loop", lambda albums: loop(albums, "")),
    "local": ("`--cluster local`", lambda albums: measure([*OURS, "describe", *albums, "--cluster", "local"])),
    "nodes": ("Two nodes of one core each, on loopback", two_node_cluster),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--albums", type=int, default=10)
    parser.add_argument("--only", nargs="+", choices=WAYS, default=WAYS)
    given = parser.parse_args()
    albums = sorted(path for path in (given.data / "albums").iterdir() if path.is_dir())[: given.albums]
    header(
        f"{len(albums)} albums, {sum(len(list(album.iterdir())) for album in albums)} photos", "Seconds", "Of one call"
    )
    together = measure([*OURS, "describe", *albums])
    row(f"One call with all folders ({together.gigabytes:.1f} GB)", f"{together.seconds:.0f}", "1")
    for name, run in map(WAYS.get, given.only):
        seconds = run(albums).seconds
        row(name, f"{seconds:.0f}", f"{seconds / together.seconds:.2f}")
