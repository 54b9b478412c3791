"""What the list shows of an album, and how sure we are of it."""

from dataclasses import dataclass
from statistics import fmean

from album_caption.album import Album, facts_of
from album_caption.photo import Photo

DOUBTFUL = 0.6
"""The confidence under which the list says what is in doubt."""


@dataclass(frozen=True, slots=True)
class Card:
    title: str
    photos: int
    cover: Photo | None
    sureness: float
    """From 0 to 1. It orders the list, and is no probability."""
    doubt: str
    """What is least sure, if anything is doubtful."""
    is_approved: bool
    new_photos: int
    """How many have come since it was approved."""

    @property
    def is_done(self) -> bool:
        return self.is_approved and not self.new_photos


def card_of(album: Album) -> Card:
    confidences = _confidences(album)
    doubt = min(confidences, key=confidences.__getitem__)
    return Card(
        title=album.title,
        photos=len(album.photos),
        cover=next((photo for photo in album.photos if photo.file == album.cover), None),
        sureness=fmean(confidences.values()),
        doubt=doubt if confidences[doubt] < DOUBTFUL else "",
        is_approved=album.is_approved,
        new_photos=album.new_photos,
    )


def _confidences(album: Album) -> dict[str, float]:
    """How sure each part of the text is, by the words that name it."""
    by_kind: dict[str, list[float]] = {"place": [], "country": [], "landmark": [], "highlight": [], "occasion": []}
    for kind, _, basis in facts_of(album):
        by_kind[kind].append(basis.confidence)
    winners = [key.candidates[0] for key in album.key_photos if key.candidates]
    return {
        "what it is about": max(by_kind["occasion"], default=0.0),
        "the place": min(by_kind["place"] + by_kind["landmark"], default=1.0),
        "what it shows": fmean(by_kind["highlight"] or [0.0]),
        "the captions": fmean([not (winner.fault or winner.doubts) for winner in winners] or [1.0]),
    }
