"""Recognising what an album is: its class by the vote, and its occasion."""

from dataclasses import replace
from functools import cache

from album_caption.album import UNKNOWN, Album, Event
from album_caption.classes.classify import classify
from album_caption.classes.hints import hinted_classes
from album_caption.classes.vote import Ballots
from album_caption.classes.weights import Weights
from album_caption.facts import Basis, Highlight, Occasion, Source
from album_caption.occasions.choice import is_in_season, occasion_of, of_class, with_occasions
from album_caption.owner_words.cues import topic_called
from album_caption.owner_words.reading import OwnersWords
from album_caption.subjects.seen import Seen
from album_caption.subjects.vocabulary import load_vocabulary


def recognise(album: Album, words: OwnersWords, seen: Seen, ballots: Ballots, weights: Weights) -> Album:
    """The album and its events with their classes and occasions."""
    return without_other_festivals(_with_occasions(album, words, seen, ballots, weights))


def _with_occasions(album: Album, words: OwnersWords, seen: Seen, ballots: Ballots, weights: Weights) -> Album:
    if album.options.class_name:
        name, occasion = given_class(album.options.class_name, weights)
        album = classify(album, ballots, weights, given=name)
        events = tuple(replace(event, occasion=occasion) for event in album.events)
        return replace(album, occasion=occasion, events=events)

    subjects = [words.subject] if words.subject else [load_vocabulary()[t.tag] for t in seen.topics(album.photos)[:1]]
    hints = [
        *hinted_classes(words.name.text if words.name else None, weights),
        *(subject.album_class for subject in subjects),
    ]
    album = classify(album, ballots, weights, hints)
    if not words.subject:
        return with_occasions(album, None, seen, weights)
    # The owner's word beats the vote: a festival that has no class here is not the class that it resembles.
    if words.subject.kind == "occasion" and not weights.is_learned(album.vote.name):
        name = words.subject.album_class if words.subject.album_class in weights.classes else UNKNOWN
        album = classify(album, ballots, weights, hints, given=name) if name != album.vote.name else album
    return with_occasions(album, occasion_of(words.subject, Basis(Source.OWNER)), seen, weights)


def without_other_festivals(album: Album) -> Album:
    """Drop the signs of a festival that the date or the owner rules out: Diwali's lamps resemble Halloween's."""
    vocabulary = load_vocabulary()
    is_owners = album.occasion is not None and album.occasion.basis.source is Source.OWNER
    owners = vocabulary.get(album.occasion.tag) if album.occasion and is_owners else None
    parts: list[Album | Event] = [album, *album.events]

    @cache
    def is_possible(tag: str, number: int) -> bool:
        subject = vocabulary[tag]
        if subject.holiday and owners and owners.kind == "occasion":
            return subject.holiday == owners.holiday
        return is_in_season(subject, parts[number].photos)

    def highlights(number: int) -> tuple[Highlight, ...]:
        return tuple(each for each in parts[number].highlights if is_possible(each.tag, number))

    events = []
    for number, event in enumerate(album.events, 1):
        keys = [replace(k, subjects=tuple(t for t in k.subjects if is_possible(t, number))) for k in event.key_photos]
        events.append(replace(event, highlights=highlights(number), key_photos=tuple(keys)))
    return replace(album, events=tuple(events), highlights=highlights(0))


def given_class(word: str, weights: Weights) -> tuple[str, Occasion | None]:
    """The class and the occasion that the value of `--class` means. Any word will do."""
    basis = Basis(Source.OWNER)
    if name := weights.class_named(word):
        return name, of_class(name, weights, basis)
    word = " ".join(word.replace("_", " ").split())
    if subject := topic_called(word):
        return word, occasion_of(subject, basis)
    return word, Occasion(word, word[:1].upper() + word[1:], word, basis)
