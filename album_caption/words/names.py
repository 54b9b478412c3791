"""People's names in an album's text."""

import re
from collections import Counter
from dataclasses import replace

from album_caption.album import Album, KeyPhoto
from album_caption.english.lexicon import PEOPLE, ends_phrase, lemma, split_words
from album_caption.identity.cast import Cast

MOST_NAMES = 4
MAIN_SHARE = 0.25
"""Of the photos of the most photographed person. Someone in fewer is not whom the album is about."""
SUBJECT_FACE = 0.1
"""The width, as a share of the photo, from which a lone face belongs to the person that a caption is about."""

_ONE = "man|woman|boy|girl|child|kid|baby|toddler|person|lady|guy|teenager"
_SUBJECT = re.compile(rf"An? (?:(?:young|little|small|older|old|elderly|smiling|happy) )*(?:{_ONE})(?=,? (?!with ))")
_HUMANS = PEOPLE | {*_ONE.split("|"), "adult", "someone", "other", "another", "team", "photographer"}
_UNSURE = frozenset("his her he she him their they picture photo portrait poster painting statue screen mirror".split())
"""A pronoun is the model's guess at a gender, and the face in a poster is not that of the person before it."""


def with_people(album: Album, cast: Cast) -> Album:
    """Each key photo with its named people from left to right, and the album with its main ones."""

    def named(key: KeyPhoto) -> KeyPhoto:
        figures = sorted(cast.figures.get(key.photo, ()), key=lambda figure: figure.box.x if figure.box else 2)
        return replace(key, people=tuple(dict.fromkeys(figure.name for figure in figures if figure.name)))

    events = tuple(replace(event, key_photos=tuple(map(named, event.key_photos))) for event in album.events)
    shown = Counter(name for event in events for key in event.key_photos for name in key.people)
    seen = Counter(
        name for photo in album.photos for name in {figure.name for figure in cast.figures.get(photo, ())} if name
    )
    least = MAIN_SHARE * max(seen.values(), default=0)
    main = (name for name in shown if seen[name] >= least or cast.dear.get(name) == 1)
    ranked = sorted(main, key=lambda name: (-shown[name], -seen[name], name))
    return replace(album, events=events, people=tuple(ranked[:MOST_NAMES]))


def with_names_in_captions(album: Album, cast: Cast) -> Album:
    def named(key: KeyPhoto) -> KeyPhoto:
        figures, subject = cast.figures.get(key.photo, ()), _SUBJECT.match(key.caption)
        if not subject or len(figures) != 1 or not (name := figures[0].name) or not (box := figures[0].box):
            return key
        # Someone with their back turned has no face, but one of the wordings will mention them.
        wordings = [split_words(text) for text in {key.caption, key.draft, *(c.text for c in key.candidates)}]
        is_alone = all(
            sum(word in _HUMANS for word in words) <= 1 and not any(map(_is_several, words)) for words in wordings
        )
        is_plain = _UNSURE.isdisjoint(split_words(key.caption)) and ends_phrase(key.caption[subject.end() :])
        is_subject = is_alone and is_plain and max(box.width, box.height) >= SUBJECT_FACE
        return replace(key, caption=name + key.caption[subject.end() :]) if is_subject else key

    return replace(album, events=tuple(replace(e, key_photos=tuple(map(named, e.key_photos))) for e in album.events))


def _is_several(word: str) -> bool:
    return word in ("people", "couple", "group", "crowd", "family") or (lemma(word) != word and lemma(word) in _HUMANS)
