"""How a description opens: how long it lasted, and where or doing what, in other words than the title's."""

import re
import tomllib
from functools import cache

from album_caption.bundled import RESOURCES
from album_caption.language.english import dates
from album_caption.language.english.grammar import pick
from album_caption.language.english.subjects import noun_phrase
from album_caption.narrative import Mood, Passage
from album_caption.subjects.vocabulary import lineage, load_vocabulary

_LOCATION = re.compile(r"(?i)\b(in|on|by|at|among|around|along|under) the\b")
_VAGUE_LOCATION = re.compile(r"\s*(outdoors|in the open air|and about)$")
"""A setting takes the place of these."""


def lead(passage: Passage) -> str:
    """ "A summer afternoon with the animals", or without a length "Out on the trail". Empty if nothing is known."""
    length = dates.length(passage.span, passage.seed)
    if not length:
        return _with_setting(standalone_lead(passage), passage)
    if passage.star:
        return f"{length} with {noun_phrase(passage.star)}"
    spent = pick(passage.seed, _wordings(passage).get("spent", [""]))
    return f"{length} {_with_setting(spent, passage)}".strip()


def standalone_lead(passage: Passage) -> str:
    if passage.star:
        return pick(passage.seed, _leads()["portrait"]["alone"]).format(star=noun_phrase(passage.star))
    return pick(passage.seed, _wordings(passage).get("alone", [""]))


def _with_setting(words: str, passage: Passage) -> str:
    """The words with where it happened, unless they say where already or the title does."""
    vocabulary = load_vocabulary()
    setting = vocabulary[passage.setting].at if passage.setting else ""
    if not setting and passage.mood is Mood.GATHERING and any(item.highlight.tag == "table" for item in passage.items):
        setting = vocabulary["table"].at
    if _LOCATION.search(words) and not _VAGUE_LOCATION.search(words):
        return words
    return f"{_VAGUE_LOCATION.sub('', words) if setting else words} {setting}".strip()


def _wordings(passage: Passage) -> dict[str, list[str]]:
    """Those of the occasion or the nearest of its broader terms; else of its class; else of the mood."""
    subject = load_vocabulary().get(passage.occasion.tag) if passage.occasion else None
    if subject:
        for tag in lineage(subject.tag):
            if tag in _leads():
                return _leads()[tag]
        if subject.doing:
            return {"spent": [subject.doing if " " in subject.doing else f"of {subject.doing}"]}
    if passage.mood in (Mood.SIGHTSEEING, Mood.OUTDOORS, Mood.MIXED, Mood.SOLEMN):
        return _leads().get(passage.mood, {})
    return {}


@cache
def _leads() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((RESOURCES / "english.toml").read_text(encoding="utf-8"))
