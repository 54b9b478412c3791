"""Picking the photos that stand for each event: typical, sharp, and unlike those already picked."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

import numpy as np

from album_caption.album import Event, KeyPhoto, Merit, Photo
from album_caption.classes import Weights
from album_caption.events.vote import Ballots, share_for
from album_caption.models.looks import Looks, vectors_of

PARTS = {"typical": 1.2, "telling": 0.5, "sharp": 1.0, "people": 0.25, "liked": 1.0, "novel": 0.5}
"""What each part of a Merit counts for."""
DUPLICATE, DIFFERENT = 0.93, 0.75
"""Cosines: from the first, two photos are near-duplicates; under the second, wholly different."""
UNRELATED = 0.6
"""The cosine from which a key photo begins to stand for another photo."""
SAME, ITSELF = 0.999, 0.2
"""A photo stands for itself too, but counts this little, and not at all if it is a stray."""
SAMPLE = 300
"""The most photos of an event that its candidates are compared with."""
SHORTLIST = 2
"""Faces are looked for in this many photos for each key photo."""

Faces = Mapping[Photo, tuple[float, ...]]


def usual_count(photos: int, events: int) -> int:
    """4 for a dozen photos, 7 for 60 and 10 for 600; more only so that further events get one."""
    for_events = min(events, round(2 * math.sqrt(photos)))
    return max(1, round(1.6 * math.log(photos)), for_events)


class Picker:
    def __init__(self, events: Sequence[Event], looks: Looks, ballots: Ballots, weights: Weights) -> None:
        self._events, self._looks = events, looks
        self._merits = [_merits(event, looks, ballots, weights) for event in events]

    def shortlist(self, count: int) -> list[Photo]:
        """The photos worth finding faces in: the picks for twice as many places."""
        return [key.photo for event in self.pick(SHORTLIST * count, {}) for key in event.key_photos]

    def pick(self, count: int, faces: Faces) -> list[Event]:
        """The events with their key photos. Given `faces`, only photos in it are considered."""
        pools = [{p: m for p, m in merits.items() if p in faces} or merits for merits in self._merits]
        pools = [{p: replace(m, people=_people(faces.get(p, ()))) for p, m in pool.items()} for pool in pools]
        races = [_Race(pool, event, self._looks) for pool, event in zip(pools, self._events, strict=True)]
        picked: list[dict[Photo, Merit]] = [{} for _ in races]
        for _ in range(count):
            if not (running := [index for index, race in enumerate(races) if race.is_open]):
                break
            # Every event gets a photo before any gets two; then they share by the root of their sizes.
            index = max(running, key=lambda i: (not picked[i], len(self._merits[i]) ** 0.5 / (len(picked[i]) + 0.5)))
            photo, merit = races[index].best()
            picked[index][photo] = merit
            vector = vectors_of([photo], self._looks)[0]
            for race in races:
                race.note_pick(vector)

        def keys(event: Event, merits: dict[Photo, Merit]) -> tuple[KeyPhoto, ...]:
            photos = [photo for photo in event.photos if photo in merits]
            if not photos:
                return ()
            nearest = (vectors_of(event.photos, self._looks) @ vectors_of(photos, self._looks).T).argmax(1)
            sizes = np.bincount(nearest, minlength=len(photos)).tolist()
            counts = (len(faces[photo]) if photo in faces else None for photo in photos)
            return tuple(map(KeyPhoto, photos, map(merits.__getitem__, photos), counts, sizes))

        return [replace(e, key_photos=keys(e, merits)) for e, merits in zip(self._events, picked, strict=True)]


class _Race:
    """One event's candidates, and how near each is to anything picked so far."""

    def __init__(self, merits: dict[Photo, Merit], event: Event, looks: Looks) -> None:
        self._merits, self._photos = merits, list(merits)
        self._vectors = vectors_of(self._photos, looks)
        self._fixed = np.array([score(merit) for merit in merits.values()])
        self._sharpness = np.array([looks[photo].sharpness for photo in self._photos])
        self._nearest = np.zeros(len(merits))
        self._sample = vectors_of(event.photos[:: 1 + len(event.photos) // SAMPLE], looks)
        self._covered = np.full(len(self._sample), UNRELATED, dtype=np.float32)

    @property
    def is_open(self) -> bool:
        return bool((self._nearest < DUPLICATE).any())

    def note_pick(self, vector: np.ndarray) -> None:
        if self._photos:
            self._nearest = np.maximum(self._nearest, self._vectors @ vector)
            self._covered = np.maximum(self._covered, self._sample @ vector)

    def best(self) -> tuple[Photo, Merit]:
        is_free = self._nearest < DUPLICATE
        novel = np.clip((DUPLICATE - self._nearest) / (DUPLICATE - DIFFERENT), 0, 1)
        # A typical photo is one that stands for many that no earlier pick does.
        likeness = self._vectors @ self._sample.T
        added = np.maximum(np.minimum(likeness, DUPLICATE) - self._covered, 0)
        has_kin = ((likeness > UNRELATED) & (likeness <= SAME)).any(1, keepdims=True)
        gain = np.where(likeness > SAME, ITSELF * added * has_kin, added).sum(1) + 1e-6
        typical = gain / gain[is_free].max()
        total = self._fixed + PARTS["typical"] * typical + PARTS["novel"] * novel
        leader = int(np.where(is_free, total, -np.inf).argmax())
        # Of several takes of the leader's view, the owner's favourite wins, and then the sharpest.
        takes = np.flatnonzero(is_free & (self._vectors @ self._vectors[leader] >= DUPLICATE))
        index = max(takes, key=lambda i: (self._merits[self._photos[i]].liked, self._sharpness[i], i == leader))
        photo, parts = self._photos[index], (round(float(part[index]), 3) for part in (typical, novel))
        return photo, replace(self._merits[photo], typical=next(parts), novel=next(parts))


def score(merit: Merit) -> float:
    return float(sum(PARTS[part] * value for part, value in asdict(merit).items()))


def _merits(event: Event, looks: Looks, ballots: Ballots, weights: Weights) -> dict[Photo, Merit]:
    photos = [photo for photo in event.photos if not photo.facts.rejected]
    if not photos:
        return {}
    sharpness = np.array([looks[photo].sharpness for photo in photos])
    sharp = np.clip(sharpness / max(1.0, float(np.median(sharpness))), 0, 1)
    merits = {}
    for photo, is_sharp in zip(photos, sharp, strict=True):
        telling = 0.3 * (1 - ballots[photo][-1]) + 0.7 * share_for(event.vote.name, ballots[photo], weights)
        liked = 1.0 if photo.facts.favourite else min(1.0, max(0.0, ((photo.facts.rating or 0) - 2) / 3))
        parts = (round(float(part), 3) for part in (0, telling, is_sharp, 0, liked, 0))
        merits[photo] = Merit(*parts)
    return merits


def _people(sizes: tuple[float, ...]) -> float:
    """Full marks for faces that together fill a twentieth of the photo."""
    return round(min(1.0, math.sqrt(20 * sum(sizes))), 3)
