"""Rebuild resources/subjects/embeddings.npz: `python scripts/build_subjects.py BACKGROUND.npz ...`.

Each BACKGROUND file holds `vectors`, the SigLIP2 embeddings of photos of all sorts, one a row.
Only new and changed prompts are embedded.
"""

import argparse
from pathlib import Path

import numpy as np

from album_caption.models.specs import ENCODER
from album_caption.subjects.detection import EMBEDDINGS, Detector, visible_subjects

BATCH_SIZE = 16


def embed_prompts(prompts: list[str]) -> np.ndarray:
    known = {}
    if EMBEDDINGS.exists():
        with np.load(EMBEDDINGS) as stored:
            if stored["encoder"] == str(ENCODER):
                known = dict(zip(stored["prompts"].tolist(), stored["vectors"], strict=True))
    missing = [prompt for prompt in prompts if prompt not in known]
    if missing:
        known.update(zip(missing, run_encoder(missing), strict=True))
    return np.array([known[prompt] for prompt in prompts], np.float16)


def run_encoder(prompts: list[str]) -> list[np.ndarray]:
    from huggingface_hub import snapshot_download

    from album_caption.models.device import choose_hardware
    from album_caption.models.encoder import TextEncoder

    folder = snapshot_download(ENCODER.name, revision=ENCODER.revision, allow_patterns=list(ENCODER.files))
    encoder = TextEncoder(Path(folder), choose_hardware("auto", precise=True))
    vectors = []
    for start in range(0, len(prompts), BATCH_SIZE):
        vectors += encoder.embed(prompts[start : start + BATCH_SIZE])
    return vectors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("background", nargs="+", type=Path)
    photos = np.concatenate([np.load(path)["vectors"] for path in parser.parse_args().background])

    prompts = [subject.prompt for subject in visible_subjects()]
    vectors = embed_prompts(prompts)
    mean_photo = photos.mean(axis=0, dtype=np.float32)
    detector = Detector(vectors, mean_photo, frequencies=np.zeros(len(vectors)))
    frequencies = detector.shares(detector.cosines(photos)).mean(axis=0)
    np.savez_compressed(
        EMBEDDINGS,
        encoder=str(ENCODER),
        prompts=prompts,
        vectors=vectors,
        mean_photo=mean_photo,
        frequencies=frequencies,
    )
    print(f"{len(prompts)} subjects, calibrated on {len(photos)} photos")


if __name__ == "__main__":
    main()
