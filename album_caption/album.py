"""The records that pass between the stages, and that the Python API returns."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path

from album_caption.english.lexicon import spelled

UNKNOWN = "unknown"
TWIN_OF = "the same photo as "
"""Starts the reason for skipping a file that another stands for."""


@dataclass(frozen=True, slots=True)
class Stamp:
    """A time as its source gives it."""

    time: datetime
    offset: int | None
    """Seconds east of UTC, where the source says."""
    source: str
    is_utc: bool = False
    """The source knows the instant only, so `time` is UTC and not the local time."""


@dataclass(frozen=True, slots=True)
class Box:
    """A part of a photo, by its centre and its size as shares of the photo's sides."""

    x: float
    y: float
    width: float
    height: float

    def is_on(self, other: "Box") -> bool:
        return abs(self.x - other.x) < other.width / 2 and abs(self.y - other.y) < other.height / 2

    def edges(self, width: int, height: int) -> tuple[int, int, int, int]:
        """Left, top, right and bottom in a photo of this many pixels."""
        left, right = (round((self.x + side * self.width / 2) * width) for side in (-1, 1))
        top, bottom = (round((self.y + side * self.height / 2) * height) for side in (-1, 1))
        return left, top, right, bottom


@dataclass(frozen=True, slots=True)
class Region:
    """A person whom a photo's metadata names."""

    name: str
    box: Box | None = None
    """Their face, on the pixels as they are stored."""


@dataclass(frozen=True, slots=True)
class Facts:
    """What a file and its sidecars say."""

    stamp: Stamp | None = None
    position: tuple[float, float] | None = None
    size: tuple[int, int] | None = None
    """Width and height, upright."""
    camera: str | None = None
    rating: float | None = None
    favourite: bool = False
    rejected: bool = False
    """Rejected, archived or trashed by the owner."""
    keywords: tuple[str, ...] = ()
    seconds: float | None = None
    """A video's length."""
    content_ids: tuple[str, ...] = ()
    """Identifiers that the still and the video of a Live Photo share."""
    people: tuple[Region, ...] = ()
    orientation: int | None = None
    pinned: bool = False
    captions: tuple[str, ...] = ()
    """What people wrote of the photo, in any field."""
    tag_paths: tuple[tuple[str, ...], ...] = ()
    """Every tag in any field, each after its parents."""


@dataclass(frozen=True, slots=True)
class Photo:
    path: Path = field(compare=False)
    file: str
    fingerprint: str
    facts: Facts = field(default=Facts(), compare=False)
    sidecars: tuple[str, ...] = field(default=(), compare=False)
    taken: datetime | None = field(default=None, compare=False)
    """Local time, after the album's clocks were reconciled."""
    instant: float | None = field(default=None, compare=False)
    """Seconds on a scale that all photos of the album share."""
    twins: tuple[str, ...] = field(default=(), compare=False)
    """The other files of this shot, such as its RAW."""

    @property
    def has_day_only(self) -> bool:
        """Whether the time of day in `taken` is a mere midnight."""
        return bool(self.facts.stamp and self.facts.stamp.source.endswith("(day only)"))


@dataclass(frozen=True, slots=True)
class Skipped:
    file: str
    reason: str
    is_twin: bool = False
    """Nothing is wrong with the file; another one stands for it, or its owner does not want it shown."""


@dataclass(frozen=True, slots=True)
class Vote:
    name: str = UNKNOWN
    confidence: float = 0.0
    shares: tuple[tuple[str, float], ...] = ()
    """The leading classes and their shares of the vote."""
    wording: str = ""
    """For a user's class, whose name may mean nothing."""

    @property
    def tag(self) -> str:
        """The class in words. Empty if it is unknown."""
        return "" if self.name == UNKNOWN else self.wording or spelled(self.name.replace("_", " "))


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    relation: str = "in"
    """The preposition that goes before the name: "in" or "near"."""

    def __str__(self) -> str:
        return f"{self.relation} {self.name}"


@dataclass(frozen=True, slots=True)
class Merit:
    """Why a photo stands for its event. Each part is between 0 and 1."""

    typical: float = 0.0
    telling: float = 0.0
    sharp: float = 0.0
    people: float = 0.0
    liked: float = 0.0
    novel: float = 0.0
    exposed: float = 0.0
    cast: float = 0.0
    viewer: float = 0.0
    appealing: float = 0.0
    moment: float = 0.0


@dataclass(frozen=True, slots=True)
class Keyword:
    word: str
    weight: float


@dataclass(frozen=True, slots=True)
class Candidate:
    """A caption that competed for a key photo."""

    text: str
    likelihood: float
    keywords: float
    agreement: float
    score: float
    fault: str | None = None
    """What ruled it out, whatever its score."""
    doubts: tuple[str, ...] = ()
    """Its nouns that neither the other candidates nor the photo bear out."""


@dataclass(frozen=True, slots=True)
class KeyPhoto:
    photo: Photo
    merit: Merit
    faces: int | None = None
    """How many faces were found, or None where none were looked for."""
    stands_for: int = 1
    """How many of the event's photos are more like this one than like its other key photos."""
    caption: str = ""
    draft: str = ""
    keywords: tuple[Keyword, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    people: tuple[str, ...] = ()

    @property
    def file(self) -> str:
        return self.photo.file

    @property
    def sureness(self) -> float:
        """How far the candidates bore the caption out, from 0 to 1. A caption without rivals is taken as sure."""
        return self.candidates[0].agreement if len(self.candidates) > 1 else 1.0


@dataclass(frozen=True, slots=True)
class Event:
    id: str
    trip: int
    photos: tuple[Photo, ...]
    gap: float | None = None
    """The pause, in seconds, at which this event's stretch of the album was cut."""
    place: Place | None = None
    vote: Vote = Vote()
    key_photos: tuple[KeyPhoto, ...] = ()
    description: str = ""

    @property
    def has_days_only(self) -> bool:
        return all(photo.has_day_only for photo in self.photos if photo.taken)

    @property
    def start(self) -> datetime | None:
        return next((photo.taken for photo in self.photos if photo.taken), None)

    @property
    def end(self) -> datetime | None:
        return next((photo.taken for photo in reversed(self.photos) if photo.taken), None)


@dataclass(frozen=True, slots=True)
class Album:
    folder: Path
    events: tuple[Event, ...]
    skipped: tuple[Skipped, ...] = ()
    vote: Vote = Vote()
    place: Place | None = None
    themes: tuple[str, ...] = ()
    """What the photos keep showing, commonest first: "koalas", "a lake"."""
    title: str = ""
    description: str = ""
    tags: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    """The named people that the text mentions, the most photographed first."""
    cover: str | None = None
    """The file of the key photo that stands for the whole album."""

    @property
    def photos(self) -> list[Photo]:
        return [photo for event in self.events for photo in event.photos]

    @property
    def key_photos(self) -> list[KeyPhoto]:
        return [key for event in self.events for key in event.key_photos]

    @property
    def is_collection(self) -> bool:
        """Whether these are several occasions, weeks apart, and not the parts of one."""
        starts = [event.start for event in self.events if event.start]
        is_long = bool(starts) and max(starts) - min(starts) > timedelta(days=30)
        return is_long and len({event.trip for event in self.events if event.start}) > 1

    @property
    def hidden(self) -> list[str]:
        """The files that were hidden, rejected, archived or trashed."""
        return [item.file for item in self.skipped if item.is_twin and not item.reason.startswith(TWIN_OF)]

    def without(self, lost: Photo, reason: str) -> "Album":
        events = (replace(event, photos=tuple(p for p in event.photos if p != lost)) for event in self.events)
        skipped = (*self.skipped, Skipped(lost.file, reason))
        return replace(self, events=tuple(event for event in events if event.photos), skipped=skipped)


@dataclass(frozen=True, slots=True)
class Caption:
    file: str
    caption: str


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    name: str | None
    files: tuple[str, ...]
