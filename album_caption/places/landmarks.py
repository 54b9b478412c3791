"""Recognising landmarks in the photos of an album, and the places that they give away.

Each photo gets one candidate, the landmark that it matches best. With a position, only those nearby compete.
Without one, a candidate is named only if the album's photos, together, are sure of its place.

Scores are differences of cosines. benchmarks/landmarks.py chose the limits, on its tuning albums.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np

from album_caption.places.countries import country_place
from album_caption.places.landmark_list import FOLDER, Landmark, load_landmarks
from album_caption.places.table import Position, km_from, to_point, to_points
from album_caption.vectors import unit

EMBEDDINGS = FOLDER / "embeddings.npz"

SIGHT_KM = {"sight": 3, "beach": 3, "lake": 30, "park": 30, "island": 40, "mountain": 50}
"""From how far each kind of landmark is photographed."""
CITY_PARK_KM = 3
BORROWED_KM = 10
"""How far a photo without a position may be from its neighbours in time."""
TOGETHER_KM = 10
"""Landmarks this close bear each other out, even if their towns differ."""

SCENE_FLOOR = 0.115
"""The least cosine of the best generic scene. A photo that fits no scene is not thereby a landmark."""
MIN_SCORE = 0.02
"""A landmark is named only if a photo matches it this much better than any generic scene."""
MIN_NEARBY_SCORE = 0.01
"""The same where the photo has a position."""
MAX_NEARBY_LAG = 0.01
"""How much better a photo with a position may match a landmark that is far away."""
MIN_LEAD = 0.005
"""A photo is evidence of a place from this lead over generic scenes and all other places."""
ENOUGH_SUPPORT = 0.06
"""The sum of leads that establishes a place. No wrong place of a tuning album came above 0.04."""
MAX_LEAD = 0.05
"""One photo counts for no more, so that it never establishes a place alone: it may show a poster or a replica."""
REPEAT_WEIGHTS = (1.0, 0.5, 0.25)
"""For the best views of one landmark. A look-alike fools every photo of it, so further views add less."""
MOST_VIEWS = 4
"""Only a place's best views count, so that a large album's stray matches do not add up."""
SAME_VIEW = 0.92
"""The cosine from which two photos are one view."""
PHOTOS_AT_ONCE = 256


@dataclass(frozen=True, slots=True)
class Sighting:
    """A landmark that an album shows."""

    landmark: Landmark
    confidence: float
    """From 0.5, at the limit of what is named, towards 1. It ranks sightings and is not a probability."""
    photos: tuple[int, ...]
    has_position: bool
    """Whether GPS helped to find it. If not, the pixels alone did."""


@dataclass(frozen=True, slots=True)
class SeenPlace:
    """A town or area that the pixels alone establish."""

    name: str
    has_article: bool
    kind: str
    """Either "town", "area", or the kind of the landmark that is itself the place."""
    country: str | None
    """None where its landmarks are also photographed from across a border."""
    position: Position
    """Of its most photographed landmark."""
    confidence: float
    photos: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class _Candidate:
    """The landmark that one photo matches best."""

    photo: int
    row: int
    score: float
    lead: float
    """Over generic scenes and the landmarks of other places. With a position, only over generic scenes."""
    has_position: bool


class _Index:
    """The landmarks and their embeddings, as columns."""

    def __init__(self, landmarks: Sequence[Landmark], texts: np.ndarray, hubness: np.ndarray) -> None:
        self.landmarks = landmarks
        self._texts = unit(texts.astype(np.float32))
        self._penalties = hubness.clip(min=0)
        self._points = to_points(np.array([landmark.position for landmark in landmarks]))
        self._sight_km = np.array([_sight_km(landmark) for landmark in landmarks])
        numbers: dict[tuple[str, str], int] = {}
        self._places = np.array([numbers.setdefault(_place_key(landmark), len(numbers)) for landmark in landmarks])

    def scores(self, vectors: np.ndarray) -> Iterator[np.ndarray]:
        """For each photo, its score for every landmark."""
        for start in range(0, len(vectors), PHOTOS_AT_ONCE):
            photos = vectors[start : start + PHOTOS_AT_ONCE].astype(np.float32)
            yield from margins_over_scenes(photos, self._texts, len(self.landmarks)) - self._penalties

    def in_sight_of(self, position: Position, extra_km: float) -> np.ndarray:
        return km_from(to_point(position), self._points) <= self._sight_km + extra_km

    def together_with(self, row: int) -> np.ndarray:
        is_close = km_from(self._points[row], self._points) <= TOGETHER_KM
        return is_close | (self._places == self._places[row])


def find_landmarks(vectors: np.ndarray, positions: Sequence[Position | None]) -> list[Sighting]:
    """The landmarks that one album shows, the most photographed first.

    `vectors` and `positions` have a row for each photo, in time order.
    """
    candidates = _find_candidates(vectors, positions)
    support = _weigh_support(candidates, vectors)
    by_landmark = defaultdict(list)
    for candidate in candidates:
        if candidate.has_position or (support[candidate.row] >= ENOUGH_SUPPORT and _is_clear(candidate)):
            by_landmark[candidate.row].append(candidate)

    sightings = []
    for row, views in by_landmark.items():
        has_position = any(view.has_position for view in views)
        if has_position:
            confidence = _confidence(max(view.score for view in views), MIN_NEARBY_SCORE)
        else:
            confidence = _confidence(support[row], ENOUGH_SUPPORT)
        photos = tuple(view.photo for view in views)
        sightings.append(Sighting(_load_index().landmarks[row], confidence, photos, has_position))
    return sorted(sightings, key=lambda sighting: (-len(sighting.photos), -sighting.confidence))


def place_from_landmarks(sightings: Sequence[Sighting]) -> list[SeenPlace]:
    """The towns and areas of the sightings that needed no GPS, the most photographed first."""
    by_place = defaultdict(list)
    for sighting in sightings:
        if not sighting.has_position:
            by_place[_place_key(sighting.landmark)].append(sighting)
    places = [_seen_place(of_place) for of_place in by_place.values()]
    return sorted(places, key=lambda place: (-len(place.photos), -place.confidence))


def landmark_prompt(landmark: Landmark) -> str:
    name = landmark.name
    if landmark.has_article:
        name = f"the {name}"
    return scene_prompt(f"{name}, {landmark.town or country_place(landmark.country).name}")


def scene_prompt(scene: str) -> str:
    return f"a photo of {scene}"


def margins_over_scenes(photos: np.ndarray, texts: np.ndarray, landmark_count: int) -> np.ndarray:
    """How much better each photo matches each landmark than any generic scene. The scenes' texts come last."""
    cosines = photos @ texts.T
    best_scene = cosines[:, landmark_count:].max(axis=1, keepdims=True, initial=SCENE_FLOOR)
    return cosines[:, :landmark_count] - best_scene


@cache
def _load_index() -> _Index:
    with np.load(EMBEDDINGS) as stored:
        return _Index(load_landmarks(), stored["vectors"], stored["hubness"])


def _sight_km(landmark: Landmark) -> float:
    if landmark.kind == "park" and landmark.town:
        return CITY_PARK_KM
    return SIGHT_KM[landmark.kind]


def _place_key(landmark: Landmark) -> tuple[str, str]:
    return landmark.country, landmark.place


def _find_candidates(vectors: np.ndarray, positions: Sequence[Position | None]) -> list[_Candidate]:
    index = _load_index()
    candidates = []
    for photo, (scores, position) in enumerate(zip(index.scores(vectors), _fill_gaps(positions), strict=True)):
        if scores.max() <= 0:
            continue
        if position:
            extra_km = 0 if positions[photo] else BORROWED_KM
            nearby_scores = np.where(index.in_sight_of(position, extra_km), scores, -np.inf)
            row = int(nearby_scores.argmax())
            score = float(nearby_scores[row])
            if score >= max(MIN_NEARBY_SCORE, scores.max() - MAX_NEARBY_LAG):
                candidates.append(_Candidate(photo, row, score, score, has_position=True))
        else:
            row = int(scores.argmax())
            rival = scores[~index.together_with(row)].max(initial=0)
            candidates.append(_Candidate(photo, row, float(scores[row]), float(scores[row] - rival), False))
    return candidates


def _fill_gaps(positions: Sequence[Position | None]) -> list[Position | None]:
    """Give a photo without a position that of the photo before it, if the camera is still there afterwards."""
    filled = list(positions)
    known = [(photo, position) for photo, position in enumerate(positions) if position]
    for (start, before), (end, after) in pairwise(known):
        if end > start + 1 and math.dist(to_point(before), to_point(after)) <= BORROWED_KM:
            filled[start:end] = [before] * (end - start)
    return filled


def _weigh_support(candidates: list[_Candidate], vectors: np.ndarray) -> dict[int, float]:
    """For each candidate's landmark, how sure the album is of its place."""
    index = _load_index()
    by_landmark = defaultdict(list)
    for candidate in sorted(candidates, key=lambda candidate: -candidate.lead):
        if candidate.lead >= MIN_LEAD:
            by_landmark[candidate.row].append(candidate)

    views = []
    for of_landmark in by_landmark.values():
        distinct = _distinct_views(of_landmark, vectors, len(REPEAT_WEIGHTS))
        for view, weight in zip(distinct, REPEAT_WEIGHTS, strict=False):
            views.append(replace(view, lead=weight * min(view.lead, MAX_LEAD)))
    views.sort(key=lambda view: -view.lead)
    view_rows = np.array([view.row for view in views], int)

    support = {}
    for row in {candidate.row for candidate in candidates}:
        is_together = index.together_with(row)
        agreeing = [views[number] for number in np.flatnonzero(is_together[view_rows])]
        support[row] = sum(view.lead for view in _distinct_views(agreeing, vectors, MOST_VIEWS))
    return support


def _distinct_views(candidates: list[_Candidate], vectors: np.ndarray, most: int) -> list[_Candidate]:
    """The first few candidates that do not repeat an earlier one's view."""
    views: list[_Candidate] = []
    for candidate in candidates:
        if all(vectors[candidate.photo] @ vectors[view.photo] < SAME_VIEW for view in views):
            views.append(candidate)
        if len(views) == most:
            break
    return views


def _is_clear(candidate: _Candidate) -> bool:
    """Whether the photo shows the landmark plainly enough to name it, once the place is known."""
    # The pixels tell which coast a beach is on, but not which of that coast's many beaches it is.
    return candidate.score >= MIN_SCORE and _load_index().landmarks[candidate.row].kind != "beach"


def _confidence(evidence: float, least: float) -> float:
    return 1 - 0.5 ** (evidence / least)


def _seen_place(sightings: list[Sighting]) -> SeenPlace:
    landmark = max(sightings, key=lambda sighting: len(sighting.photos)).landmark
    country: str | None = landmark.country
    if all(sighting.landmark.is_on_border for sighting in sightings):
        country = None
    return SeenPlace(
        name=landmark.place,
        has_article=landmark.place_has_article,
        kind=_place_kind(landmark),
        country=country,
        position=landmark.position,
        confidence=max(sighting.confidence for sighting in sightings),
        photos=tuple(sorted(photo for sighting in sightings for photo in sighting.photos)),
    )


def _place_kind(landmark: Landmark) -> str:
    if landmark.town_is_area:
        return "area"
    for other in _load_index().landmarks:
        if not other.town and _place_key(other) == _place_key(landmark):
            return other.kind
    return "town"
