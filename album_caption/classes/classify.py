"""Giving an album and each of its events a class."""

from collections.abc import Collection
from dataclasses import replace

from album_caption.album import UNKNOWN, Album, Event, Vote
from album_caption.classes.vote import Ballots, count_votes
from album_caption.classes.weights import Weights
from album_caption.language.english.lexicon import spelled

FOLLOW_SHARE, FOLLOW_RATIO = 0.2, 0.4
"""An event takes the album's class if that has this share of its vote, and this ratio to its leader's."""


def classify(album: Album, ballots: Ballots, weights: Weights, hints: Collection[str], given: str | None) -> Album:
    """`hints` are the classes that the folder's name suggests; `given` is the owner's word, which is final."""
    vote = count_votes(album.photos, ballots, weights, hints)
    overruled, is_one_occasion = vote.name, not album.is_collection

    if given:
        vote = replace(vote, name=given, confidence=1.0)

    def vote_of(event: Event) -> Vote:
        if len(album.events) == 1:
            return vote
        own = count_votes(event.photos, ballots, weights, hints)
        # The dinner of a wedding is still the wedding: an event departs from its album only on clear evidence.
        support = dict(own.shares).get(overruled, 0.0)
        if is_one_occasion and support >= max(FOLLOW_SHARE, FOLLOW_RATIO * own.confidence):
            own = replace(own, name=overruled, confidence=support)
        if given and own.name in (overruled, given, UNKNOWN):
            return replace(own, name=given, confidence=1.0)
        return own

    events = tuple(replace(event, vote=_worded(vote_of(event), weights)) for event in album.events)
    return replace(album, events=events, vote=_worded(vote, weights))


def _worded(vote: Vote, weights: Weights) -> Vote:
    known = weights.classes.get(vote.name)
    if not known:
        return replace(vote, tag="")
    if not known.is_learned:
        return replace(vote, tag=spelled(vote.name.replace("_", " ")))
    # The name of a user's class may mean nothing.
    return replace(vote, tag=spelled(known.title.lower()) if known.title[1:].islower() else known.title)
