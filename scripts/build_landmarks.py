"""Rebuild resources/landmarks/embeddings.npz: `python scripts/build_landmarks.py BACKGROUND.npz ...`.

Each BACKGROUND file holds `vectors`, the SigLIP2 embeddings of photos of all sorts, one a row.
Only new and changed prompts are embedded, and a run that is stopped keeps those that it has done.
"""

import argparse
from pathlib import Path

import numpy as np
from stored_prompts import embed_prompts

from album_caption.models.protocol import text_vectors
from album_caption.models.specs import ENCODER
from album_caption.options import MachineOptions
from album_caption.places.landmark_list import load_generic_scenes, load_landmarks
from album_caption.places.landmarks import EMBEDDINGS, landmark_prompt, margins_over_scenes, scene_prompt
from album_caption.session import Session
from album_caption.vectors import unit

HUB_QUANTILE = 0.995
"""The background photos above this may really show the landmark, so they do not count against its name."""


def embed(prompts: list[str]) -> np.ndarray:
    """Rows of int8, each scaled to its own largest number: only a row's direction matters."""
    vectors = text_vectors(prompts, Session().models(MachineOptions(speed="precise")))
    return np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)


def measure_hubness(vectors: np.ndarray, photos: np.ndarray) -> np.ndarray:
    """How much better than the median name each name matches photos of other things."""
    margins = margins_over_scenes(photos.astype(np.float32), unit(vectors.astype(np.float32)), len(load_landmarks()))
    highs = np.quantile(margins, HUB_QUANTILE, axis=0)
    return (highs - np.median(highs)).astype(np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("background", nargs="+", type=Path)
    photos = np.concatenate([np.load(path)["vectors"] for path in parser.parse_args().background])

    prompts = [*map(landmark_prompt, load_landmarks()), *map(scene_prompt, load_generic_scenes())]
    vectors = embed_prompts(prompts, EMBEDDINGS, embed)
    hubness = measure_hubness(vectors, photos)
    np.savez_compressed(EMBEDDINGS, encoder=str(ENCODER), prompts=prompts, vectors=vectors, hubness=hubness)
    print(f"{len(hubness)} landmarks, calibrated on {len(photos)} photos")


if __name__ == "__main__":
    main()
