"""How quick the review page is, in Chromium. `python benchmarks/review.py WORK` prints a Markdown table.

The library has 1,000 albums of 12 small photos, and the large album 5,000 photos of 640 by 480 pixels. Both are first
described with the tests' fake models, so all times are for a full cache. Run it from the repository's root.
"""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright
from table import header, row

sys.path.append(str(Path(__file__).parents[1]))

from album_caption import Options, Session
from album_caption.describing import describe_tasks, tasks_in
from tests.fake_models import FakeModels
from tests.making import START, save

ALBUMS, PHOTOS_EACH, LARGE = 1000, 12, 5000
SCROLL = """async () => {
  const frames = [];
  for (let last = performance.now(); frames.length < 300; last += frames.at(-1)) {
    scrollBy(0, 40);
    await new Promise(requestAnimationFrame);
    frames.push(performance.now() - last);
  }
  return frames;
}"""
EDIT = """async text => {
  const title = document.querySelector("#title"), start = performance.now();
  const time = done => () => done((performance.now() - start) / 1000);
  const saved = new Promise(done => new MutationObserver(time(done)).observe(message, {childList: true}));
  const updated = new Promise(done => page.addEventListener("updated", time(done)));
  title.focus();
  title.textContent = text;
  title.blur();
  return Promise.all([saved, updated]);
}"""


def make_photos(work: Path) -> None:
    for album in range(ALBUMS):
        for number in range(PHOTOS_EACH):
            taken = START + timedelta(days=album, minutes=number)
            save(work / f"library/{album}/{number}.jpg", taken=taken, shows="a beach")
    generator = np.random.default_rng(0)
    for number in range(LARGE):
        image = Image.fromarray(generator.integers(0, 255, (6, 8, 3), np.uint8)).resize((640, 480))
        save(work / f"large/{number}.jpg", image, taken=START + timedelta(days=number // 250, minutes=number % 250))


def describe(folder: Path, by) -> None:
    for settings in folder.rglob("album-caption.toml"):
        settings.unlink()
    session = Session(models=FakeModels())
    for task in tasks_in(folder, by, Options(), session):
        list(describe_tasks([task], Options(), session))


@contextmanager
def reviewing(folder: Path):
    command = [sys.executable, "-m", "album_caption", "review", folder, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()


def time_edits(page, album: str) -> None:
    saved, updated = zip(*(page.evaluate(EDIT, f"Title {number}") for number in range(7)), strict=True)
    row(f"An edit in {album}: saved; page worded anew", f"{median(saved):.2f} s; {median(updated):.2f} s")


def time_library(page, folder: Path, run: str) -> None:
    start = time.perf_counter()
    with reviewing(folder) as address:
        page.goto(address, wait_until="domcontentloaded")
        row(f"{ALBUMS:,} albums, {run}: from the command to the list", f"{time.perf_counter() - start:.1f} s")
        page.wait_for_selector("#page:not([data-busy])", timeout=0)
        row("...with every title, in order", f"{time.perf_counter() - start:.1f} s")
        start = time.perf_counter()
        page.goto(address, wait_until="domcontentloaded")
        row("...opening the list again", f"{time.perf_counter() - start:.1f} s")
        page.click("#start")
        page.wait_for_selector("#title")
        page.wait_for_load_state()
        time_edits(page, f"an album of {PHOTOS_EACH}")


def time_large_album(page, folder: Path) -> None:
    start = time.perf_counter()
    with reviewing(folder) as address:
        page.goto(address)
        page.wait_for_selector("#page:not([data-busy]) #title", timeout=0)
        row(f"{LARGE:,} photos: from the command to the album", f"{time.perf_counter() - start:.1f} s")
        time_edits(page, f"an album of {LARGE:,}")
        frames = page.evaluate(SCROLL)
        row(
            "Scrolling 40 px a frame: median; 95th percentile",
            "{:.0f} ms; {:.0f} ms".format(*np.percentile(frames, [50, 95])),
        )


def main(work: Path) -> None:
    os.environ["ALBUM_CAPTION_CACHE"] = str(work / "cache")
    os.environ["ALBUM_CAPTION_DATA"] = str(work / "data")
    os.environ["ALBUM_CAPTION_CONFIG"] = str(work / "config")
    if not (work / "large").exists():
        make_photos(work)
    describe(work / "library", "folder")
    describe(work / "large", "album")
    header("What", "Wall time")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"]).new_page()
        time_library(page, work / "library", "first run")
        time_large_album(page, work / "large")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
