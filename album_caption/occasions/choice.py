"""Choosing the occasion of an album and of each of its events. The owner outranks the calendar, and that the pixels."""

from collections.abc import Sequence
from dataclasses import replace

from album_caption.album import Album, Event, Vote
from album_caption.classes.weights import Weights
from album_caption.facts import Basis, Occasion, Source
from album_caption.occasions.holidays import holidays_on
from album_caption.owner_words.cues import find_cues, topic_called
from album_caption.photo import Photo, Precision
from album_caption.subjects.seen import Seen
from album_caption.subjects.vocabulary import Subject, lineage, load_vocabulary

VAGUE_CLASSES = ("architecture", "city_trip", "nature_trip", "religious", "sports", "baby")
"""These collect photos of many occasions, so by themselves they name none."""
FESTIVE_CLASSES = ("party", "meal", "family_gathering")
"""On a holiday, photos of these are photos of the holiday."""
SURE_VOTE = 0.6
"""The share of the vote from which a class names the occasion where the subjects name none."""
HOLIDAY_DAYS = 4
"""An album of more days than this is not about one holiday among them."""


def occasion_of(subject: Subject, basis: Basis) -> Occasion:
    return Occasion(subject.tag, subject.title, subject.phrase, basis)


def with_occasions(album: Album, owners: Occasion | None, seen: Seen, weights: Weights) -> Album:
    """The album and its events with their occasions. `owners` is what the owner's words say that the album is."""
    country = next((place.country for place in album.places if place.country), None)
    occasion = _choose(album.photos, album.vote, owners, country, seen, weights)
    if album.is_collection and not owners:
        occasion = occasion if occasion and _is_in_most_events(occasion, album) else None

    def of_event(event: Event) -> Occasion | None:
        if len(album.events) == 1:
            return occasion
        own = _choose(event.photos, event.vote, None, country, seen, weights)
        # Within one occasion, a second one that the pixels suggest is more often a mistake than a fact.
        is_rival = own and occasion and not album.is_collection and _is_occasion(own) and _is_occasion(occasion)
        return occasion if is_rival and owners else own

    events = tuple(replace(event, occasion=of_event(event)) for event in album.events)
    return replace(album, occasion=occasion, events=events)


def _choose(
    photos: Sequence[Photo], vote: Vote, owners: Occasion | None, country: str | None, seen: Seen, weights: Weights
) -> Occasion | None:
    topics = [topic for topic in seen.topics(photos, vote.name) if is_in_season(load_vocabulary()[topic.tag], photos)]
    pictured = [occasion_of(load_vocabulary()[topic.tag], topic.basis) for topic in topics]
    if owners:
        # The pixels may say it more exactly: Christmas baking, where the owner says Christmas.
        return next((found for found in pictured if owners.tag in lineage(found.tag)[1:]), owners)
    voted = Basis(Source.PIXELS, vote.confidence, tuple(photo.file for photo in photos))
    if weights.is_learned(vote.name):
        return of_class(vote.name, weights, voted)
    if festival := _festival(photos, vote, pictured, country, seen):
        return festival
    if pictured:
        return pictured[0]
    if vote.name in VAGUE_CLASSES or vote.confidence < SURE_VOTE:
        return None
    occasion = of_class(vote.name, weights, voted)
    subject = load_vocabulary().get(occasion.tag) if occasion else None
    return None if subject and not is_in_season(subject, photos) else occasion


def of_class(name: str, weights: Weights, basis: Basis) -> Occasion | None:
    known = weights.classes.get(name)
    if not known:
        return None
    subject = None if known.is_learned else topic_called(name.replace("_", " "))
    if subject and subject.album_class == name:
        return occasion_of(subject, basis)
    # The name of a user's class may mean nothing.
    tag = known.title.lower() if known.title[1:].islower() else known.title
    return Occasion(tag, known.title, known.occasion, basis)


def _festival(
    photos: Sequence[Photo], vote: Vote, pictured: Sequence[Occasion], country: str | None, seen: Seen
) -> Occasion | None:
    """The holiday that the photos were taken on, if they show it or at least show people celebrating."""
    days = {
        photo.taken.date() for photo in photos if photo.taken and _is_dated_to(photo, Precision.TIME, Precision.DAY)
    }
    vocabulary = load_vocabulary()
    shown = {vocabulary[tag].holiday for photo in photos for tag in seen.subjects(photo)} - {""}
    is_other_occasion = any(
        vocabulary[found.tag].kind == "occasion" and lineage(found.tag)[-1] not in ("shared meal", "family gathering")
        for found in pictured[:1]
    )
    is_festive = vote.name in FESTIVE_CLASSES
    is_brief = bool(days) and (max(days) - min(days)).days < HOLIDAY_DAYS
    if not is_brief or is_other_occasion or not (shown or is_festive):
        return None
    for name in holidays_on(days, country):
        for cue in find_cues(name):
            if cue.subject.holiday and cue.subject.title and (is_festive or cue.subject.holiday in shown):
                return occasion_of(cue.subject, Basis(Source.METADATA, 1.0, tuple(photo.file for photo in photos)))
    return None


def _is_occasion(occasion: Occasion) -> bool:
    return occasion.tag in load_vocabulary() and load_vocabulary()[occasion.tag].kind == "occasion"


def is_in_season(subject: Subject, photos: Sequence[Photo]) -> bool:
    """Whether the photos' dates allow this subject. Costumes in March are no Halloween."""
    if not subject.months:
        return True
    exact = (Precision.TIME, Precision.DAY, Precision.MONTH)
    months = {photo.taken.month for photo in photos if photo.taken and _is_dated_to(photo, *exact)}
    return not months or not months.isdisjoint(subject.months)


def _is_dated_to(photo: Photo, *precisions: Precision) -> bool:
    return photo.metadata.stamp is not None and photo.metadata.stamp.precision in precisions


def _is_in_most_events(occasion: Occasion, album: Album) -> bool:
    """Whether it runs through a collection, as one cat does through a year."""
    showing = set(occasion.basis.photos)
    return 2 * sum(any(photo.file in showing for photo in event.photos) for event in album.events) > len(album.events)
