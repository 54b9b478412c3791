"""What a library is about: its events' classes, overall and by year."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from album_caption.album import UNKNOWN, Event
from album_caption.classes.hints import hinted_classes
from album_caption.classes.things import label_things
from album_caption.classes.vote import cast_ballots, count_votes
from album_caption.classes.weights import Weights
from album_caption.language.english.lexicon import thing_word
from album_caption.models.embeddings import Embeddings
from album_caption.photo import Photo

VOTERS = 48
"""The most photos of an event that are looked at, evenly spread. More would hardly change its vote."""
WORDS, ALBUMS = 6, 3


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
    """Of the events whose class is known."""
    events: int
    words: tuple[str, ...]
    albums: tuple[Example, ...]


@dataclass(frozen=True, slots=True)
class Interests:
    year: int | None
    """None for the whole library."""
    events: int
    unknown: int
    classes: tuple[Interest, ...]


def voters(event: Event) -> list[Photo]:
    photos = [photo for photo in event.photos if not photo.metadata.rejected]
    count = min(VOTERS, len(photos))
    return [photos[number * len(photos) // count] for number in range(count)]


def interests_of(events: Sequence[Event], embeddings: Embeddings, weights: Weights) -> list[Interests]:
    """The whole library's, and then each year's."""
    seen, by_year = [], defaultdict(list)
    for event in events:
        if photos := [photo for photo in voters(event) if photo in embeddings]:
            hints = hinted_classes(_folder(event).rpartition("/")[2].replace("_", " "), weights)
            vote = count_votes(photos, cast_ballots(photos, embeddings, weights), weights, hints)
            things = Counter(sighting.phrase for sighting in label_things(photos, embeddings, weights).values())
            # An event has one say in the words too, however many photos it has.
            seen.append((replace(event, vote=vote), {thing: (n / len(photos)) ** 0.5 for thing, n in things.items()}))
            if event.start:
                by_year[event.start.year].append(seen[-1])
    return [_count(None, seen), *(_count(year, by_year[year]) for year in sorted(by_year))]


def _count(year: int | None, seen: Sequence[tuple[Event, dict[str, float]]]) -> Interests:
    events = defaultdict(list)
    things: dict[str, Counter[str]] = defaultdict(Counter)
    for event, shown in seen:
        events[event.vote.name].append(event)
        things[event.vote.name].update(shown)
    unknown = len(events.pop(UNKNOWN, ()))

    def interest(name: str) -> Interest:
        words = tuple(dict.fromkeys(thing_word(thing) for thing, _ in things[name].most_common(WORDS)))
        best = sorted(events[name], key=lambda event: -event.vote.confidence * min(VOTERS, len(event.photos)) ** 0.5)
        # One event for each trip and folder, so that the days of one holiday do not fill the list.
        firsts = {(event.trip, _folder(event)): event for event in reversed(best)}
        typical = [event for event in best if firsts[event.trip, _folder(event)] is event][:ALBUMS]
        albums = (Example(_folder(e), e.start.date().isoformat() if e.start else None, len(e.photos)) for e in typical)
        return Interest(name, round(len(best) / (len(seen) - unknown), 3), len(best), words, tuple(albums))

    ranked = sorted(events, key=lambda name: (-len(events[name]), name))
    return Interests(year, len(seen), unknown, tuple(map(interest, ranked)))


def _folder(event: Event) -> str:
    return Counter(photo.file.rpartition("/")[0] or "." for photo in event.photos).most_common(1)[0][0]
