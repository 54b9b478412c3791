"""What a caption may not say, and where it may end."""

import re
from collections.abc import Collection

from album_caption.language.english.lexicon import (
    ARTICLES,
    COPULAS,
    LINKS,
    content_lemmas,
    lemma,
    may_be_noun,
    readings,
    split_words,
    telling_lemmas,
    upper_first,
    words,
)

OPENERS = ("A", "An", "Two", "Three", "Four", "Several", "People", "Some")
CANNOT_END = (
    *ARTICLES,
    *COPULAS,
    *(link for link in LINKS if link not in ("in", "on", "by")),
    *words("his its their has have having holding wearing featuring including containing showing very"),
)
ABOUT_WRITING = words(
    "caption captioned named name names called titled says say saying reads states stating labeled labelled "
    "word words letter letters text phrase slogan logo"
)
"""These lead to a name or a quotation, which a model this small mostly invents."""
HEDGES = words("image seemingly likely possibly probably appears seems")
PREAMBLE_WORDS = words("photo picture photograph description snapshot shot short brief")
"""Not allowed among a caption's first words, where they talk about the photo instead of its subject."""

ALBUM_WORDS = frozenset(("trip", "visit", "tour", "nature"))
"""These say what an album is, and make a poor caption of any one photo."""

VAGUE_WORDS = re.compile(
    r"\b(takes?|taking|took) place\b|\b(was|is) taken\b|\b(four|five|six|seven|eight|nine|ten)\b"
    r"|, (one|the|a) [\w ]+ (is|are) |\bbody of water\b",
    re.IGNORECASE,
)
"""Empty words, run-on sentences, and counts past three, which the model mostly gets wrong."""
_PHRASE_STARTS = frozenset(words("with in on at near next while that by beside under against during behind and as"))
SHORTEST_CAPTION = 4
"""In words."""

_PREAMBLE = re.compile(r"^(\S+ ){1,4}?(shot|scene|view|close-up|photo|picture) (shows|depicts|captures) (?=\S+ \S)")
_OF_A_PHOTO = re.compile(
    r"^An? (?:(?!a |an |the |framed |tak|hold|with )[\w-]+,? ){0,4}(?:picture|photo|photograph|shot) of (?=\S+ \S)"
)
_PADDING = re.compile(
    r" (is|are|can be) (shown|visible|seen|depicted|pictured)\b(?! \w+ing\b)"
    r"|(?<= is) (shown|seen|pictured)|(?<= are) (shown|seen|pictured)| (in|of) (this|the) (photo|picture|photograph)\b"
    r"| that read\b.*"
)
_STUTTER = re.compile(r"\b(\w+)(?:-\w+)?, (?=\1\b)")
_HALF_LINK = re.compile(r" (in front|on top|(in|at|on) the (middle|center|side|edge|top|end|back|base))$")


def finish_sentence(text: str) -> str:
    """A whole sentence about the photo's subject. One that was cut short loses its unfinished phrase."""
    text = " ".join(text.split())
    if not text.endswith("."):
        text = _whole_phrases(text.split())
    text = _PADDING.sub("", _OF_A_PHOTO.sub("", _PREAMBLE.sub("", text)))
    return upper_first(_STUTTER.sub("", text).rstrip(" .,-")) + "."


def _whole_phrases(kept: list[str]) -> str:
    def is_open(word: str) -> bool:
        return word in CANNOT_END or word in LINKS or word.endswith(("'s", "-")) or not may_be_noun(word.rstrip(","))

    nouns = [index for index, word in enumerate(kept) if not is_open(word.lower())]
    if not nouns:
        return " ".join(kept)
    text = " ".join(kept[: nouns[-1] + 1])
    return _HALF_LINK.sub("", text) if kept[nouns[-1] + 1 :][:1] == ["of"] else text


def before_words(caption: str, unwanted: Collection[str]) -> str | None:
    """The caption up to the phrase that has the first of these lemmas, if it then ends on a thing."""
    tokens = caption.rstrip(".").split()
    first = next(
        (index for index, token in enumerate(tokens) if {*content_lemmas(token), token.lower()} & set(unwanted)), 0
    )
    for end in range(first, SHORTEST_CAPTION - 1, -1):
        kept, last = tokens[:end], tokens[end - 1].rstrip(",")
        # A list that loses its last item would end on a comma and no "and".
        is_in_list = tokens[end] == "and" and ("between" in kept or any("," in token for token in kept))
        if tokens[end] in _PHRASE_STARTS and not is_in_list and _is_thing(last, tokens[end - 2]):
            return " ".join([*kept[:-1], last]) + "."
    return None


def _is_thing(word: str, before: str) -> bool:
    is_verb = "VERB" in readings(word) and word.endswith(("s", "ed")) and may_be_noun(before.lower())
    return may_be_noun(word) and bool(telling_lemmas(word)) and not is_verb


def repeats_itself(caption: str) -> bool:
    """Whether one thing is named twice, as in "a park with a car park" or "a hiker hiking"."""
    said = [lemma(word) for word in split_words(caption) if telling_lemmas(word)]
    is_tautology = any(f"{word[:-2]}ing" in caption for word in said if word.endswith("er"))
    return len(set(said)) < len(said) or is_tautology
