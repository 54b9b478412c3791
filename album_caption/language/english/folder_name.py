"""The words of a folder's name, if it means something."""

import re
import unicodedata
from pathlib import Path

from album_caption.language.english.dates import MONTHS
from album_caption.language.english.lexicon import FUNCTION_WORDS, NUMBERS, readings, spelled, upper_first, words

MAX_WORDS = 10

_GENERIC = frozenset(
    words(
        "dcim camera roll upload uploads photo photos foto fotos picture pictures pic pics image images img imgs "
        "bilder album albums gallery library new folder untitled misc miscellaneous unsorted sorted stuff other "
        "export exports exported import imports backup copy download downloads desktop documents home my all "
        "original originals edited edits final selected selects best favorites favourites raw jpg jpeg heic png "
        "video videos media files file data input output test tests sample samples example demo temp tmp scan scans "
        "screenshot screenshots takeout google icloud dropbox onedrive whatsapp telegram signal sent "
        "canon nikon sony fuji olympus panasonic gopro apple iphone ipad android pixel samsung phone card sd "
        "asset assets static content public src source resources attachments post posts blog web site shared "
        "full large small thumbs resized volumes mnt users "
        "from of the and to in on at set batch part day week dump archive event events"
    )
) | frozenset(NUMBERS)
"""Words that cameras, programs and tidy people give to any folder."""
_TRAILING = frozenset(words("photo photos fotos pictures pics images album export copy backup raw jpg edited"))
_JOURNEYS = frozenset(words("trip holiday holidays vacation visit tour travel travels ceremony"))
"""Words that a title made of the place and the occasion does not miss."""
_MONTHS = frozenset(name.lower()[:length] for name in MONTHS for length in (3, None)) | {"sept"}
_DATE = re.compile(r"(?<![^\W_])(?:(?:19|20)\d\d(?:[-_. ]?\d\d){1,2}|\d\d?[-_.]\d\d?[-_.]\d\d(?:\d\d)?)(?![^\W_])")
_MONTH_AND_YEAR = re.compile(rf"(?i)(\b({'|'.join(sorted(_MONTHS))})[-_, ]*)?(?<![^\W_])(?:19|20)\d\d(?![^\W_])")
_TEMPORARY = re.compile(r"tmp(?=.*\d)[a-z0-9_]{8}|tmp\.\w{10}")
"""What Python's tempfile and mktemp(1) call a folder."""
_JOINS = re.compile(r"(?<=[A-Za-z]{3})(?=(?:19|20)\d\d\b)|(?<=[a-z]{3})(?=[A-Z][a-z]{2})")


def meaningful_name(folder: Path) -> str | None:
    """The name as words, without its date: "2019-06 ana_and_tom" gives "Ana and tom", and "100CANON" nothing."""
    folder = folder.resolve()
    name = unicodedata.normalize("NFC", folder.name)
    if folder == Path.home() or _TEMPORARY.fullmatch(name) or not name.isprintable():
        return None
    is_spaced = " " in name.strip()
    name = _MONTH_AND_YEAR.sub(" ", _DATE.sub(" ", _JOINS.sub(" ", name)))
    name = re.sub(r"\(\d{1,2}\)", "", name).replace("_", " ")
    parts = name.split() if is_spaced else re.findall(r"[^-.\s]+", name)
    parts = [part for index, part in enumerate(parts) if _is_word(part, index)]
    if not any(_is_telling(part) and (len(part) > 2 or not part.isascii()) for part in parts):
        return None
    while parts[-1].lower() in _TRAILING:
        parts.pop()
    return upper_first(" ".join(parts[:MAX_WORDS]).strip(" ,"))


def says_more(rest: str) -> bool:
    """Whether a name still says something once its place and occasion are taken out."""
    parts = [part for part in re.findall(r"[^\W_]+", rest) if part.lower() not in _JOURNEYS]
    return any(_is_telling(part) or not (part.isalpha() or part.isdigit()) for part in parts)


def with_capitals(name: str, *, is_slug: bool) -> str:
    """A name that was typed in lower case gets capitals on the words that are not plain English."""
    if not is_slug:
        return upper_first(name)
    return upper_first(" ".join(map(_capitalised, name.split())))


def _capitalised(word: str) -> str:
    base = word.lower().removesuffix("'s")
    if not base.isalpha() or len(base) < 3 or base in FUNCTION_WORDS or base in ("our", "you", "your"):
        return word
    if re.fullmatch("[^aeiouy]{3,4}", base) and base.isascii():
        return word.upper()
    return spelled(word) if readings(base) else upper_first(word)


def _is_telling(part: str) -> bool:
    return part.lower().strip(",") not in _GENERIC | _MONTHS and not part[0].isdigit()


def _is_word(part: str, index: int) -> bool:
    """Codes and counters are no words, but "30th" and the number in "Route 66" are."""
    if any(character.isdigit() for character in part):
        return bool(re.fullmatch(r"\d+(st|nd|rd|th)", part) or (index and re.fullmatch(r"[1-9]\d?", part)))
    return part in ("&", "+") or any(character.isalpha() for character in part)
