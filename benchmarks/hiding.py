"""What hides cost under `--by folder`. `python benchmarks/hiding.py WORK` prints CPU seconds as a Markdown table.

Each library has one hide for each of its albums, all in its own settings. It is listed as `describe` does, up to
the point where an album's models or its cached result take over.
"""

import os
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image

from album_caption import Options, Session
from album_caption.describing import list_album, tasks_in
from album_caption.hiding.remembering import remember

SIZES = (250, 1000)


def make_library(root: Path, albums: int) -> list[str]:
    """Make albums of three small photos. Returns one photo of each."""
    generator = np.random.default_rng(albums)
    for album in range(albums):
        (root / str(album)).mkdir(parents=True)
        for name in "abc":
            Image.fromarray(generator.integers(0, 255, (24, 32, 3), np.uint8)).save(root / f"{album}/{name}.jpg")
    return [f"{album}/a.jpg" for album in range(albums)]


def count_hidden(root: Path) -> int:
    chosen, session = Options(), Session()
    return sum(
        len(list_album(task, chosen, session).options.hide) for task in tasks_in(root, "folder", chosen, session)
    )


def main(work: Path) -> None:
    os.environ["ALBUM_CAPTION_CACHE"] = str(work / "cache")
    os.environ["ALBUM_CAPTION_DATA"] = str(work / "data")
    print("| Albums and hides | Remembering all | Applying them | Found |\n| --- | --- | --- | --- |")
    for size in SIZES:
        root = work / f"library-{size}"
        hides = make_library(root, size)
        start = time.process_time()
        remember(root, Options(hide=tuple(hides)))
        remembered = time.process_time()
        found = count_hidden(root)
        print(f"| {size} | {remembered - start:.1f} | {time.process_time() - remembered:.1f} | {found} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
