"""Find the subjects that each photo shows, by comparing its embedding with those of the vocabulary."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from album_caption.subjects.vocabulary import FOLDER, Subject, lineage, load_vocabulary
from album_caption.vectors import softmax, unit

EMBEDDINGS = FOLDER / "embeddings.npz"

RIVAL_KINDS = (
    ("occasion", "activity"),
    ("setting",),
    ("sky",),
    ("animal",),
    ("plant",),
    ("food", "drink"),
    ("vehicle",),
    ("object",),
)
"""The kinds whose subjects compete with each other. A photo can show one subject from each group."""

SCALE = 100
"""Logits per unit of cosine. SigLIP2's own is about 112."""
PLAIN_HANDICAP = 0.02
"""The cosine taken off each decoy, since "a town" or "tourists" is often true beside what is worth telling."""
MIN_REMAINING_SHARE = 0.3
"""The least share that narrower terms compete for, lest one of them win where only the broader term matches."""
MIN_FREQUENCY = 2e-4
"""Added to each subject's share of the background, which has too few photos to show every subject."""

# A logistic regression on the signs of `Detector.evidence`, fitted to 750 model-labelled pairs of photo and subject.
# `benchmarks/subjects.py --labels` fits it again on any albums.
WEIGHTS = np.array([0.42, 0.23, 12.2, 0.66, -1.13], np.float32)
BIAS = 1.54
MIN_RIVAL_LOG_ODDS = -1.4
"""A share of a fifth among the rivals. The regression was not fitted on weaker matches, and would overrate them."""

MIN_CONFIDENCE = 0.6
"""The probability below which a subject is not reported."""
MIN_NARROW_CONFIDENCE = 0.75
"""The probability that a narrower term needs to replace its broader one."""
BATCH_SIZE = 256
"""Photos at a time, which keeps memory constant."""
_ALL = slice(None)


@dataclass(frozen=True, slots=True)
class Detection:
    tag: str
    confidence: float
    """Roughly the probability that the photo shows this."""


def detect_subjects(vectors: np.ndarray) -> list[tuple[Detection, ...]]:
    """Return the subjects of each photo, surest first. Each row of `vectors` is a photo's unit embedding."""
    detector = load_detector()
    detections = []
    for start in range(0, len(vectors), BATCH_SIZE):
        for confidences in detector.confidences(vectors[start : start + BATCH_SIZE]):
            likely = np.flatnonzero(confidences >= MIN_CONFIDENCE)
            detections.append(narrowest_sure({detector.subjects[i].tag: float(confidences[i]) for i in likely}))
    return detections


def narrowest_sure(confidences: dict[str, float]) -> tuple[Detection, ...]:
    """Keep a narrower term in place of its broader ones if it is sure, and otherwise drop it."""
    kept = dict(confidences)
    for tag, confidence in confidences.items():
        broader_tags = lineage(tag)[1:]
        if broader_tags and confidence < MIN_NARROW_CONFIDENCE:
            kept.pop(tag, None)
            continue
        for broader in broader_tags:
            kept.pop(broader, None)
    return tuple(Detection(tag, kept[tag]) for tag in sorted(kept, key=kept.__getitem__, reverse=True))


class Detector:
    """The vocabulary as arrays. Every result has a row for each photo and a column for each of `subjects`."""

    def __init__(self, vectors: np.ndarray, mean_photo: np.ndarray, frequencies: np.ndarray) -> None:
        self.subjects = visible_subjects()
        self.columns = {subject.tag: column for column, subject in enumerate(self.subjects)}
        self.vectors = vectors.astype(np.float32)
        self.frequencies = frequencies
        """Each subject's mean share of the background photos."""
        # Prompts lie in one narrow cone and photos in another. Seen from each cone's middle, only the content is left.
        self._mean_photo = mean_photo
        self.meanings = unit(self.vectors - self.vectors.mean(axis=0))

        self.kinds = kinds = np.array([subject.kind for subject in self.subjects])
        self.is_plain = kinds == "plain"
        self._rivals = [np.isin(kinds, group) for group in RIVAL_KINDS]
        self._is_event = np.array([subject.is_event for subject in self.subjects])
        self._narrower_to_broader = []
        for column, subject in reversed(list(enumerate(self.subjects))):
            if subject.broader:
                self._narrower_to_broader.append((column, self.columns[subject.broader]))

    def confidences(self, photos: np.ndarray) -> np.ndarray:
        """Return the probability that each photo shows each subject."""
        evidence = self.evidence(photos)
        confidences = 1 / (1 + np.exp(-(evidence @ WEIGHTS + BIAS)))
        confidences[evidence[..., 0] < MIN_RIVAL_LOG_ODDS] = 0
        confidences[:, self.is_plain] = 0
        return confidences

    def evidence(self, photos: np.ndarray) -> np.ndarray:
        """Return the five signs that a photo shows a subject, along a third axis."""
        cosines = self.cosines(photos)
        signs = (
            _log_odds(self.rival_shares(cosines)),
            # Where a subject of another kind explains the photo far better, this one may only resemble it.
            _log_odds(self.shares(cosines)),
            self.fits(photos),
            # A rare subject needs a better match than a common one.
            np.log(self.frequencies + MIN_FREQUENCY),
            # The scenery alone often suggests an activity that nobody is doing.
            self._is_event,
        )
        return np.stack(np.broadcast_arrays(*signs), axis=-1, dtype=np.float32)

    def fits(self, photos: np.ndarray) -> np.ndarray:
        """Return the cosines between the photos' and the prompts' contents."""
        return unit(photos - self._mean_photo) @ self.meanings.T

    def best_rivals(self, scores: np.ndarray) -> list[np.ndarray]:
        """Return, for each group of rivals, the column of each photo's best subject in it."""
        return [np.where(rivals, scores, -np.inf).argmax(axis=1) for rivals in self._rivals]

    def cosines(self, photos: np.ndarray) -> np.ndarray:
        """Return each photo's cosine with each prompt, less the decoys' handicap."""
        return photos.astype(np.float32) @ self.vectors.T - PLAIN_HANDICAP * self.is_plain.astype(np.float32)

    def shares(self, cosines: np.ndarray, among: np.ndarray | slice = _ALL) -> np.ndarray:
        """Return each subject's share of a softmax over the columns `among`, with its narrower terms' shares."""
        shares = np.zeros_like(cosines)
        shares[:, among] = softmax(SCALE * cosines[:, among])
        return self._add_narrower(shares)

    def rival_shares(self, cosines: np.ndarray) -> np.ndarray:
        """Like `shares`, but each subject competes only with its rivals and the plain decoys."""
        shares = np.zeros_like(cosines)
        for rivals in self._rivals:
            competing = rivals | self.is_plain
            shares[:, competing] = softmax(SCALE * cosines[:, competing])
        # "A wedding" is no rival of "the newlyweds", so a broader term's own share is left out of the count.
        return self._add_narrower(shares) / (1 - self._sum_broader(shares)).clip(MIN_REMAINING_SHARE)

    def _add_narrower(self, shares: np.ndarray) -> np.ndarray:
        totals = shares.T.copy()
        for narrower, broader in self._narrower_to_broader:
            totals[broader] += totals[narrower]
        return totals.T

    def _sum_broader(self, shares: np.ndarray) -> np.ndarray:
        """Return, for each subject, the sum of its broader terms' own shares."""
        totals = np.zeros(shares.T.shape, shares.dtype)
        for narrower, broader in reversed(self._narrower_to_broader):
            totals[narrower] = totals[broader] + shares[:, broader]
        return totals.T


def _log_odds(shares: np.ndarray) -> np.ndarray:
    # The margins keep one extreme softmax from outweighing the other signs.
    return np.log((shares + 0.02) / (1.02 - shares))


def visible_subjects() -> list[Subject]:
    """Return the subjects that pictures can tell, in the order of the stored embeddings."""
    return [subject for subject in load_vocabulary().values() if not subject.is_named_only]


@cache
def load_detector() -> Detector:
    with np.load(EMBEDDINGS) as stored:
        return Detector(stored["vectors"], stored["mean_photo"], stored["frequencies"])
