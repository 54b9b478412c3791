"""Us and the peer on a GPU, with RANDOM WEIGHTS and a fixed 20 tokens. It downloads nothing.

`python benchmarks/gpu.py PHOTOS` takes a folder of a few camera JPEGs. Their copies differ in a trailing
comment only, so that each has its own fingerprint and is decoded anew. Without a GPU, `--tiny` tries the script.
"""

import argparse
import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import random_model
import torch
from peer import GPU_BATCH, NEW_TOKENS, Peer
from PIL import Image
from table import header, row

import album_caption
from album_caption.captions import generation
from album_caption.models import steering
from album_caption.models.captioner import Captioner
from album_caption.models.device import choose_hardware
from album_caption.models.specs import DEFAULT_CAPTIONER
from album_caption.options import MachineOptions

PEER_FILES = 128
"""The peer's rate is taken on this many files; all would take a quarter of an hour."""


def rate(count, work, repeats=1):
    """Per second, at best. Both sides end by reading their text, which waits for the GPU."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return count / min(seconds)


def compare(name, ours, theirs):
    row(name, f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.1f}x")


def main(photos, count, sizes, work):
    hardware, fixed = choose_hardware("auto"), {"min_new_tokens": NEW_TOKENS}
    # No full stop is allowed before the last token, so no row ends early.
    generation.RULES = rules = replace(generation.RULES, min_tokens=NEW_TOKENS, max_tokens=NEW_TOKENS)
    tokenizer = random_model.tokenizer(sizes["vocabulary"])
    ours = Captioner(random_model.model(sizes).to(hardware.dtype), tokenizer, hardware, DEFAULT_CAPTIONER)
    # Random logits would also pass for names, at which a sentence is cut.
    steering.NAME_MARGIN = -steering.BANNED
    peer = Peer(random_model.model(sizes), random_model.processor(sizes))
    files = [work / f"{number}.jpg" for number in range(count)]
    for number, file in enumerate(files):
        file.write_bytes(photos[number % len(photos)].read_bytes() + str(number).encode())

    header(
        f"Random weights, {torch.cuda.get_device_name() if hardware.is_cuda else 'CPU'}", "Ours/s", "Peer/s", "Speed-up"
    )
    inputs = peer.prepare(files[:GPU_BATCH])
    pixels = [
        np.asarray(Image.open(file).resize((DEFAULT_CAPTIONER.sides["default"],) * 2)) for file in files[:GPU_BATCH]
    ]
    theirs = rate(GPU_BATCH, lambda: peer.generate(inputs, **fixed), 4)
    mine = rate(GPU_BATCH, lambda: ours.generate(ours.encode(pixels), [[generation.DRAFT]] * GPU_BATCH, rules), 4)
    compare(f"Prepared pixels, batch {GPU_BATCH}", mine, theirs)

    os.environ["ALBUM_CAPTION_CACHE"] = str(work / ".cache")
    session = album_caption.Session()
    networks = session.uncached_models(MachineOptions()).networks
    networks.hardware, networks.captioner, networks.uses_gpu = hardware, ours, not hardware.is_cpu
    theirs = rate(len(files[:PEER_FILES]), lambda: list(peer.caption(files[:PEER_FILES], **fixed)))
    mine = rate(count, lambda: list(album_caption.caption(work, session=session)))
    compare(f"{count:,} camera files, models loaded", mine, theirs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--tiny", action="store_true")
    given = parser.parse_args()
    if not (given.tiny or torch.cuda.is_available()):
        parser.error("there is no GPU")
    photos = sorted(path for path in given.photos.iterdir() if path.suffix.lower() in (".jpg", ".jpeg"))
    if not photos:
        parser.error(f"no JPEG files in {given.photos}")
    with tempfile.TemporaryDirectory() as folder:
        sizes = random_model.TINY if given.tiny else random_model.REAL
        main(photos, max(GPU_BATCH, given.count), sizes, Path(folder))
