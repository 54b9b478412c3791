"""What a library is about: its events' classes, overall and by year."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from album_caption.album import UNKNOWN, Album, Event
from album_caption.classes.hints import hinted_classes
from album_caption.classes.things import label_things
from album_caption.classes.vote import cast_ballots, count_votes
from album_caption.classes.weights import Weights, load_weights
from album_caption.language.english.lexicon import thing_word
from album_caption.models.embeddings import Embeddings
from album_caption.models.protocol import Models, by_photo
from album_caption.models.specs import ENCODER
from album_caption.photo import Photo
from album_caption.progress import Progress

VOTERS = 48
"""The most photos of an event that are looked at, evenly spread. More would hardly change its vote."""
WORDS_SHOWN = 6
EXAMPLES_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Example:
    """An event that is typical of an interest."""

    folder: str
    start: str | None
    photos: int


@dataclass(frozen=True, slots=True)
class Interest:
    name: str
    share: float
    """Its share of the events whose class is known."""
    events: int
    words: tuple[str, ...]
    albums: tuple[Example, ...]


@dataclass(frozen=True, slots=True)
class Interests:
    year: int | None
    """None for the whole library."""
    events: int
    unknown: int
    """The number of events of no known class."""
    classes: tuple[Interest, ...]


@dataclass(frozen=True, slots=True)
class _Classified:
    """An event with its vote, and how much it counts for each thing that its photos show."""

    event: Event
    things: dict[str, float]


def voters(event: Event) -> list[Photo]:
    """Sample the photos that vote on an event's class."""
    total = len(event.photos)
    count = min(VOTERS, total)
    return [event.photos[number * total // count] for number in range(count)]


def find_interests(album: Album, models: Models, progress: Progress) -> list[Interests]:
    """Embed a sample of each of the album's events, and count their classes."""
    weights = load_weights(album.options.weights, str(ENCODER))
    photos = []
    for event in album.events:
        photos += voters(event)
    embeddings, undecodable = by_photo(photos, models.embed_photos(photos))
    for item in (*album.skipped, *undecodable):
        if item.is_unreadable:
            progress.note(f"skipped {item.file}: {item.reason}")
    return interests_of(album.events, embeddings, weights)


def interests_of(events: Sequence[Event], embeddings: Embeddings, weights: Weights) -> list[Interests]:
    """Count the classes of all the events, and then of each year's."""
    overall = []
    by_year = defaultdict(list)
    for event in events:
        photos = [photo for photo in voters(event) if photo in embeddings]
        if not photos:
            continue
        classified = _classify(event, photos, embeddings, weights)
        overall.append(classified)
        if event.start:
            by_year[event.start.year].append(classified)
    periods = [_count(None, overall)]
    for year in sorted(by_year):
        periods.append(_count(year, by_year[year]))
    return periods


def _classify(event: Event, photos: Sequence[Photo], embeddings: Embeddings, weights: Weights) -> _Classified:
    folder_name = _folder(event).rpartition("/")[2]
    hints = hinted_classes(folder_name.replace("_", " "), weights)
    vote = count_votes(photos, cast_ballots(photos, embeddings, weights), weights, hints)
    counts = Counter(label_things(photos, embeddings, weights).values())
    # An event has one say in the words too, however many photos it has.
    things = {thing: (count / len(photos)) ** 0.5 for thing, count in counts.items()}
    return _Classified(replace(event, vote=vote), things)


def _count(year: int | None, classified: Sequence[_Classified]) -> Interests:
    events = defaultdict(list)
    things: dict[str, Counter[str]] = defaultdict(Counter)
    for item in classified:
        events[item.event.vote.name].append(item.event)
        things[item.event.vote.name].update(item.things)
    unknown = len(events.pop(UNKNOWN, ()))

    interests = []
    for name in sorted(events, key=lambda name: (-len(events[name]), name)):
        share = len(events[name]) / (len(classified) - unknown)
        words = dict.fromkeys(thing_word(thing) for thing, _ in things[name].most_common(WORDS_SHOWN))
        interests.append(Interest(name, round(share, 3), len(events[name]), tuple(words), _examples(events[name])))
    return Interests(year, len(classified), unknown, tuple(interests))


def _examples(events: Sequence[Event]) -> tuple[Example, ...]:
    """Pick the most typical events: one for each trip and folder, so that one holiday does not fill the list."""
    examples: dict[tuple[int, str], Example] = {}
    for event in sorted(events, key=lambda event: -event.vote.confidence * min(VOTERS, len(event.photos)) ** 0.5):
        folder = _folder(event)
        start = event.start.date().isoformat() if event.start else None
        examples.setdefault((event.trip, folder), Example(folder, start, len(event.photos)))
    return tuple(examples.values())[:EXAMPLES_SHOWN]


def _folder(event: Event) -> str:
    """Name the folder that most of the event's photos are in."""
    counts = Counter(photo.file.rpartition("/")[0] or "." for photo in event.photos)
    return counts.most_common(1)[0][0]
