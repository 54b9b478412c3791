"""Each stage on the CPU against its limit. `python benchmarks/stages.py PHOTOS` takes a folder of camera JPEGs.

A model's limit is the time that its matrix products alone would take, at the rate of one large product here.
"""

import sys
import time
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from table import header, row

import album_caption
from album_caption.captions.generation import DRAFT, RULES
from album_caption.models import captioning, local
from album_caption.models.embeddings import preprocess
from album_caption.models.networks import Networks
from album_caption.models.specs import DEFAULT_CAPTIONER
from album_caption.options import MachineOptions
from album_caption.progress import Progress

# Weights in the linear layers of a vision tower, of the language model, and of its head.
TOWER, LANGUAGE, HEAD = 85e6, 315e6, 47e6
PROMPT_TOKENS, NEW_TOKENS = 11, 12


def seconds(work, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def main(folder):
    networks = Networks(MachineOptions(device="cpu"), Progress())
    photos, side = list(album_caption.inspect(folder))[: captioning.CPU_ROWS], DEFAULT_CAPTIONER.sides["default"]
    floats = torch.randn(2048, 2048).to(networks.hardware.dtype)
    integers = floats.to(torch.int8)
    float_rate, int_rate = (
        2 * 2048**3 / seconds(f, 5) for f in (lambda: floats @ floats, lambda: torch._int_mm(integers, integers.T))
    )
    int_rate = max(int_rate, float_rate)

    def tower(patches):
        return 2 * TOWER * patches / int_rate + 12 * 4 * patches**2 * 768 / float_rate

    def entropy_decode(photo):
        image = Image.open(photo.path)
        image.draft("L", (1, 1))
        image.load()

    small = [preprocess(photo).frames[0] for photo in photos]
    large = [np.asarray(Image.open(photo.path).resize((side, side))) for photo in photos]
    images = [networks.captioner.encode([pixels])[0] for pixels in large]
    tokens = len(images[0]) + PROMPT_TOKENS
    stages = {
        "Decoding a JPEG, on one core": (
            lambda: list(map(preprocess, photos)),
            seconds(lambda: list(map(entropy_decode, photos))) / len(photos),
        ),
        "Embedding": (
            lambda: list(
                networks.in_passes("embed", networks.photo_encoder.embed, small, local.CPU_BATCH, local.GPU_BATCH)
            ),
            tower(196),
        ),
        "Captioner's vision tower": (
            lambda: list(
                networks.in_passes(
                    "encode", networks.captioner.encode, large, captioning.CPU_BATCH, captioning.GPU_BATCH
                )
            ),
            tower((side // 16) ** 2),
        ),
        "Language model": (
            lambda: networks.captioner.generate(images, [[DRAFT]] * len(images), RULES),
            2 * (LANGUAGE * tokens + (LANGUAGE + HEAD) * NEW_TOKENS) / int_rate,
        ),
    }
    print(f"int8 {int_rate / 1e12:.2f}, {networks.hardware.dtype} {float_rate / 1e12:.2f} trillion operations a second")
    header("Stage", "ms per photo", "Limit", "Times the limit")
    for name, (work, limit) in stages.items():
        taken = seconds(work, 2) / len(photos)
        row(name, f"{taken * 1e3:.0f}", f"{limit * 1e3:.0f}", f"{taken / limit:.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
