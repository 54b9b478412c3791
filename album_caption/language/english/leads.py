"""How a description opens: how long it lasted, and where or doing what. resources/english.toml has the words."""

import re
import tomllib
from functools import cache
from typing import Any

from album_caption.bundled import RESOURCES
from album_caption.language.english import dates
from album_caption.language.english.grammar import pick
from album_caption.language.english.subjects import noun_phrase
from album_caption.narrative import Mood, Passage
from album_caption.subjects.vocabulary import Subject, lineage, load_vocabulary

Wording = dict[str, Any]
"""A row of english.toml."""

_LOCATION = re.compile(r"(?i)\b(in|on|by|at|among|around|along|under) (the|an?)\b")
_VAGUE_LOCATION = re.compile(r"\s*(outdoors|in the open air|and about)$")
"""A setting takes the place of these."""


def lead(passage: Passage) -> str:
    """ "A summer afternoon among the animals", or without a length "Out on the trail"."""
    wording = _wording(passage)
    length = dates.length(passage.span, passage.seed) if "dated" in wording else ""
    words = pick(passage.seed, wording["dated" if length else "undated"])
    words = words.format(length, star=noun_phrase(passage.star) if passage.star else "")
    return _with_setting(words, passage)


def included_roles(passage: Passage) -> list[str]:
    """The roles of the highlights that are examples of what the lead names."""
    return _wording(passage).get("includes", [])


def _with_setting(words: str, passage: Passage) -> str:
    """The words with where it happened, unless they say where already."""
    vocabulary = load_vocabulary()
    setting = vocabulary[passage.setting].at if passage.setting else ""
    if not setting and passage.mood is Mood.GATHERING and any(item.highlight.tag == "table" for item in passage.items):
        setting = vocabulary["table"].at
    if not setting or (_LOCATION.search(words) and not _VAGUE_LOCATION.search(words)):
        return words
    return f"{_VAGUE_LOCATION.sub('', words)} {setting}"


def _wording(passage: Passage) -> Wording:
    """That of the occasion or the nearest of its broader terms; else of its kind; else of the mood."""
    leads = _leads()
    subject = load_vocabulary().get(passage.occasion.tag) if passage.occasion else None
    if subject and not passage.star:
        listed = (leads[tag] for tag in lineage(subject.tag) if tag in leads)
        if wording := next(listed, None) or _by_kind(subject):
            return wording
    if len(passage.stops) > 1 and passage.mood in (Mood.MIXED, Mood.SIGHTSEEING, Mood.OUTDOORS):
        return leads["travel"]
    return leads.get(passage.mood, leads[Mood.GATHERING])


def _by_kind(subject: Subject) -> Wording | None:
    if subject.doing:
        spent = subject.doing if " " in subject.doing else f"of {subject.doing}"
        return {"dated": [f"{{}} {spent}"], "undated": [f"Time spent {subject.doing}"]}
    is_countable = subject.phrase.startswith(("a ", "an ", "the "))
    if subject.holiday:
        kind = "festival"
    elif subject.is_event:
        kind = "occasion" if is_countable else "activity"
    else:
        kind = subject.kind
    wording = _leads().get(f"kind {kind}", {})
    return {form: [words.replace("~", subject.phrase) for words in choices] for form, choices in wording.items()}


@cache
def _leads() -> dict[str, Wording]:
    return tomllib.loads((RESOURCES / "english.toml").read_text(encoding="utf-8"))
