"""Picking an album's key photos as a set: each pick is the photo that adds most to those before it."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, replace

import numpy as np

from album_caption.album import Album, Event, KeyPhoto, Merit
from album_caption.classes.vote import Ballots
from album_caption.classes.weights import Weights
from album_caption.identity.cast import Cast, Who
from album_caption.identity.main_people import centre_of
from album_caption.key_photos.merits import clarity, highlights_by_photo, own_merits, paperwork, with_people
from album_caption.key_photos.takes import DUPLICATE, Takes
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.photo import Photo

PARTS = {
    "typical": 1.0, "novel": 0.9, "moment": 0.5, "cast": 0.8, "highlight": 1.5,
    "appealing": 1.6, "telling": 0.4, "sharp": 1.0, "exposed": 1.5, "people": 0.35, "liked": 1.6, "viewer": 3.5,
    "upright": 2.0, "together": 1.2,
}  # fmt: skip
"""What each part of a Merit counts for. The first five shrink as other photos are picked."""
DIFFERENT = 0.75
"""The cosine under which two photos are wholly different; higher in an event whose photos are all alike."""
UNRELATED = 0.6
"""The cosine from which a key photo begins to stand for another photo."""
SAME, ITSELF = 0.999, 0.2
"""A photo stands for itself too, but counts this little, and not at all if it is a stray."""
SAMPLE = 300
"""The most photos of an event that its candidates are compared with."""
TOLD = 0.4
"""What a highlight still counts for once a key photo shows it."""
SHORTLIST = 2
"""Faces are looked for in this many photos for each key photo."""
VIEWERS_PULL = 8
"""How many photos one of the viewer counts for, when events share out the picks."""


def usual_count(photos: int, events: int) -> int:
    """4 for a dozen photos, 7 for 60 and 10 for 600; more only so that further events get one."""
    for_events = min(events, round(2 * math.sqrt(photos)))
    return max(1, round(1.6 * math.log(photos)), for_events)


def score(merit: Merit) -> float:
    return float(sum(PARTS[part] * value for part, value in asdict(merit).items()))


class Picker:
    def __init__(
        self, album: Album, embeddings: Embeddings, ballots: Ballots, weights: Weights, upright: Mapping[Photo, float]
    ) -> None:
        """`upright` has the probability that each photo is the right way up."""
        events = album.events
        self.events, self.embeddings = events, embeddings
        self.photos = [photo for event in events for photo in event.photos]
        self.event_of = np.repeat(np.arange(len(events)), [len(event.photos) for event in events])
        self.takes = Takes(self.photos, embeddings)
        self.merits = [merit for event in events for merit in own_merits(event, embeddings, ballots, weights).values()]
        self.merits = [
            replace(merit, upright=round(upright[photo], 3))
            for merit, photo in zip(self.merits, self.photos, strict=True)
        ]
        self.highlights = highlights_by_photo(album)
        papers = paperwork(self.photos, embeddings, ballots, weights)
        self.is_paper = np.array([photo in papers for photo in self.photos])
        self.pins = [index for index, photo in enumerate(self.photos) if photo.metadata.pinned]

    def shortlist(self, count: int | None) -> list[Photo]:
        """The photos worth finding faces in: the picks for twice as many places."""
        return [self.photos[index] for index in self._choose(count, Cast(), SHORTLIST)]

    def pick(self, count: int | None, cast: Cast) -> list[Event]:
        """The events with their key photos. Where faces were looked for, only those photos are considered."""
        picked = {self.photos[index]: merit for index, merit in self._choose(count, cast).items()}
        return [replace(event, key_photos=self._keys(event, picked, cast)) for event in self.events]

    def _choose(self, count: int | None, cast: Cast, times: int = 1) -> dict[int, Merit]:
        choice, is_real = _Choice(self, cast), ~self.is_paper
        for index in self.pins:
            choice.take(index, choice.merits[index])
        # Paperwork comes last: only in an album of nothing else, or to fill the number that the user asked for.
        every = np.ones_like(is_real)
        tiers = [is_real, every] if count else [is_real if is_real.any() else every]
        events = len(set(self.event_of[tiers[0]]) | set(self.event_of[self.pins]))
        wanted = count or usual_count(max(1, int(tiers[0].sum())), events)
        if self.pins and not count:
            wanted = max(wanted, len(self.pins) + min(wanted, events - len(set(self.event_of[self.pins]))))
        for tier in tiers:
            choice.fill(tier, times * wanted)
        return choice.picked

    def _keys(self, event: Event, picked: dict[Photo, Merit], cast: Cast) -> tuple[KeyPhoto, ...]:
        if not (photos := [photo for photo in event.photos if photo in picked]):
            return ()
        nearest = (vectors_of(event.photos, self.embeddings) @ vectors_of(photos, self.embeddings).T).argmax(1)
        sizes = np.bincount(nearest, minlength=len(photos)).tolist()
        faces = (sum(bool(f.box) for f in cast.figures[p]) if p in cast.searched else None for p in photos)
        return tuple(map(KeyPhoto, photos, map(picked.__getitem__, photos), faces, sizes))


class _Choice:
    """The picks so far, and what they leave uncovered."""

    def __init__(self, picker: Picker, cast: Cast) -> None:
        self._picker, self._vectors, self._event_of = picker, picker.takes.vectors, picker.event_of
        figures = [cast.figures.get(photo, ()) for photo in picker.photos]
        centre = centre_of(picker.photos, cast)
        self.picked: dict[int, Merit] = {}
        self._told: set[str] = set()
        self.merits = {i: with_people(merit, figures[i], cast, centre) for i, merit in enumerate(picker.merits)}
        self._own = np.array([score(merit) for merit in self.merits.values()])
        self._is_free = np.ones(len(figures), dtype=bool)
        self._is_listed = np.array([photo in cast.searched or photo in cast.figures for photo in picker.photos])
        self._is_listed |= not cast.searched
        self._nearest = np.zeros(len(figures))
        self._covered = np.full(len(figures), UNRELATED, dtype=np.float32)

        self._shown = [{f.who: clarity(f) for f in found if f.who is not None} for found in figures]
        seen = Counter(who for people in self._shown for who in people)
        # To a viewer, their own people matter more than the album's most photographed.
        most = max(seen.values(), default=1) * (2 if cast.affinity else 1)
        self._missing: dict[Who, float] = {who: photos / most for who, photos in seen.items() if photos > 1}
        self._missing |= cast.affinity
        pulls = [1 + VIEWERS_PULL * merit.viewer for merit in self.merits.values()]
        self._sizes, self._counts = np.bincount(self._event_of, pulls), np.zeros(len(picker.events))

    def fill(self, tier: np.ndarray, count: int) -> None:
        while len(self.picked) < count and (is_open := tier & self._is_free).any():
            is_open = is_open & self._is_listed if (is_open & self._is_listed).any() else is_open
            # Every event gets a photo before any gets two; then they share by the root of their sizes.
            running = np.unique(self._event_of[is_open]).tolist()
            event = max(running, key=lambda e: (not self._counts[e], self._sizes[e] ** 0.5 / (self._counts[e] + 0.5)))
            leader, gains = self._leader(np.flatnonzero(is_open & (self._event_of == event)), event)
            takes = np.flatnonzero(self._picker.takes.of(leader) & is_open).tolist()
            # A better take in another event, such as the original of a misdated copy, waits for that event's turn.
            if self._event_of[best := self._picker.takes.best(takes, self.merits)] == event:
                self.take(best, replace(self.merits[best], **gains))
            else:
                self._is_free[leader] = False

    def take(self, index: int, merit: Merit) -> None:
        self.picked[index] = merit
        self._told.update(self._picker.highlights.get(self._picker.photos[index].file, ()))
        self._counts[self._event_of[index]] += 1
        self._is_free &= ~self._picker.takes.of(index)
        self._nearest = np.maximum(self._nearest, self._vectors @ self._vectors[index])
        self._covered = np.maximum(self._covered, self._nearest)
        for who in self._shown[index]:
            self._missing.pop(who, None)

    def _news(self, index: int) -> float:
        """The worth of the best highlight that this photo shows, which is less if an earlier pick shows it too."""
        shown = self._picker.highlights.get(self._picker.photos[index].file, {})
        return max((worth * (TOLD if name in self._told else 1) for name, worth in shown.items()), default=0.0)

    def _leader(self, candidates: np.ndarray, event: int) -> tuple[int, dict[str, float]]:
        members = np.flatnonzero(self._event_of == event)
        sample = members[:: 1 + len(members) // SAMPLE]
        # A typical photo is one that stands for many that no earlier pick does.
        likeness = self._vectors[candidates] @ self._vectors[sample].T
        added = np.maximum(np.minimum(likeness, DUPLICATE) - self._covered[sample], 0)
        has_kin = ((likeness > UNRELATED) & (likeness <= SAME)).any(1, keepdims=True)
        typical = np.where(likeness > SAME, ITSELF * added * has_kin, added).sum(1) + 1e-6
        people = (self._shown[index].items() for index in candidates)
        different = min(max(DIFFERENT, float(np.quantile(likeness, 0.25))), DUPLICATE - 0.03)
        # An event's photos are in order, and a stretch of them far from every pick is a moment not yet shown.
        picks = [index for index in self.picked if self._event_of[index] == event]
        apart = np.abs(candidates[:, None] - np.array(picks)).min(1, initial=len(members))
        gains = {
            "moment": np.minimum(1, apart * (len(picks) + 2) / len(members)),
            "highlight": np.array([self._news(index) for index in candidates]),
            "typical": typical / typical.max(),
            "novel": np.clip((DUPLICATE - self._nearest[candidates]) / (DUPLICATE - different), 0, 1),
            "cast": np.minimum(1, [sum(self._missing.get(who, 0) * clear for who, clear in seen) for seen in people]),
        }
        place = int((self._own[candidates] + sum(PARTS[part] * gain for part, gain in gains.items())).argmax())
        return int(candidates[place]), {part: round(float(gain[place]), 3) for part, gain in gains.items()}
