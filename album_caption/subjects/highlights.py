"""Pool the subjects of an album's photos: its highlights, and the topic that it is about as a whole.

The constants were chosen on the tuning albums of `benchmarks/subjects.py`.
"""

import math
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from album_caption.subjects.detection import BATCH_SIZE, Detection, load_detector
from album_caption.subjects.vocabulary import Subject, lineage, load_vocabulary

MIN_CONFIDENCE = 0.83
"""The probability that a highlight needs. Those above it are true about 19 times in 20."""
MIN_FITTING_CONFIDENCE = 0.62

# The parts of a highlight's log odds, from a logistic regression on model-labelled highlights.
BIAS = -0.4
BEST_PHOTO_WEIGHT = 0.95
"""For each unit of the surest photo's log odds."""
REPEAT_WEIGHT = 1.1
"""For each e-fold of supporting photos. Similar photos share their mistakes, so they do not simply add up."""
SIZE_WEIGHT = -0.3
"""For each e-fold of photos beyond `TYPICAL_SIZE`: the more photos, the likelier a fluke."""
TYPICAL_SIZE = 20
EVENT_WEIGHT = -0.5
"""For an occasion or an activity, which claims more than a thing does."""

BACKDROP_WEIGHT = 0.3
"""The salience of an everyday setting or thing, as a share of what it would otherwise have."""
MIN_NARROW_COVER = 0.4
"""The share of a broader term's photos that its narrower terms must account for to be told in its place."""
SYNONYM_COSINE = 0.72
"""Two subjects whose meanings are this close are near-synonyms."""
RELATED_COSINE = 0.45
"""Two subjects this close say the same thing if the same photos show them."""

SCENE_KINDS = ("occasion", "activity", "setting")
MIN_TOPIC_SUPPORT = 0.175
"""The share of the photos' votes that a topic needs. Most of an album's votes go to the plain decoys."""
SETTING_VOTE = 0.8
"""The weight of a vote for a setting, which is less often the point of an album than an occasion is."""
MIN_THING_COVER = 0.6
"""The share of the photos that must show an animal or a thing for the album to be about it."""
THING_VOTE = 0.5
"""The vote of a photo that surely shows a thing, such as a cat or a birthday cake."""
MIN_NARROW_SUPPORT = 0.5
"""The share of a topic's support that a narrower one needs to replace it."""
MIN_RUNNER_UP_SUPPORT = 0.6
"""The share of the best topic's support that another needs to be a candidate too."""
SUPPORT_SCALE = 0.18
"""The support at which a topic's confidence is 1 - 1/e."""

ByPhoto = dict[str, dict[int, float]]
"""For each tag, a number for each photo that supports it."""


@dataclass(frozen=True, slots=True)
class Highlight:
    tag: str
    confidence: float
    """Roughly the probability that this is true of the album."""
    photos: tuple[int, ...]
    """The positions of the photos that show it, surest first."""
    salience: float
    """How much it deserves to be told. Comparable only within one result."""


def find_highlights(
    detections: Sequence[tuple[Detection, ...]],
    themes: Sequence[Highlight] = (),
    fitting: Container[str] = (),
) -> list[Highlight]:
    """Return what is worth telling of one album or event, best first, given each photo's detections.

    The themes are told too, unless the detections have more to say of the same subject. The `fitting` tags
    suit the album as a whole, and so need less proof.
    """
    confirmed = {}
    for tag, confidences in _sightings(detections).items():
        highlight = _pool(tag, confidences, len(detections))
        if highlight.confidence >= (MIN_FITTING_CONFIDENCE if tag in fitting else MIN_CONFIDENCE):
            confirmed[tag] = highlight
    for theme in themes:
        known = confirmed.setdefault(theme.tag, theme)
        confirmed[theme.tag] = replace(known, photos=tuple(dict.fromkeys(known.photos + theme.photos)))

    highlights: list[Highlight] = []
    for candidate in sorted(_choose_levels(confirmed), key=lambda highlight: -highlight.salience):
        if not any(_says_the_same(candidate, told) for told in highlights):
            highlights.append(candidate)
    return highlights


def _sightings(detections: Sequence[tuple[Detection, ...]]) -> ByPhoto:
    """Return each subject's confidence by photo. A photo of a Labrador shows a dog too."""
    sightings: ByPhoto = defaultdict(dict)
    for photo, found in enumerate(detections):
        for detection in found:
            for tag in lineage(detection.tag):
                if not load_vocabulary()[tag].is_named_only:
                    sightings[tag][photo] = max(detection.confidence, sightings[tag].get(photo, 0))
    return dict(sightings)


def _pool(tag: str, confidences: dict[int, float], album_size: int) -> Highlight:
    subject = load_vocabulary()[tag]
    best = min(max(confidences.values()), 0.999)
    count = sum(confidences.values())
    log_odds = BIAS + BEST_PHOTO_WEIGHT * math.log(best / (1 - best))
    log_odds += REPEAT_WEIGHT * math.log(count / best)
    log_odds += SIZE_WEIGHT * math.log(max(1, album_size / TYPICAL_SIZE))
    if subject.is_event:
        log_odds += EVENT_WEIGHT
    confidence = 1 / (1 + math.exp(-log_odds))

    detector = load_detector()
    # Below one photo in a thousand, the background is too small to tell frequencies apart.
    rarity = -math.log(detector.frequencies[detector.columns[tag]] + 0.001)
    salience = confidence * rarity * math.sqrt(count / album_size)
    if subject.is_backdrop:
        salience *= BACKDROP_WEIGHT
    return Highlight(tag, confidence, _surest_first(confidences), salience)


def _surest_first(confidences: dict[int, float]) -> tuple[int, ...]:
    return tuple(sorted(confidences, key=lambda photo: -confidences[photo]))


def _choose_levels(confirmed: dict[str, Highlight]) -> list[Highlight]:
    """Keep either a broader term or its narrower ones: one Labrador does not stand for twenty dogs."""
    narrower_photos: dict[str, set[int]] = defaultdict(set)
    for tag, highlight in confirmed.items():
        for broader in lineage(tag)[1:]:
            narrower_photos[broader].update(highlight.photos)

    standing = {}
    for tag, highlight in confirmed.items():
        cover = len(narrower_photos[tag]) / len(highlight.photos)
        # An occasion goes into the title, so any part of it is better told than the whole.
        has_parts = cover > 0 and load_vocabulary()[tag].kind == "occasion"
        if cover < MIN_NARROW_COVER and not has_parts:
            standing[tag] = highlight
    return [highlight for tag, highlight in standing.items() if standing.keys().isdisjoint(lineage(tag)[1:])]


def _says_the_same(candidate: Highlight, told: Highlight) -> bool:
    detector = load_detector()
    cosine = detector.meanings[detector.columns[candidate.tag]] @ detector.meanings[detector.columns[told.tag]]
    shared_photos = set(candidate.photos) & set(told.photos)
    if len(shared_photos) > len(candidate.photos) / 2:
        return bool(cosine >= RELATED_COSINE)
    return bool(cosine >= SYNONYM_COSINE)


def find_topic(vectors: np.ndarray, detections: Sequence[tuple[Detection, ...]]) -> list[Highlight]:
    """Return what the photos as a whole may be about, best first. Each has a `title`, and a mixed dump has none."""
    sightings = _sightings(detections)
    votes = _scene_votes(vectors, sightings.keys())
    _add_thing_votes(votes, sightings, len(vectors))
    candidates = {}
    for tag, shares in votes.items():
        # One more photo that votes for nothing keeps a very small album from being too sure.
        support = sum(shares.values()) / (len(vectors) + 1)
        strong = {photo: share for photo, share in shares.items() if share >= support}
        candidates[tag] = Highlight(tag, 1 - math.exp(-support / SUPPORT_SCALE), _surest_first(strong), support)

    ranked = sorted(candidates.values(), key=lambda topic: -topic.salience)
    topics: list[Highlight] = []
    for topic in ranked:
        if topic.salience < max(MIN_TOPIC_SUPPORT, MIN_RUNNER_UP_SUPPORT * ranked[0].salience):
            break
        if candidates.keys().isdisjoint(lineage(topic.tag)[1:]):
            topics.append(_narrow(topic, ranked))
    return _with_compound(topics, candidates)


def _scene_votes(vectors: np.ndarray, detected: Container[str]) -> ByPhoto:
    """Let each photo share one vote among the scenes that have a title and the plain decoys.

    Some scene always fits best, so only the votes for scenes that were also detected are returned.
    """
    detector = load_detector()
    votes: ByPhoto = defaultdict(dict)
    for start in range(0, len(vectors), BATCH_SIZE):
        shares = detector.shares(detector.cosines(vectors[start : start + BATCH_SIZE]), among=_ballot())
        for row, column in np.argwhere(shares > 0.01).tolist():
            subject = detector.subjects[column]
            if subject.title and lineage(subject.tag)[-1] in detected:
                weight = SETTING_VOTE if subject.kind == "setting" else 1
                votes[subject.tag][start + row] = weight * float(shares[row, column])
    return votes


@cache
def _ballot() -> np.ndarray:
    vocabulary = load_vocabulary()
    detector = load_detector()
    ballot = detector.is_plain.copy()
    for column, subject in enumerate(detector.subjects):
        if subject.kind in SCENE_KINDS:
            ballot[column] = any(vocabulary[tag].title for tag in lineage(subject.tag))
    return ballot


def _add_thing_votes(votes: ByPhoto, sightings: ByPhoto, album_size: int) -> None:
    """Let a thing vote for itself if most photos show it, and for the scene that it is a sign of."""
    vocabulary = load_vocabulary()
    for tag, confidences in sightings.items():
        subject = vocabulary[tag]
        if subject.kind in SCENE_KINDS:
            continue
        topics = []
        if subject.title and len(confidences) >= MIN_THING_COVER * album_size:
            topics.append(tag)
        if scene := _scenes_by_class().get(subject.album_class):
            # A lion is a sign of a zoo only if some photo looks like a zoo, but a wedding cake speaks for itself.
            is_telltale = scene.kind == "occasion" and subject.kind in ("food", "object")
            if is_telltale or scene.tag in sightings:
                topics += lineage(scene.tag)
        for topic in topics:
            for photo, confidence in confidences.items():
                votes[topic][photo] = max(THING_VOTE * confidence, votes[topic].get(photo, 0))


@cache
def _scenes_by_class() -> dict[str, Subject]:
    """Return each scene that has the name of its class, such as "birthday" or "zoo"."""
    scenes = {}
    for subject in load_vocabulary().values():
        if subject.title and subject.tag.lower() == subject.album_class:
            scenes[subject.album_class] = subject
    return scenes


def _narrow(topic: Highlight, ranked: list[Highlight]) -> Highlight:
    """Return the narrowest topic that has most of this one's support. It takes over this one's rank."""
    for narrower in ranked:
        if topic.tag in lineage(narrower.tag)[1:] and narrower.salience >= MIN_NARROW_SUPPORT * topic.salience:
            return replace(_narrow(narrower, ranked), salience=topic.salience)
    return topic


def _with_compound(topics: list[Highlight], candidates: dict[str, Highlight]) -> list[Highlight]:
    """Put "Christmas baking" ahead of "baking" if the photos also show Christmas."""
    if not topics:
        return topics
    best = topics[0]
    for other in candidates.values():
        for tag in (f"{other.tag} {best.tag}", f"{best.tag} {other.tag}"):
            compound = load_vocabulary().get(tag)
            if compound and compound.title and other.salience >= MIN_TOPIC_SUPPORT / 2:
                return [replace(best, tag=tag), *topics]
    return topics
