"""What a caption may not say, and where it may end."""

import re

from album_caption.language.english.lexicon import ARTICLES, COPULAS, LINKS, may_be_noun, upper_first, words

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
