"""People's names in a caption."""

import re

from album_caption.album import KeyPhoto
from album_caption.language.english.grammar import series
from album_caption.language.english.lexicon import PEOPLE, ends_phrase, lemma, split_words

_ONE = "man|woman|boy|girl|child|kid|baby|toddler|person|lady|guy|teenager"
_SUBJECT = re.compile(rf"An? (?:(?:young|little|small|older|old|elderly|smiling|happy) )*(?:{_ONE})(?=,? (?!with ))")
_PAIR = re.compile(r"Two (?:people|men|women|girls|boys|children)|A (?:man and (?:a )?woman|bride and groom)")
_GROUP = re.compile(
    r"(?:A (?:large |small )?group of|Several|Three|Four) (?:people|men|women|children|friends)(?= )|People(?= )"
)
_HUMANS = PEOPLE | {*_ONE.split("|"), "adult", "someone", "other", "another", "team", "photographer"}
_UNSURE = frozenset("his her he she him their they picture photo portrait poster painting statue screen mirror".split())
"""A pronoun is the model's guess at a gender, and the face in a poster is not that of the person before it."""


def with_names(caption: str, key: KeyPhoto) -> str:
    """The caption with the photo's known people in it, where it plainly speaks of them."""
    wordings = [split_words(text) for text in {caption, key.draft, *(each.text for each in key.candidates)}]
    words = split_words(caption)
    if not _UNSURE.isdisjoint(words):
        return caption
    one, two = _SUBJECT.match(caption), _PAIR.match(caption)
    # Someone with their back turned has no face, but one of the wordings will mention them.
    is_alone = all(sum(word in _HUMANS for word in each) <= 1 and not any(map(_is_several, each)) for each in wordings)
    if one and key.portrait_of and is_alone and ends_phrase(caption[one.end() :]):
        return key.portrait_of + caption[one.end() :]
    if two and len(key.people) == key.faces == 2 and ends_phrase(caption[two.end() :]):
        return series(key.people) + caption[two.end() :]
    if group := _GROUP.match(caption):
        return f"{group[0]}, including {series(key.people)},{caption[group.end() :]}"
    return caption


def _is_several(word: str) -> bool:
    return word in ("people", "couple", "group", "crowd", "family") or (lemma(word) != word and lemma(word) in _HUMANS)
