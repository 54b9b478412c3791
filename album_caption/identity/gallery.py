"""Putting a name to a face, only where the match leaves no doubt."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

SAME_SHOT = 0.15
"""The distance under which two encodings are of one photo, or of its copy."""
MAX_DISTANCE = 0.46
"""The distance under which a face can get a person's name. face-recognition's own tolerance is 0.6."""
MARGIN = 0.1
"""How much further any other person must be."""
NEAREST = 3
"""The number of examples whose mean is the distance to a person, so that one wrong example decides nothing."""
LEAST_PIXELS = 40
"""The width from which a face can be named. Smaller ones all look alike to the encoder."""

Example = tuple[str, np.ndarray, bool]
"""A name, a face's encoding, and whether the name was given to that very face."""


class Gallery:
    """The named faces that others are compared with."""

    def __init__(self, examples: Sequence[Example]) -> None:
        encodings = defaultdict(list)
        told = defaultdict(list)
        for name, encoding, is_told in examples:
            encodings[name].append(encoding)
            told[name].append(is_told)
        self._people = {name: (np.array(encodings[name]), np.array(told[name])) for name in encodings}

    def distances(self, encoding: np.ndarray) -> dict[str, float]:
        """Measure a face's distance to each person."""
        by_name = {}
        for name, (examples, is_told) in self._people.items():
            distances = np.linalg.norm(examples - encoding, axis=1)
            # A face that was merely in a named group is no evidence for itself.
            is_evidence = is_told | (distances >= SAME_SHOT)
            if is_evidence.any():
                distances = distances[is_evidence]
            by_name[name] = float(np.sort(distances)[:NEAREST].mean())
        return by_name

    def name(self, encoding: np.ndarray) -> str | None:
        """Name a face, if one person is near and no other is nearly as near."""
        distances = self.distances(encoding)
        ranked = sorted(distances, key=distances.__getitem__)
        if not ranked or distances[ranked[0]] >= MAX_DISTANCE:
            return None
        if len(ranked) > 1 and distances[ranked[1]] < distances[ranked[0]] + MARGIN:
            return None
        return ranked[0]
