"""The timed parts of search.py. Each figure is a whole process, unless its row says otherwise."""

import io
import os
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import photo_sets
from PIL import Image
from speed import HERE, OURS, built, compare, measure
from table import header, row

from album_caption import Options, Session
from album_caption.retrieval import meaning
from album_caption.retrieval.index import Query
from album_caption.retrieval.indexing import open_index
from album_caption.retrieval.ranking import rank_files
from album_caption.vectors import unit

PEER = [sys.executable, HERE / "search_peer.py"]
API = "import sys; from album_caption.api.search import search; search(*sys.argv[1:])"
LOAD = "import album_caption as a; a.Session().uncached_models(a.Options().machine).networks.photo_encoder"
PHOTOS_PER_ALBUM = 200


def heading():
    # Neither side should pay for reading the model from a cold disk.
    measure([*OURS, "search", "a cake", "--in", HERE.parent / "tests/files"])
    header("Work", "Seconds", "Baseline's seconds", "Speed-up", "Peak GB")


def queries(label, folder, store, cache):
    peer = measure([*PEER, "search", store, "a red boat"])
    compare(f"`search`, {label}", measure([*OURS, "search", "a red boat", "--in", folder], cache), peer)
    compare(
        "`search()` from Python, the same", measure([sys.executable, "-c", API, "a tall tree", folder], cache), peer
    )
    photo = next(folder.rglob("*.jpg"))
    ours = measure([*OURS, "similar", photo, "--in", folder], cache)
    compare("`similar`, the same", ours, measure([*PEER, "similar", store, photo]))


def indexing(label, folder):
    with tempfile.TemporaryDirectory() as cache:
        store = Path(cache) / "peer.npz"
        ours = measure([*OURS, "similar", next(folder.glob("*.jpg")), "--in", folder], cache)
        compare(f"Indexing {label}", ours, measure([*PEER, "index", store, folder]))
        queries("once indexed", folder, store, cache)


def index_few(data, work):
    heading()
    folder = photo_sets.first(built(photo_sets.camera_set, data, work / "camera", 60), work / "60", 60)
    indexing("60 camera photos", folder)
    for by in ("objects", "details"):
        with tempfile.TemporaryDirectory() as cache:
            for label in ("indexing the same", "once indexed"):
                run = measure([*OURS, "similar", folder / "00000.jpg", "--in", folder, "--by", by], cache)
                row(f"`similar --by {by}`, {label}", f"{run.seconds:.2f}", "", "", f"{run.gigabytes:.2f}")


def index_many(data, work):
    heading()
    indexing("600 camera photos", built(photo_sets.camera_set, data, work / "camera", 600))


def index_small(data, work):
    heading()
    indexing("600 small photos", built(photo_sets.small_set, data, work / "small", 600))


def by_meaning():
    session = Session()
    return meaning.Meaning(session.models(Options().machine), session.cache, session.progress)


def made_up_library(folder, count):
    """Tiny distinct files, indexed with random embeddings in place of the model's. Ranking takes as long."""
    buffer, dice = io.BytesIO(), np.random.default_rng(0)
    Image.new("RGB", (8, 8)).save(buffer, "JPEG")
    files = [folder / f"{number // PHOTOS_PER_ALBUM:03}" / f"IMG_{number:06}.jpg" for number in range(count)]
    for path in files:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(buffer.getvalue() + path.name.encode())
    method = by_meaning()
    vectors = unit(method.centre + dice.standard_normal((count, method.width), np.float32) / 40)
    with patch.object(method, "rows", lambda photos: (dict(zip(photos, vectors, strict=True)), [])):
        open_index(folder, Options().album, method)
    np.savez(folder / "peer.npz", files=list(map(str, files)), vectors=vectors)


def stages(folder):
    """Seconds to check the files and read the index, and then to rank all photos for one of them."""
    method, start = by_meaning(), time.perf_counter()
    index, opened = open_index(folder, Options().album, method), time.perf_counter()
    scores = method.reranked_scores(index, Query([index.photo(0)], index.rows[:1], [0]))
    next(rank_files(index, scores, "files", [0]))
    return opened - start, time.perf_counter() - opened


def ranking(data, work):
    heading()
    load = measure([sys.executable, "-c", LOAD]).seconds
    for count in (10_000, 100_000):
        folder = work / f"made-up-{count}"
        with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, ALBUM_CAPTION_CACHE=cache):
            built(made_up_library, folder, count)
            queries(f"{count:,} indexed photos", folder, folder / "peer.npz", cache)
            opening, ranked = built(stages, folder)
        row("Of that, checking every file and reading the index", f"{opening:.2f}", "", "", "")
        row("Of that, ranking, against loading the model", f"{ranked:.3f}", f"{load:.1f}", f"{load / ranked:.0f}x", "")


PARTS = index_few, index_many, index_small, ranking
