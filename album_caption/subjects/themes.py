"""What runs through an album, read from the mean of its embeddings.

Averaging cancels what is peculiar to each photo. So it shows a pub that no one close-up proves, and it tells the
photos that belong to an album from the stray ones. The constants were chosen on the tuning albums.
"""

from collections import defaultdict

import numpy as np

from album_caption.subjects.detection import BATCH_SIZE, load_detector
from album_caption.subjects.highlights import SCENE_KINDS, Highlight
from album_caption.subjects.vocabulary import lineage, load_vocabulary

# A fit is the cosine between a subject and the mean photo, each seen from the middle of its kind.
TOPIC_FIT, VOTED_TOPIC_FIT = 0.285, 0.235
"""What a topic needs, and what it needs if the class vote agrees."""
TIE, CLEAR_LEAD = 0.015, 0.1
"""The differences in fit below which two topics cannot be told apart, and from which one overrules the other."""
SETTING_FIT, THING_FIT = 0.22, 0.25
"""What a recurring setting needs, and what anything else does."""
FOCUS_FIT, STRAY_FIT = 0.28, 0.12
"""Where some subject has the first fit, one photo of a subject below the second is beside the point."""
EXPECTED_FIT = 0.2
"""From this, a subject is no surprise in the album."""
PHOTO_FIT = 0.2
"""The fit of one photo from which it supports a theme."""
MIN_PHOTOS, MIN_SHARE = 3, 0.1
"""How many photos, and what share of them, make a theme."""
CONFIDENCE = 0.8
THEME_SALIENCE = 2.0
"""Puts a theme on the scale of the highlights, at about the rarity of a common subject."""


class Themes:
    def __init__(self, vectors: np.ndarray) -> None:
        detector = load_detector()
        self._vectors = vectors
        fits = detector.fits(vectors.mean(axis=0, keepdims=True, dtype=np.float32))[0]
        self._fits = {
            subject.tag: float(fit)
            for subject, fit in zip(detector.subjects, fits, strict=True)
            if subject.kind != "plain"
        }
        self._is_focused = max(self._fits.values()) >= FOCUS_FIT

    def outfits(self, topic: Highlight, other: Highlight) -> bool:
        """Whether a topic fits clearly better than another, which is no kin of it."""
        is_kin = lineage(topic.tag)[-1] == lineage(other.tag)[-1]
        return not is_kin and self._fits[topic.tag] - self._fits.get(other.tag, 1) >= CLEAR_LEAD

    def fitting(self) -> set[str]:
        """The things and settings that one would expect in this album."""
        return {tag for tag, fit in self._fits.items() if fit >= EXPECTED_FIT and not load_vocabulary()[tag].is_event}

    def is_stray(self, highlight: Highlight) -> bool:
        return self._is_focused and len(highlight.photos) == 1 and self._fits[highlight.tag] < STRAY_FIT

    def topic(self, class_name: str | None) -> Highlight | None:
        """The scene that the album as a whole resembles most, if a title can be made of it."""
        vocabulary = load_vocabulary()
        # Any decorated room resembles some festival. Those need a photo that shows them.
        scenes = [tag for tag in self._fits if vocabulary[tag].kind in SCENE_KINDS and not vocabulary[tag].holiday]
        best, second = sorted(scenes, key=lambda tag: -self._fits[tag])[:2]
        needed = VOTED_TOPIC_FIT if vocabulary[best].album_class == class_name else TOPIC_FIT
        if self._fits[best] < needed or len(self._vectors) < MIN_PHOTOS:
            return None
        is_tied = self._fits[best] - self._fits[second] < TIE
        titled = [tag for tag in lineage(best) if vocabulary[tag].title]
        if not titled:
            return None
        tag = titled[-1] if is_tied else titled[0]
        return Highlight(tag, CONFIDENCE, tuple(range(len(self._vectors))), self._fits[best])

    def recurring(self) -> list[Highlight]:
        """The subjects that fit the album and beat their rivals in several photos, the most widely seen first."""
        vocabulary, size = load_vocabulary(), len(self._vectors)
        found = {}
        for tag, photos in self._winners().items():
            subject = vocabulary[tag]
            needed = SETTING_FIT if subject.kind == "setting" else THING_FIT
            is_frequent = len(photos) >= max(MIN_PHOTOS, MIN_SHARE * size)
            if is_frequent and not subject.is_event and self._fits.get(tag, 0) >= needed:
                found[tag] = Highlight(tag, CONFIDENCE, tuple(photos), THEME_SALIENCE * (len(photos) / size) ** 0.5)
        broader = {term for tag in found for term in lineage(tag)[1:]}
        return sorted((found[tag] for tag in found if tag not in broader), key=lambda theme: -theme.salience)

    def _winners(self) -> dict[str, list[int]]:
        detector = load_detector()
        winners = defaultdict(list)
        for start in range(0, len(self._vectors), BATCH_SIZE):
            batch = self._vectors[start : start + BATCH_SIZE]
            fits = detector.fits(batch)
            for columns in detector.best_rivals(fits + 2 * detector.cosines(batch)):
                for row in np.flatnonzero(fits[np.arange(len(batch)), columns] >= PHOTO_FIT).tolist():
                    for tag in lineage(detector.subjects[columns[row]].tag):
                        winners[tag].append(start + row)
        return winners
