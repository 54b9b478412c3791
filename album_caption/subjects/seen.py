"""What an album's photos show, detected once and then asked about by photo, event or album."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from album_caption.album import Album
from album_caption.facts import Basis, Highlight, Source
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.photo import Photo
from album_caption.subjects import highlights
from album_caption.subjects.details import find_details
from album_caption.subjects.detection import Detection, detect_subjects, load_detector
from album_caption.subjects.qualities import light_of, uprightness
from album_caption.subjects.themes import Themes
from album_caption.subjects.vocabulary import lineage, load_vocabulary

MOST_HIGHLIGHTS = 12
MORNING = range(3, 12)
SURE = 0.8
"""The confidence from which one photo can be said to show a subject."""
HALF_SEEN, WITNESSED = 0.1, 0.93
"""The share among its rivals that a subject needs when a caption names it, and the confidence in it then."""
LEAST_SHARES = {"animal": 0.1, "food": 0.02, "vehicle": 0.02, "object": 0.005}
"""The share among its own kind that a subject needs for a caption to name it. A photo may show many objects."""


class Seen:
    def __init__(self, photos: Sequence[Photo], embeddings: Embeddings) -> None:
        vectors = vectors_of(photos, embeddings)
        self._embeddings = embeddings
        self._detections = dict(zip(photos, detect_subjects(vectors), strict=True))
        for photo in photos:
            if _is_morning(photo):
                self._detections[photo] = tuple(each for each in self._detections[photo] if each.tag != "sunset")
        self.upright = dict(zip(photos, uprightness(vectors).tolist(), strict=True))
        """The probability that each photo is the right way up."""

    def confirm(self, named: Mapping[Photo, Sequence[str]]) -> None:
        """Take the captioner as a second witness: a subject that it names counts if the encoder half sees it too."""
        detector = load_detector()
        shares = detector.rival_shares(detector.cosines(vectors_of(list(named), self._embeddings)))
        for (photo, tags), row in zip(named.items(), shares, strict=True):
            found = {each.tag: each.confidence for each in self._detections[photo]}
            for tag in tags:
                if tag == "sunset" and _is_morning(photo):
                    continue
                is_implied = any(tag in lineage(other)[1:] for other in found)
                if not is_implied and tag in detector.columns and row[detector.columns[tag]] >= HALF_SEEN:
                    found[tag] = max(WITNESSED, found.get(tag, 0))
            self._detections[photo] = tuple(
                Detection(tag, found[tag]) for tag in sorted(found, key=lambda t: -found[t])
            )

    def subjects(self, photo: Photo) -> tuple[str, ...]:
        """The tags of what the photo surely shows, the surest first."""
        sure = (found.tag for found in self._detections[photo] if found.confidence >= SURE)
        return tuple(tag for tag in sure if load_vocabulary()[tag].kind != "plain")

    def ruled_out(self, photo: Photo) -> frozenset[str]:
        """The tags that others of their kind match far better: "pig" for a photo of cows."""
        detector = load_detector()
        cosines = detector.cosines(vectors_of([photo], self._embeddings))
        tags = set()
        for kind, least in LEAST_SHARES.items():
            among = detector.kinds == kind
            unlikely = among & (detector.shares(cosines, among)[0] < least)
            tags |= {detector.subjects[column].tag for column in np.flatnonzero(unlikely)}
        return frozenset(tags)

    def highlights(self, photos: Sequence[Photo]) -> tuple[Highlight, ...]:
        """What is worth telling of these photos, the best first, and then their plain details."""
        vectors = vectors_of(photos, self._embeddings)
        themes = Themes(vectors)
        recurring = themes.recurring()
        if any(map(_is_morning, photos)):
            recurring = [theme for theme in recurring if theme.tag != "sunset"]
        found = highlights.find_highlights([self._detections[photo] for photo in photos], recurring, themes.fitting())
        found = [highlight for highlight in found if not themes.is_stray(highlight)]
        return _as_facts([*found[:MOST_HIGHLIGHTS], *find_details(vectors)], photos)

    def topics(self, photos: Sequence[Photo], class_name: str | None = None) -> tuple[Highlight, ...]:
        """What these photos as a whole may be about, the likeliest first. `class_name` is what they voted for."""
        vectors = vectors_of(photos, self._embeddings)
        found = highlights.find_topic(vectors, [self._detections[photo] for photo in photos])
        themes = Themes(vectors)
        if (theme := themes.topic(class_name)) and all(themes.outfits(theme, topic) for topic in found):
            found = [theme, *found]
        return _as_facts(found, photos)

    def with_highlights(self, album: Album) -> Album:
        events = []
        for event in album.events:
            light = light_of(vectors_of(event.photos, self._embeddings))
            events.append(replace(event, highlights=self.highlights(event.photos), light=light))
        of_all = events[0].highlights if len(events) == 1 else self.highlights(album.photos)
        return replace(album, events=tuple(events), highlights=of_all)


def _is_morning(photo: Photo) -> bool:
    """The pixels cannot tell a sunrise from a sunset."""
    return photo.taken is not None and not photo.has_day_only and photo.taken.hour in MORNING


def _as_facts(found: Sequence[highlights.Highlight], photos: Sequence[Photo]) -> tuple[Highlight, ...]:
    facts = []
    for each in found:
        files = tuple(photos[index].file for index in each.photos)
        facts.append(Highlight(each.tag, Basis(Source.PIXELS, round(float(each.confidence), 3), files)))
    return tuple(facts)
