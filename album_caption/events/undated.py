"""Finding an event for each photo that has no time of day."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from album_caption.album import Event
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.photo import Photo
from album_caption.photos.clocks import name_order
from album_caption.photos.prefetch import chunks

LOOKS_LIKE = 0.85
"""The cosine from which an undated photo is taken to show the same occasion as a dated one."""
NUMBERS_APART = 10


def place_undated(events: list[Event], photos: Sequence[Photo], embeddings: Embeddings | None) -> list[Event]:
    """The events with every other photo added: next to a companion, or else in an event for its folder."""
    event_of = {photo: event for event in events for photo in event.photos}
    loose = [photo for photo in photos if photo not in event_of]
    if not loose:
        return events
    companions = dict(_beside(photos, event_of))
    if embeddings and event_of:
        companions |= _alike(loose, list(event_of), embeddings)
    busiest = {p.taken.date(): p for e in sorted(events, key=lambda e: len(e.photos)) for p in e.photos if p.taken}

    followers, by_folder = defaultdict(list), defaultdict(list)
    for photo in loose:
        companion = companions.get(photo)
        if photo.taken and not (companion and companion.taken and companion.taken.date() == photo.taken.date()):
            companion = busiest[photo.taken.date()]
        if companion:
            # A day without its time would read as midnight, and stretch the event.
            followers[companion].append(replace(photo, taken=None, instant=None))
        else:
            by_folder[_folder(photo)].append(photo)

    joined = [replace(e, photos=tuple(p for own in e.photos for p in (own, *followers[own]))) for e in events]
    own = (Event(f"undated/{name}".rstrip("/"), -n, tuple(rest)) for n, (name, rest) in enumerate(by_folder.items(), 1))
    return [*joined, *own]


def _beside(photos: Sequence[Photo], event_of: dict[Photo, Event]) -> Iterator[tuple[Photo, Photo]]:
    """Pairs of a loose photo and a dated one of the same numbered series, next to it by name."""
    ordered = sorted(photos, key=lambda photo: (_series(photo), name_order(photo.file)))
    for _, series in groupby(ordered, key=_series):
        runs = [list(run) for _, run in groupby(series, key=lambda photo: photo in event_of)]
        for index, run in enumerate(runs):
            if run[0] in event_of:
                continue
            sides = [runs[index - 1][-1]] if index else []
            sides += [after[0] for after in runs[index + 1 : index + 2]]
            is_enclosed = len(sides) == 2 and event_of[sides[0]] is event_of[sides[1]]
            for photo in run if sides else ():
                apart, side = min((abs(_number(side) - _number(photo)), n) for n, side in enumerate(sides))
                if is_enclosed or apart <= NUMBERS_APART:
                    yield photo, sides[0 if is_enclosed else side]


def _alike(loose: list[Photo], dated: list[Photo], embeddings: Embeddings) -> dict[Photo, Photo]:
    vectors, found = vectors_of(dated, embeddings), {}
    for part in chunks(loose, 256):
        for photo, likeness in zip(part, vectors_of(part, embeddings) @ vectors.T, strict=True):
            if likeness.max() >= LOOKS_LIKE:
                found[photo] = dated[likeness.argmax()]
    return found


def _folder(photo: Photo) -> str:
    return photo.file.rpartition("/")[0]


def _series(photo: Photo) -> tuple[str, str]:
    return _folder(photo), re.sub(r"\d+", "0", photo.file.rpartition("/")[2].rpartition(".")[0].lower())


def _number(photo: Photo) -> int:
    return int("".join(re.findall("[0-9]", photo.file.rpartition("/")[2].rpartition(".")[0]))[-18:] or 0)
