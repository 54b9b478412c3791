"""Embedding a list of prompts, for the scripts that keep such lists in resources/."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from album_caption.models.specs import ENCODER


def embed_prompts(prompts: list[str], file: Path, embed: Callable[[list[str]], np.ndarray]) -> np.ndarray:
    """A row for each prompt. `embed` is given only those that the file does not hold for the present encoder."""
    known = {}
    if file.exists():
        with np.load(file) as stored:
            if stored["encoder"] == str(ENCODER):
                known = dict(zip(stored["prompts"].tolist(), stored["vectors"], strict=True))
    if missing := [prompt for prompt in prompts if prompt not in known]:
        known.update(zip(missing, embed(missing), strict=True))
    return np.array([known[prompt] for prompt in prompts])
