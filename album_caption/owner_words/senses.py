"""The places and subjects that a text means, without the words that only look like one."""

from collections.abc import Sequence
from dataclasses import dataclass

from album_caption.facts import Place
from album_caption.language.english.lexicon import FUNCTION_WORDS, lemma, readings
from album_caption.owner_words.cues import WORD, Cue, find_cues
from album_caption.owner_words.word_lists import is_listed, month_called
from album_caption.places.lookup import find_places
from album_caption.places.table import Position
from album_caption.spelling import fold
from album_caption.subjects.vocabulary import Subject, lineage, load_vocabulary

_BEFORE_PLACES = ("in", "to", "at", "from", "near", "around")


@dataclass(frozen=True, slots=True)
class Said:
    places: list[tuple[Place, int, int]]
    """Each with where its name starts and ends in the text."""
    cues: list[Cue]


class Reader:
    def __init__(self, near: Sequence[Position], people: Sequence[str]) -> None:
        """`near` are the photos' positions, and `people` the names that the owner has given to anyone."""
        self._near = near
        self._people = {fold(part) for name in people for part in (name, *name.split()[:1])}

    def read(self, text: str, about: Subject | None = None) -> Said:
        """`about` is what the owner's nearer words say that the album is."""
        cues = find_cues(text)
        subjects = [*filter(None, [about]), *(cue.subject for cue in cues)]
        is_personal = any(is_listed(tag, "personal_occasions") for each in subjects for tag in lineage(each.tag))
        places = []
        for place, start, end in find_places(text, self._near):
            if not self._is_person(text, start, end, is_personal) and not _is_within_cue(start, end, cues):
                places.append((place, start, end))
        # Easter Island is no Easter.
        cues = [cue for cue in cues if not any(start < cue.end and cue.start < end for _, start, end in places)]
        return Said(places, [cue for cue in cues if not _is_modifier(cue, text, cues)])

    def _is_person(self, text: str, start: int, end: int, is_personal: bool) -> bool:
        """Whether a place's name is somebody's, as it may be in "Paris birthday" and not in "Birthday in Paris"."""
        name, before = text[start:end], "".join(WORD.findall(text[:start].lower())[-1:])
        if before in _BEFORE_PLACES:
            return False
        return fold(name) in self._people or (is_listed(name, "namesakes") and (is_personal or before == "with"))


def _is_within_cue(start: int, end: int, cues: Sequence[Cue]) -> bool:
    return any(cue.start <= start and end <= cue.end and cue.end - cue.start > end - start for cue in cues)


def _is_modifier(cue: Cue, text: str, cues: Sequence[Cue]) -> bool:
    """Whether an occasion's name only describes the next noun, as in "baby elephant" and "engagement ring".

    Whatever is named for a festival or a funeral belongs to it.
    """
    subject, following = cue.subject, WORD.match(text, cue.end + 1)
    if subject.kind != "occasion" or subject.holiday or subject.is_solemn:
        return False
    if not following or text[cue.end] != " ":
        return False
    word = following[0].lower()
    if is_listed(word, "stretches", "journeys", "generic", "given_names", "foreign") or month_called(word):
        return False
    # "Beach wedding" and "wedding beach" are both weddings.
    if any(other.start == following.start() and other.subject.kind == "setting" for other in cues):
        return False
    # With a capital it may be a name, as in "Wedding Rose", and few people are called Giraffe.
    named = load_vocabulary().get(lemma(word))
    is_common = following[0].islower() or (named is not None and named.kind == "animal")
    return is_common and "NOUN" in readings(word) and word not in FUNCTION_WORDS
