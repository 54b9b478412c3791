"""Finding the subjects that an owner's words name, in any of the languages that the subject lists give."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from album_caption.spelling import UNSPACED, fold
from album_caption.subjects.vocabulary import Subject, load_vocabulary

LONGEST_CUE = 4
"""In words."""
SHORT_WORD = 4
"""In letters."""
WORD = re.compile(r"[^\W_]+(?:['\u2019][^\W_]+)?")


@dataclass(frozen=True, slots=True)
class Cue:
    subject: Subject
    start: int
    end: int
    """Where its words are in the text."""


def find_cues(text: str) -> list[Cue]:
    """The subjects that the text names, in its order. Of two overlapping names the longer counts."""
    words, cues = list(WORD.finditer(text)), []
    index = 0
    while index < len(words):
        length = 1
        for count in range(min(LONGEST_CUE, len(words) - index), 0, -1):
            start, end = words[index].start(), words[index + count - 1].end()
            if subject := _subject_called(text[start:end]):
                cues.append(Cue(subject, start, end))
                length = count
                break
        index += length
    return cues


def topic_called(text: str) -> Subject | None:
    """The subject that the whole text names, if an album can be about it."""
    whole = (cue.subject for cue in find_cues(text) if cue.end - cue.start == len(text))
    return next((subject for subject in whole if subject.title), None)


def _subject_called(words: str) -> Subject | None:
    key, subjects = _key(words), _subjects_by_cue()
    if key in subjects or key < UNSPACED:
        return subjects.get(key)
    # These scripts put no spaces around a word.
    return next((subject for cue, subject in subjects.items() if cue >= UNSPACED and cue in key), None)


def _key(words: str) -> str:
    """A short word keeps its accents, since without them it is often another: "tåg" is a train, and "Tag" a day."""
    folded = fold(words)
    if len(folded) > SHORT_WORD or not folded.isascii():
        return folded
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", words).casefold()))


@cache
def _subjects_by_cue() -> dict[str, Subject]:
    subjects: dict[str, Subject] = {}
    for subject in load_vocabulary().values():
        if subject.kind == "detail":
            continue
        # A tag of one plain word, such as "play", has too many other meanings.
        is_distinct = subject.title and (" " in subject.tag or not subject.tag.islower())
        for cue in [*subject.words, subject.tag] if is_distinct else subject.words:
            subjects.setdefault(_key(cue), subject)
    return subjects
