"""Us and the peer, side by side. `python benchmarks/speed.py DATA WORK` prints Markdown tables.

Every figure is a whole process with an empty result cache, unless its row says otherwise. The photo sets
are built once under WORK, about 1.3 GB. For a GPU, see gpu.py.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import photo_sets
from table import header, row

from album_caption.cache import Cache

HERE = Path(__file__).parent
OURS = [sys.executable, "-m", "album_caption"]
API = "import sys, album_caption as a; result = a.{0}(sys.argv[1]); {1}"
EXIFTOOL = "exiftool -fast2 -r -q -json -n -DateTimeOriginal -OffsetTimeOriginal -GPSLatitude -GPSLongitude".split()
EXIFTOOL += "-Make -Model -ImageWidth -ImageHeight -Orientation -Rating -Subject".split()


@dataclass
class Run:
    seconds: float
    gigabytes: float


def measure(command, cache=None):
    """Peak memory is that of the largest process."""
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | {"ALBUM_CAPTION_CACHE": str(cache or empty), "CUDA_VISIBLE_DEVICES": ""}
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        raise SystemExit(f"{command} failed")
    return Run(seconds, usage.ru_maxrss * 1024 / 1e9)


def built(make, *arguments):
    """In a process of its own: a child's peak memory starts at its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(make, *arguments).result()


def compare(name, ours, baseline):
    ratio = baseline.seconds / ours.seconds
    row(name, f"{ours.seconds:.2f}", f"{baseline.seconds:.1f}", f"{ratio:.1f}x", f"{ours.gigabytes:.2f}")


def against_peer(label, folder):
    peer = measure([sys.executable, HERE / "peer.py", folder])
    compare(f"`caption`, {label}", measure([*OURS, "caption", folder]), peer)
    compare(f"`caption --fast`, {label}", measure([*OURS, "caption", folder, "--fast"]), peer)
    with tempfile.TemporaryDirectory() as cache:
        first = measure([*OURS, "describe", folder], cache)
        compare(f"`describe`, {label}", first, peer)
        compare(f"`describe` again, {label}, against its first run", measure([*OURS, "describe", folder], cache), first)
    return peer


def camera(data, work):
    folder = photo_sets.first(built(photo_sets.camera_set, data, work / "camera", 60), work / "60", 60)
    peer = against_peer("60 camera photos", folder)
    for call, use in (("caption", "list(result)"), ("describe", "result.title")):
        compare(
            f"`{call}()` from Python, the same", measure([sys.executable, "-c", API.format(call, use), folder]), peer
        )


def small(data, work):
    source = photo_sets.small_set(data, work / "small", 60)
    against_peer("60 small photos", photo_sets.first(source, work / "60 small", 60))


def large(data, work):
    folder = built(photo_sets.camera_set, data, work / "camera", 600)
    peer = measure([sys.executable, HERE / "peer.py", folder])
    compare("`describe`, 600 camera photos", measure([*OURS, "describe", folder]), peer)
    compare("`caption`, 600 camera photos", measure([*OURS, "caption", folder]), peer)


def added(data, work):
    source = built(photo_sets.camera_set, data, work / "camera", 600)
    shutil.rmtree(work / "growing", ignore_errors=True)
    with tempfile.TemporaryDirectory() as cache:
        first = measure([*OURS, "describe", photo_sets.first(source, work / "growing", 500)], cache)
        before = Cache(Path(cache)).counts()
        second = measure([*OURS, "describe", photo_sets.first(source, work / "growing", 501)], cache)
        new = {kind: count - before[kind] for kind, count in Cache(Path(cache)).counts().items()}
    work_done = f"{new['embedding']} embedded, {new['caption']} sentences decoded"
    compare(f"`describe`, one photo added to 500 ({work_done}), against its first run", second, first)


def events(data, work):
    for count in (5_000, 50_000):
        folder = photo_sets.metadata_set(data, work / f"metadata-{count}", count)
        exiftool = measure([*EXIFTOOL, folder])
        compare(f"`events`, {count:,} files, against exiftool", measure([*OURS, "events", folder]), exiftool)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (camera, small, large, added, events)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    given = parser.parse_args()
    # Neither side should pay for reading the models from a cold disk.
    measure([*OURS, "describe", HERE.parent / "resources/sample"])
    header("Work", "Seconds", "Baseline's seconds", "Speed-up", "Peak GB")
    for name in given.only:
        parts[name](given.data, given.work)
    row("`--help`", f"{measure([*OURS, '--help']).seconds:.2f}", "", "", "")
