"""Putting a name to a face, only where the match leaves no doubt."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

SAME_SHOT = 0.15
"""Encodings nearer than this are of one photo, or of its copy."""
SURE, MARGIN = 0.46, 0.1
"""A name needs a distance under SURE, where face-recognition's own tolerance is 0.6, and this lead over any other."""
NEAREST = 3
"""The distance to a person is the mean of this many nearest examples, so that one wrong example decides nothing."""
LEAST_PIXELS = 40
"""Smaller faces all look alike to the encoder."""


class Gallery:
    def __init__(self, examples: Sequence[tuple[str, np.ndarray, bool]]) -> None:
        """Each example is a name, an encoding, and whether the name was given to that very face."""
        by_name = defaultdict(list)
        for name, encoding, is_told in examples:
            by_name[name].append((encoding, is_told))
        self._people = {name: tuple(map(np.array, zip(*found, strict=True))) for name, found in by_name.items()}

    def distances(self, encoding: np.ndarray) -> dict[str, float]:
        found = {}
        for name, (examples, is_told) in self._people.items():
            apart = np.linalg.norm(examples - encoding, axis=1)
            # A face that was merely in a named group is no evidence for itself.
            others = apart[is_told | (apart >= SAME_SHOT)]
            found[name] = float(np.sort(others if len(others) else apart)[:NEAREST].mean())
        return found

    def name(self, encoding: np.ndarray) -> str | None:
        return sure_name(self.distances(encoding))


def sure_name(distances: Mapping[str, float]) -> str | None:
    ranked = sorted(distances, key=distances.__getitem__)
    if not ranked or distances[ranked[0]] >= SURE:
        return None
    return ranked[0] if all(distances[other] >= distances[ranked[0]] + MARGIN for other in ranked[1:2]) else None
