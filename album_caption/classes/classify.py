"""Giving an album and each of its events a class."""

from collections.abc import Collection
from dataclasses import replace

from album_caption.album import Album, Event, Vote
from album_caption.classes.vote import Ballots, count_votes
from album_caption.classes.weights import Weights

FOLLOW_SHARE, FOLLOW_RATIO = 0.2, 0.4
"""An event takes the album's class if that has this share of its vote, and this ratio to its leader's."""


def classify(
    album: Album, ballots: Ballots, weights: Weights, hints: Collection[str] = (), given: str | None = None
) -> Album:
    """`hints` are the classes that the album's name and subjects suggest. A `given` class holds for every event."""
    vote = count_votes(album.photos, ballots, weights, hints)

    def vote_of(event: Event) -> Vote:
        if len(album.events) == 1:
            return vote
        own = count_votes(event.photos, ballots, weights, hints)
        # The dinner of a wedding is still the wedding: an event departs from its album only on clear evidence.
        support = dict(own.shares).get(vote.name, 0.0)
        if not album.is_collection and support >= max(FOLLOW_SHARE, FOLLOW_RATIO * own.confidence):
            return replace(own, name=vote.name, confidence=support)
        return own

    def final(voted: Vote) -> Vote:
        return replace(voted, name=given, confidence=1.0) if given else voted

    events = tuple(replace(event, vote=final(vote_of(event))) for event in album.events)
    return replace(album, events=events, vote=final(vote))
