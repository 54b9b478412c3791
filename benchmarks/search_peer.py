"""The baseline for search: a plain transformers loop with our encoder, in the hardware's best float type.

`python search_peer.py index STORE FOLDER`, `... search STORE TEXT` or `... similar STORE PHOTO`. Each loads only the
tower that it needs. The store is a NumPy file, and is never checked against the folder.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps
from transformers import AutoTokenizer, SiglipImageProcessorPil, SiglipTextModel, SiglipVisionModel, logging

from album_caption.models.device import choose_hardware
from album_caption.models.specs import ENCODER

BATCH, TOP = 16, 10
SOURCE = {"pretrained_model_name_or_path": ENCODER.name, "revision": ENCODER.revision}
DTYPE = choose_hardware("cpu").dtype


def unit(output):
    return torch.nn.functional.normalize(output.pooler_output.float()).numpy()


def embed_photos(paths):
    model = SiglipVisionModel.from_pretrained(**SOURCE, dtype=DTYPE)
    processor, parts = SiglipImageProcessorPil.from_pretrained(**SOURCE), []
    for start in range(0, len(paths), BATCH):
        images = [ImageOps.exif_transpose(Image.open(path)).convert("RGB") for path in paths[start : start + BATCH]]
        parts.append(unit(model(**processor(images, return_tensors="pt").to(DTYPE))))
    return np.concatenate(parts)


def embed_text(text):
    tokens = AutoTokenizer.from_pretrained(**SOURCE)([text], padding="max_length", max_length=64, return_tensors="pt")
    return unit(SiglipTextModel.from_pretrained(**SOURCE, dtype=DTYPE)(tokens["input_ids"]))


if __name__ == "__main__":
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    job, store, argument = sys.argv[1:]
    with torch.inference_mode():
        if job == "index":
            files = sorted(map(str, Path(argument).rglob("*.jpg")))
            np.savez(store, files=files, vectors=embed_photos(files))
        else:
            query, index = embed_text(argument) if job == "search" else embed_photos([argument]), np.load(store)
            print(*index["files"][np.argsort(index["vectors"] @ -query[0])[:TOP]], sep="\n")
