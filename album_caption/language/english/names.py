"""A person's name in place of "a woman" in a caption."""

import re

from album_caption.album import KeyPhoto
from album_caption.language.english.lexicon import PEOPLE, ends_phrase, lemma, split_words

_ONE = "man|woman|boy|girl|child|kid|baby|toddler|person|lady|guy|teenager"
_SUBJECT = re.compile(rf"An? (?:(?:young|little|small|older|old|elderly|smiling|happy) )*(?:{_ONE})(?=,? (?!with ))")
_HUMANS = PEOPLE | {*_ONE.split("|"), "adult", "someone", "other", "another", "team", "photographer"}
_UNSURE = frozenset("his her he she him their they picture photo portrait poster painting statue screen mirror".split())
"""A pronoun is the model's guess at a gender, and the face in a poster is not that of the person before it."""


def with_name(key: KeyPhoto) -> str:
    """The caption, naming the person whom it is a portrait of if it plainly speaks of them alone."""
    subject = _SUBJECT.match(key.caption)
    if not subject or not key.portrait_of:
        return key.caption
    # Someone with their back turned has no face, but one of the wordings will mention them.
    for text in {key.caption, key.draft, *(candidate.text for candidate in key.candidates)}:
        words = split_words(text)
        if sum(word in _HUMANS for word in words) > 1 or any(map(_is_several, words)):
            return key.caption
    rest = key.caption[subject.end() :]
    if _UNSURE.isdisjoint(split_words(key.caption)) and ends_phrase(rest):
        return key.portrait_of + rest
    return key.caption


def _is_several(word: str) -> bool:
    return word in ("people", "couple", "group", "crowd", "family") or (lemma(word) != word and lemma(word) in _HUMANS)
