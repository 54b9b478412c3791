"""Two qualities that a photo's embedding tells: whether it lies on its side, and the light that it was taken in."""

from functools import cache

import numpy as np

from album_caption.bundled import RESOURCES
from album_caption.facts import Light

PROBES = RESOURCES / "qualities.npz"
"""Made by scripts/build_qualities.py."""
LIT_SHARE = 0.2
"""This share of an event's photos must surely show daylight, or darkness outdoors, for the event to have that light."""
SURE = 0.8


def uprightness(vectors: np.ndarray) -> np.ndarray:
    """The probability that each photo is the right way up."""
    probes = _probes()
    return 1 / (1 + np.exp(vectors @ probes["sideways"] + probes["sideways_bias"]))


def light_of(vectors: np.ndarray) -> Light:
    """The light of an event's photos. It is unknown indoors, and for a day that runs into the night."""
    scores = 100 * vectors @ _probes()["lights"].T
    odds = np.exp(scores - scores.max(1, keepdims=True))
    daylight, dark, _ = (odds / odds.sum(1, keepdims=True) > SURE).mean(0) >= LIT_SHARE
    if daylight == dark:
        return Light.UNKNOWN
    return Light.DAYLIGHT if daylight else Light.DARK


@cache
def _probes() -> dict[str, np.ndarray]:
    with np.load(PROBES) as file:
        return {name: file[name].astype(np.float32) for name in file}
