"""The photos around a key photo whose drafts can add to its words."""

from album_caption.album import Event
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.photo import Photo

NEIGHBOURS = 2
REACH = 4
"""How many photos before and after the key photo are considered."""
RELATED, SAME = 0.72, 0.97
"""Cosines: under the first a photo shows something else, and from the second it has nothing to add."""


def neighbours(event: Event, key: Photo, embeddings: Embeddings) -> dict[Photo, float]:
    """The nearby photos most like the key photo, each with its nearness between 0 and 1."""
    index = event.photos.index(key)
    around = [p for p in event.photos[max(0, index - REACH) : index + REACH + 1] if p != key]
    if not around:
        return {}
    likeness = (vectors_of(around, embeddings) @ vectors_of([key], embeddings)[0]).tolist()
    related = [(value, photo) for value, photo in zip(likeness, around, strict=True) if RELATED <= value < SAME]
    best = sorted(related, key=lambda pair: -pair[0])[:NEIGHBOURS]
    return {photo: 0.5 + 0.5 * (value - RELATED) / (SAME - RELATED) for value, photo in best}
