"""Tags as hashtags."""

import unicodedata
from collections.abc import Iterable
from itertools import groupby


def as_hashtags(tags: Iterable[str]) -> str:
    """One line, ready to paste: "birthday cake" and "Lisbon" give "#BirthdayCake #Lisbon".

    Capitals mark the joins, which lets screen readers say the words. Digits alone make no hashtag.
    """
    hashtags: dict[str, str] = {}
    for tag in tags:
        text = unicodedata.normalize("NFC", tag).replace("'", "").replace("\u2019", "")
        words = ["".join(run) for is_word, run in groupby(text, fits) if is_word]
        joined = "".join(word[0].upper() + word[1:] if len(words) > 1 else word for word in words)
        if any(map(str.isalpha, joined)):
            hashtags.setdefault(joined.casefold(), f"#{joined}")
    return " ".join(hashtags.values())


def fits(character: str) -> bool:
    """Hindi and Thai write vowels as marks, which a pattern's word class leaves out."""
    return character == "_" or unicodedata.category(character).startswith(("L", "M", "Nd"))
