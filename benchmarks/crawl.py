"""crawl beside a plain serial loop. `python benchmarks/crawl.py DATA` prints Markdown tables.

Both talk only to the tests' server on loopback, which answers each request after a set delay. DATA/corpus holds
the real photos on which the check for duplicates is measured.
"""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from io import BytesIO
from multiprocessing import get_context
from pathlib import Path

from PIL import Image
from speed import OURS, measure
from table import header, row

sys.path.insert(0, str(Path(__file__).parents[1]))

from album_caption.classes.crawl.pictures import SeenHashes, read_picture
from tests.classes.crawl_server import COMMONS, FLICKR, KEY, Server, picture

CLASSES, DELAY_SECONDS, PHOTO_BYTES = ("regatta", "rowing"), 0.08, 150_000
API = "import sys; from album_caption.api.crawl import crawl; a = sys.argv; crawl(a[1], a[2], int(a[3]), endpoint=a[4])"
SERIAL = """
import itertools, pathlib, sys, httpx
folder, classes, wanted, endpoint = sys.argv[1:]
query = dict(action="query", format="json", generator="search", gsrnamespace=6, gsrlimit=50, prop="imageinfo")
def hits(client, name):
    for offset in itertools.count(0, 50):
        more = dict(iiurlwidth=960, gsrsearch=name, gsroffset=offset)
        yield from client.get(endpoint, params=query | more).json()["query"]["pages"].values()
with httpx.Client() as client:
    for name in pathlib.Path(classes).read_text().split():
        pathlib.Path(folder, name).mkdir(parents=True)
        for page in itertools.islice(hits(client, name), int(wanted)):
            data = client.get(page["imageinfo"][0]["thumburl"]).content
            pathlib.Path(folder, name, f"{page['pageid']}.jpg").write_bytes(data)
"""


def timings(per_class):
    total = per_class * len(CLASSES)
    header(f"{total} photos", "Seconds", "Against the loop", "Peak MB")
    os.environ.update(ALBUM_CAPTION_CONTACT="me@example.org", FLICKR_API_KEY=KEY, no_proxy="*")
    # A child's peak memory starts at its parent's, and this process holds all the photos.
    launcher = ProcessPoolExecutor(1, get_context("spawn"))
    with launcher, Server() as server, tempfile.TemporaryDirectory() as work:
        server.results = {name: range(i * 1000, (i + 1) * 1000) for i, name in enumerate(CLASSES)}
        for numbers in server.results.values():
            for number in numbers[: per_class + 50]:
                picture(number, 960)
        server.picture, server.delay = lambda number: picture(number, 960).ljust(PHOTO_BYTES, b"\0"), DELAY_SECONDS
        (classes := Path(work, "classes.txt")).write_text("\n".join(CLASSES))
        commons, flickr = server.address + COMMONS, server.address + FLICKR
        ours = [*OURS, "crawl", "--classes", classes, "--per-class", per_class, "--endpoint"]
        commands = {
            "Serial loop": [sys.executable, "-c", SERIAL, Path(work, "loop"), classes, per_class, commons],
            "`crawl`": [*ours, commons, Path(work, "cli")],
            "`crawl()` from Python": [sys.executable, "-c", API, Path(work, "api"), classes, per_class, commons],
            "`crawl --source flickr`": [*ours, flickr, "--source", "flickr", Path(work, "flickr")],
            "`crawl` again, with nothing to fetch": [*ours, commons, Path(work, "cli")],
        }
        loop = None
        for label, command in commands.items():
            run = launcher.submit(measure, command).result()
            loop = loop or run
            row(label, f"{run.seconds:.1f}", f"{loop.seconds / run.seconds:.1f}x", f"{run.gigabytes * 1000:.0f}")
        if (found := len(list(Path(work).glob("*/*/*.jpg")))) != 4 * total:
            raise SystemExit(f"expected {4 * total} photos, found {found}")


def duplicates(data):
    patterns, photos, alike, known = SeenHashes(), sorted(data.glob("corpus/*/*.jpg")), 0, 0
    for path in photos:
        pattern = read_picture(path.read_bytes()).dhash
        alike += pattern in patterns
        patterns.add(pattern)
        with Image.open(path) as image:
            image.reduce(2).save(copy := BytesIO(), "JPEG", quality=70)
        known += read_picture(copy.getvalue()).dhash in patterns
    header("Photos", "Taken for an earlier one", "Half-size copies recognised")
    row(len(photos), alike, known)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["usual", "large", "duplicates"])
    arguments = parser.parse_args()
    parts = {
        "usual": lambda: timings(35),
        "large": lambda: timings(350),
        "duplicates": lambda: duplicates(arguments.data),
    }
    for name, part in parts.items():
        if arguments.only in (None, name):
            part()
