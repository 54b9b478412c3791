"""The words of a folder's name, if it means something."""

import re
import unicodedata
from pathlib import Path

from album_caption.language.english.dates import MONTHS
from album_caption.language.english.lexicon import FUNCTION_WORDS, readings, spelled, upper_first
from album_caption.owner_words.typed_dates import split_dates
from album_caption.owner_words.word_lists import is_listed, month_called, proper_spelling
from album_caption.photos.export_names import is_automatic_name

MAX_WORDS = 10

_TEMPORARY = re.compile(r"tmp(?=.*\d)[a-z0-9_]{8}|tmp\.\w{10}")
"""What Python's tempfile and mktemp(1) call a folder."""
_HUMP = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z]{2})")


def meaningful_name(folder: Path) -> str | None:
    """The name as words, without its date: "2019-06 ana_and_tom" gives "Ana and tom", and "100CANON" nothing."""
    folder = folder.resolve()
    name = unicodedata.normalize("NFC", folder.name)
    if folder == Path.home() or _TEMPORARY.fullmatch(name) or not name.isprintable() or is_automatic_name(name):
        return None
    is_spaced = " " in name.strip()
    name = re.sub(r"\(\d{1,2}\)", "", split_dates(name)[0]).replace("_", " ")
    if is_spaced:
        parts = name.split()
    else:
        parts = [word for part in re.findall(r"[^-.\s]+", name) for word in _without_humps(part)]
    parts = [part for index, part in enumerate(parts) if _is_word(part, parts[:index])]
    telling = [part for part in parts if _is_telling(part) and not month_called(part)]
    if not any(len(part) > 2 or not part.isascii() for part in telling) or is_listed("".join(parts), "generic_names"):
        return None
    # "Victor's photos" needs its last word.
    while len(parts) > 1 and is_listed(parts[-1], "trailing") and not parts[-2].endswith(("'s", "\u2019s")):
        parts.pop()
    return upper_first(" ".join(parts[:MAX_WORDS]).strip(" ,"))


def says_more(rest: str) -> bool:
    """Whether a name still says something once its place and occasion are taken out."""
    parts = [part for part in re.findall(r"[^\W_]+", rest) if not is_listed(part, "journeys", "foreign")]
    return any(_is_telling(part) or not (part.isalpha() or part.isdigit()) for part in parts)


def with_capitals(name: str, *, is_slug: bool) -> str:
    """An English name that was typed in lower case gets capitals on the words that are not plain English."""
    words = name.split()
    if not is_slug or any(is_listed(word, "foreign") for word in words):
        return upper_first(name)
    return upper_first(" ".join(map(_capitalised, words)))


def _capitalised(word: str) -> str:
    base = word.lower().removesuffix("'s")
    if not base.isalpha() or len(base) < 3 or base in FUNCTION_WORDS or base in ("our", "you", "your"):
        return word
    if re.fullmatch("[^aeiouy]{3,4}", base) and base.isascii():
        return word.upper()
    if not readings(base) or is_listed(base, "given_names"):
        return upper_first(word)
    return proper_spelling(word) or spelled(word)


def _without_humps(part: str) -> list[str]:
    """ "SummerParty" is two words, and "WhatsApp" one."""
    return _HUMP.split(part) if _is_telling(part) else [part]


def _is_telling(part: str) -> bool:
    return not (is_listed(part, "generic", "chores") or part.capitalize() in MONTHS or part[0].isdigit())


def _is_word(part: str, before: list[str]) -> bool:
    """Codes and counters are no words, but "30th" and the numbers in "Route 66" and "Class of 2005" are."""
    if not any(character.isdigit() for character in part):
        return part in ("&", "+") or any(character.isalpha() for character in part)
    if part.isdigit() and before:
        return bool(re.fullmatch(r"[1-9]\d?", part)) or before[-1].lower() == "of"
    return bool(re.fullmatch(r"\d+(st|nd|rd|th)", part))
