"""What a folder's name says about its album, if anything."""

import calendar
import re
import unicodedata
from pathlib import Path

from album_caption.language.english.lexicon import upper_first, words

MAX_WORDS = 8

_GENERIC = frozenset(
    words(
        "dcim camera roll upload uploads photo photos foto fotos picture pictures pic pics image images img imgs "
        "bilder album albums gallery library new folder untitled misc miscellaneous unsorted sorted stuff other "
        "export exports exported import imports backup copy download downloads desktop documents home my all "
        "original originals edited edits final selected selects best favorites favourites raw jpg jpeg heic png "
        "video videos media files file data input output test tests sample samples example demo temp tmp scan scans "
        "screenshot screenshots takeout google icloud dropbox onedrive whatsapp telegram signal sent "
        "canon nikon sony fuji olympus panasonic gopro apple iphone ipad android pixel samsung phone card sd "
        "from of the and to in on at set batch part day week roll dump archive event events"
    )
)
_TRAILING = frozenset(words("photo photos fotos pictures pics images album export copy backup raw jpg edited"))
_MONTHS = frozenset(name.lower() for name in (*calendar.month_name, *calendar.month_abbr, "sept") if name)
_DATE = re.compile(r"(?<![^\W_])(?:(?:19|20)\d\d(?:[-_. ]?\d\d){1,2}|\d\d?[-_.]\d\d?[-_.]\d\d(?:\d\d)?)(?![^\W_])")
_TEMPORARY = re.compile(r"tmp(?=.*\d)[a-z0-9_]{8}|tmp\.\w{10}")
"""What Python's tempfile and mktemp(1) call a folder."""
_YEAR = re.compile(r"(?:19|20)\d\d")


def meaningful_name(folder: Path) -> str | None:
    """The name as words for a title: "2019-06 ana_and_tom" gives "Ana and tom", and "100CANON" nothing."""
    folder = folder.resolve()
    name = unicodedata.normalize("NFC", folder.name)
    if folder == Path.home() or _TEMPORARY.fullmatch(name) or not name.isprintable():
        return None
    name = re.sub(r"(?<=[a-z]{3})(?=(?:19|20)\d\d\b)|(?<=[a-z]{3})(?=[A-Z][a-z]{2})", " ", name)
    name = re.sub(r"\(\d{1,2}\)", "", _DATE.sub(" ", name)).replace("_", " ")
    parts = name.split() if " " in name.strip(" -") else re.split(r"[-.\s]", name)
    # Drop codes and counters, but not "30th", a year, or the number in "Route 66".
    parts = [part for index, part in enumerate(parts) if _is_word(part, index)]
    telling = [p for p in parts if p.lower().strip(",") not in _GENERIC | _MONTHS and not p[0].isdigit()]
    if not any(len(part) > 2 or not part.isascii() for part in telling):
        return None
    while parts[-1].lower() in _TRAILING:
        parts.pop()
    return upper_first(" ".join(parts[:MAX_WORDS]).strip(" ,"))


def _is_word(part: str, index: int) -> bool:
    if any(character.isdigit() for character in part):
        return bool(re.fullmatch(r"\d+(st|nd|rd|th)|(19|20)\d\d", part) or (index and re.fullmatch(r"[1-9]\d?", part)))
    return part in ("&", "+") or any(character.isalpha() for character in part)


def without_dates(name: str) -> str:
    """For a title that gets its date from the photos. A month stays unless a year follows it."""
    months = "|".join(_MONTHS)
    return " ".join(re.sub(rf"(?i)(\b({months}),? )?\b{_YEAR.pattern}\b", "", name).split()).strip(" ,") or name
