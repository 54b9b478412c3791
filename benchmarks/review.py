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
import psutil
from PIL import Image
from playwright.sync_api import sync_playwright
from table import header, row

sys.path.append(str(Path(__file__).parents[1]))

from album_caption import Options, Session
from album_caption.describing import describe_tasks, tasks_in
from tests.fake_models import FakeModels
from tests.making import START, save

ALBUMS, PHOTOS_EACH, LARGE = 1000, 12, 5000
EDITS = 7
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


class Run:
    """The command in a process of its own, and a page on it."""

    def __init__(self, folder: Path, page) -> None:
        self.page = page
        self._metrics = page.context.new_cdp_session(page)
        self._metrics.send("Performance.enable", {"timeDomain": "threadTicks"})
        self.start = (time.perf_counter(), 0.0)
        command = [sys.executable, "-m", "album_caption", "review", folder, "--no-browser"]
        self.process = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.address = self.process.stdout.readline().strip()

    def now(self) -> tuple[float, float]:
        return time.perf_counter(), sum(self.process.cpu_times()[:2])

    def report(self, what: str, since: tuple[float, float]) -> None:
        wall, cpu = np.subtract(self.now(), since)
        row(what, f"{wall:.1f} s", f"{cpu:.1f} s")

    def page_seconds(self) -> float:
        """The CPU time of the page's main thread."""
        metrics = self._metrics.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")


@contextmanager
def reviewing(folder: Path, browser):
    run = Run(folder, browser.new_page())
    try:
        yield run
    finally:
        run.page.close()
        run.process.terminate()
        run.process.wait()


def time_edits(run: Run, photos: int) -> None:
    before = run.now()[1]
    saved, updated = zip(*(run.page.evaluate(EDIT, f"Title {number}") for number in range(EDITS)), strict=True)
    row(f"A title among {photos:,} photos is saved", f"{median(saved):.2f} s", "")
    row("...and the page is worded anew", f"{median(updated):.2f} s", f"{(run.now()[1] - before) / EDITS:.2f} s")


def time_library(run: Run) -> None:
    run.report(f"{ALBUMS:,} albums: the command prints its address", run.start)
    run.page.goto(run.address, wait_until="domcontentloaded")
    run.report("...the list is open", run.start)
    run.page.wait_for_selector("#page:not([data-busy])", timeout=0)
    run.report("...it has every title, in order", run.start)
    start = run.now()
    run.page.goto(run.address, wait_until="domcontentloaded")
    run.report("Opening the list again", start)
    run.page.click("#start")
    run.page.wait_for_selector("#title")
    run.page.wait_for_load_state()
    time_edits(run, PHOTOS_EACH)


def time_large_album(run: Run) -> None:
    run.page.goto(run.address)
    run.page.wait_for_selector("#page:not([data-busy]) #title", timeout=0)
    run.report(f"{LARGE:,} photos: from the command to the album", run.start)
    time_edits(run, LARGE)
    before = run.page_seconds()
    frames = run.page.evaluate(SCROLL)
    each = 1000 * (run.page_seconds() - before) / len(frames)
    typical, slow = np.percentile(frames, [50, 95])
    row("A frame when scrolling 40 px", f"{typical:.0f} ms, 95% in {slow:.0f} ms", f"{each:.1f} ms, of the page")


def main(work: Path) -> None:
    os.environ["ALBUM_CAPTION_CACHE"] = str(work / "cache")
    os.environ["ALBUM_CAPTION_DATA"] = str(work / "data")
    os.environ["ALBUM_CAPTION_CONFIG"] = str(work / "config")
    if not (work / "large").exists():
        make_photos(work)
    describe(work / "library", "folder")
    describe(work / "large", "album")
    header("What", "Wall time", "CPU time of the server")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        with reviewing(work / "library", browser) as run:
            time_library(run)
        with reviewing(work / "large", browser) as run:
            time_large_album(run)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
