"""The plain things that most photos are of, such as group photos and street scenes. detail.txt lists them."""

from collections import defaultdict

import numpy as np

from album_caption.subjects.detection import BATCH_SIZE, load_detector
from album_caption.subjects.highlights import Highlight
from album_caption.subjects.vocabulary import load_vocabulary

MIN_PHOTOS, MIN_SHARE = 2, 0.1
CONFIDENCE = 0.8


def find_details(vectors: np.ndarray) -> list[Highlight]:
    """The details whose decoys are the best of all decoys for several photos, the commonest first."""
    detector = load_detector()
    detail_of = {decoy: subject.tag for subject in load_vocabulary().values() for decoy in subject.decoys}
    decoys = np.flatnonzero(detector.is_plain)
    photos = defaultdict(list)
    for start in range(0, len(vectors), BATCH_SIZE):
        best = decoys[detector.cosines(vectors[start : start + BATCH_SIZE])[:, decoys].argmax(axis=1)]
        for photo, column in enumerate(best, start):
            if detail := detail_of.get(detector.subjects[column].tag):
                photos[detail].append(photo)
    enough = max(MIN_PHOTOS, MIN_SHARE * len(vectors))
    details = [
        Highlight(tag, CONFIDENCE, tuple(seen), len(seen)) for tag, seen in photos.items() if len(seen) >= enough
    ]
    return sorted(details, key=lambda detail: -detail.salience)
