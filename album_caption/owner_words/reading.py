"""Reading an album's name, places and occasion from what its owner wrote."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from album_caption.facts import Basis, Name, Place, Source
from album_caption.language.english.lexicon import upper_first
from album_caption.owner_words.cues import WORD, Cue
from album_caption.owner_words.folder_name import meaningful_name, says_more, with_capitals
from album_caption.owner_words.folders import named_folders
from album_caption.owner_words.senses import Reader, Said
from album_caption.owner_words.word_lists import is_listed, proper_spelling
from album_caption.photo import Photo
from album_caption.photos.album_notes import read_album_notes
from album_caption.places.keys import key_of
from album_caption.subjects.vocabulary import KINDS, Subject

RECURRING_SHARE = 0.3
"""Words in the names or captions of this share of the photos are about the album, and not about one photo."""
MOST_TEXTS = 40
"""How many of the photos' own captions are read, evenly spread."""
MOST_PLACES = 3


@dataclass(frozen=True, slots=True)
class OwnersWords:
    name: Name | None = None
    context: str | None = None
    subject: Subject | None = None
    """What they say that the album is about."""
    places: tuple[Place, ...] = ()


def read_owners_words(
    folder: Path, photos: Sequence[Photo], *, is_whole: bool, people: Sequence[str] = ()
) -> OwnersWords:
    """What the owner says of these photos. Unless they are the folder's whole album, its name is not theirs.

    `people` are the known names, which are not taken for places.
    """
    reader = Reader([photo.metadata.position for photo in photos if photo.metadata.position], people)
    name, context, texts = None, None, list[str | None]()
    if not is_whole:
        subfolder, count = Counter(photo.file.rpartition("/")[0] for photo in photos).most_common(1)[0]
        # The subfolder that holds a trip is named for it. The folder that holds all the trips is not.
        if subfolder and count == len(photos):
            texts.append(meaningful_name(folder / subfolder))
    else:
        notes = read_album_notes(folder)
        own_name = notes.title or (None if notes.has_automatic_name else meaningful_name(folder))
        name = _name(own_name, reader.read(own_name), is_typed=bool(notes.title)) if own_name else None
        texts += [own_name, notes.description, *map(meaningful_name, named_folders(folder)[1:])]
        context = notes.description

    # The nearest source that names one has the word.
    subject, places = None, list[Place]()
    for text in filter(None, texts):
        said = reader.read(text, subject)
        subject = subject or _main_subject(said.cues)
        places = places or [place for place, _, _ in said.places]
    for of_photos in _photos_texts(photos):
        if not (subject and places):
            read = [(reader.read(text), count) for text, count in of_photos.items() if text]
            subject = subject or _recurring_subject(read, len(photos))
            places = places or _recurring_places(read, len(photos))
    sure = dict.fromkeys(replace(place, basis=Basis(Source.OWNER)) for place in places)
    return OwnersWords(name, context, subject, tuple(sure)[:MOST_PLACES])


def read_context(text: str, photos: Sequence[Photo], people: Sequence[str]) -> OwnersWords:
    """What the owner's `context` says."""
    said = Reader([photo.metadata.position for photo in photos if photo.metadata.position], people).read(text)
    places = dict.fromkeys(replace(place, basis=Basis(Source.OWNER)) for place, _, _ in said.places)
    return OwnersWords(None, text, _main_subject(said.cues), tuple(places)[:MOST_PLACES])


def _name(text: str, said: Said, *, is_typed: bool) -> Name | None:
    """The name with its capitals restored, or None if a title of its occasion and place says all that it does."""
    has_occasion = _main_subject(said.cues) is not None
    place_names = tuple(place.name for place, _, _ in said.places)
    if is_typed:
        return Name(text, has_occasion, place_names, is_typed=True)
    known = {start: (end, _spelling(text[start:end], place.name)) for place, start, end in said.places}
    known |= {cue.start: (cue.end, _spelling(text[cue.start : cue.end], cue.subject.tag)) for cue in said.cues}
    following = filter(None, (WORD.match(text, end + 1) for _, _, end in said.places))
    institutions = [word for word in following if is_listed(word[0], "institutions")]
    known |= {word.start(): (word.end(), upper_first(word[0])) for word in institutions}
    rest, restored = text, text
    for start, (end, spelling) in sorted(known.items(), reverse=True):
        rest = f"{rest[:start]} {rest[end:]}"
        restored = restored[:start] + spelling + restored[end:]
    # An owner who writes "county fair" would not say "country show".
    is_own_word = not said.places and any(
        text[cue.start : cue.end].lower() != cue.subject.tag.lower() for cue in said.cues
    )
    if says_more(rest) or institutions or is_own_word or len(said.cues) > has_occasion:
        return Name(with_capitals(restored, is_slug=text[1:].islower()), has_occasion, place_names)
    return None


def _spelling(typed: str, proper: str) -> str:
    """A known name gets its capitals and accents back. One in another language is not translated."""
    if proper.islower():
        return proper_spelling(typed) or typed
    return proper if key_of(typed) == key_of(proper) else upper_first(typed)


def _main_subject(cues: Sequence[Cue]) -> Subject | None:
    """An occasion before an activity, and that before a setting: "beach wedding" is a wedding."""
    subjects = [cue.subject for cue in cues if cue.subject.title]
    return min(subjects, key=lambda subject: KINDS.index(subject.kind), default=None)


def _photos_texts(photos: Sequence[Photo]) -> Iterator[Counter[str]]:
    """The photos' captions, and then their files' names, each with how many photos it stands for."""
    step = 1 + len(photos) // MOST_TEXTS
    captions, names = Counter[str](), Counter[str]()
    for photo in photos[::step]:
        captions[" ".join(photo.metadata.captions)[:300]] += step
        names[" ".join(re.findall(r"[^\W\d_]{2,}", photo.path.stem))] += step
    yield from (captions, names)


def _recurring_subject(read: Sequence[tuple[Said, int]], photos: int) -> Subject | None:
    uses = Counter[Subject]()
    for said, count in read:
        # One photo's caption says what it shows, so only an occasion holds for the album.
        uses.update({cue.subject: count for cue in said.cues if cue.subject.kind == "occasion"})
    return next((subject for subject, n in uses.most_common(1) if subject.title and _recurs(n, photos)), None)


def _recurring_places(read: Sequence[tuple[Said, int]], photos: int) -> list[Place]:
    uses = Counter[Place]()
    for said, count in read:
        uses.update({place: count for place, _, _ in said.places})
    return [place for place, count in uses.items() if _recurs(count, photos)]


def _recurs(count: int, photos: int) -> bool:
    return count >= max(2, RECURRING_SHARE * photos)
