"""Rebuild resources/subjects/embeddings.npz: `python scripts/build_subjects.py BACKGROUND ...`.

Each BACKGROUND is a folder of photos of all sorts, or an .npz file whose `vectors` are such photos' embeddings.
Only new and changed prompts are embedded.
"""

import argparse
from pathlib import Path

import numpy as np
from stored_prompts import embed_prompts

from album_caption import Photo, inspect
from album_caption.models.embeddings import vectors_of
from album_caption.models.protocol import by_photo, text_vectors
from album_caption.models.specs import ENCODER
from album_caption.options import MachineOptions
from album_caption.session import SHARED
from album_caption.subjects.detection import EMBEDDINGS, Detector, visible_subjects


def embed(prompts: list[str]) -> np.ndarray:
    return text_vectors(prompts, SHARED.models(MachineOptions())).astype(np.float16)


def embed_background(path: Path) -> np.ndarray:
    if path.suffix == ".npz":
        return np.load(path)["vectors"]
    photos = [photo for photo in inspect(path) if isinstance(photo, Photo)]
    embeddings, _ = by_photo(photos, SHARED.models(MachineOptions()).embed_photos(photos))
    return vectors_of(list(embeddings), embeddings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("background", nargs="+", type=Path)
    photos = np.concatenate([embed_background(path) for path in parser.parse_args().background])

    prompts = [subject.prompt for subject in visible_subjects()]
    vectors = embed_prompts(prompts, EMBEDDINGS, embed)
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
