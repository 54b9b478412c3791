"""The records of an album: its events, its key photos and its text. The Python API returns these."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path

from album_caption.facts import Basis, Highlight, Light, Name, Occasion, Place, Tag
from album_caption.options import AlbumOptions, Grouping, MachineOptions
from album_caption.photo import Photo, Precision, Skipped
from album_caption.spelling import fold

UNKNOWN = "unknown"
COLLECTION_SPAN = timedelta(days=30)
"""Trips that start further apart than this are separate occasions."""


@dataclass(frozen=True, slots=True)
class Vote:
    """The class of an album or event."""

    name: str = UNKNOWN
    confidence: float = 0.0
    shares: tuple[tuple[str, float], ...] = ()
    """The leading classes and their shares of the vote."""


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
    highlight: float = 0.0
    upright: float = 0.0
    together: float = 0.0


@dataclass(frozen=True, slots=True)
class Keyword:
    """A word that was boosted in a photo's captions."""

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
    """Its words that neither the other candidates nor the photo support."""


@dataclass(frozen=True, slots=True)
class KeyPhoto:
    """A photo that was picked to stand for its event."""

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
    """The model's captions, the winner first. They name nobody."""
    people: tuple[str, ...] = ()
    """The named people in it, from left to right."""
    portrait_of: str | None = None
    """The one of them who is alone in it, and near enough for a caption to be about them."""
    subjects: tuple[str, ...] = ()
    """The tags of what it surely shows, the surest first."""
    landmark: Place | None = None

    @property
    def file(self) -> str:
        return self.photo.file


@dataclass(frozen=True, slots=True)
class Event:
    """A run of photos with no long pause in it."""

    id: str
    trip: int
    photos: tuple[Photo, ...]
    gap: float | None = None
    """The pause, in seconds, at which this event's stretch of the album was cut."""
    places: tuple[Place, ...] = ()
    vote: Vote = Vote()
    occasion: Occasion | None = None
    countries: tuple[Place, ...] = ()
    landmarks: tuple[Place, ...] = ()
    highlights: tuple[Highlight, ...] = ()
    light: Light = Light.UNKNOWN
    key_photos: tuple[KeyPhoto, ...] = ()
    title: str = ""
    description: str = ""

    @property
    def has_days_only(self) -> bool:
        return all(photo.has_day_only for photo in self.photos if photo.taken)

    @property
    def precision(self) -> Precision | None:
        """How exactly its best dated photo is dated."""
        known = {photo.metadata.stamp.precision for photo in self.photos if photo.taken and photo.metadata.stamp}
        return next((precision for precision in Precision if precision in known), None)

    @property
    def start(self) -> datetime | None:
        return next((photo.taken for photo in self.photos if photo.taken), None)

    @property
    def end(self) -> datetime | None:
        return next((photo.taken for photo in reversed(self.photos) if photo.taken), None)


@dataclass(frozen=True, slots=True)
class Text:
    """All that is said of an album."""

    title: str = ""
    description: str = ""
    tags: tuple[str, ...] = ()
    event_titles: dict[str, str] = field(default_factory=dict)
    event_descriptions: dict[str, str] = field(default_factory=dict)
    """Both by the event's id."""
    captions: dict[str, str] = field(default_factory=dict)
    """By the photo's file."""


@dataclass(frozen=True, slots=True)
class Approved:
    """The text that the owner approved."""

    text: Text = field(default_factory=Text)
    new_photos: int = 0
    people: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    """These three are what the text may give away. A keyword is a tag that may be somebody's name."""


@dataclass(frozen=True, slots=True)
class Album:
    """A folder's photos, the facts about them, and last the text that is worded from those facts."""

    folder: Path
    events: tuple[Event, ...]
    skipped: tuple[Skipped, ...] = ()
    hidden: tuple[str, ...] = ()
    """Every file of the folder's hidden, rejected, archived and trashed shots, whichever trip they belong to."""
    options: AlbumOptions = field(default=AlbumOptions(), compare=False)
    machine: MachineOptions = field(default=MachineOptions(), compare=False)
    """What it was described with."""
    by: Grouping = field(default="album", compare=False)
    """How it was cut from its folder."""

    name: Name | None = None
    context: str | None = None
    """What the owner wrote about the whole album, to be told as it is."""
    vote: Vote = Vote()
    occasion: Occasion | None = None
    places: tuple[Place, ...] = ()
    countries: tuple[Place, ...] = ()
    landmarks: tuple[Place, ...] = ()
    highlights: tuple[Highlight, ...] = ()
    learned_tags: tuple[Tag, ...] = ()
    """What the owner's tagger is sure of."""
    people: tuple[str, ...] = ()
    """The named people who recur in it, the most photographed first."""
    main_people: tuple[str, ...] = ()
    """The one or two of them who are at its centre."""
    known_names: tuple[str, ...] = field(default=(), compare=False)
    """Everyone whom the register or any of its files names, also a hidden one."""
    cover: str | None = None
    """The file of the key photo that stands for the whole album."""

    dropped_tags: tuple[str, ...] = ()
    corrected_facts: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """What the owner has said of it, to be compared with what they had said when they approved it."""
    approved: Approved | None = field(default=None, compare=False, repr=False)

    title: str = ""
    description: str = ""
    tags: tuple[str, ...] = ()
    worded: Text | None = field(default=None, compare=False, repr=False)
    """The text as it was worded. Whatever differs from it has been corrected by the caller."""

    @property
    def photos(self) -> list[Photo]:
        return [photo for event in self.events for photo in event.photos]

    @property
    def key_photos(self) -> list[KeyPhoto]:
        return [key for event in self.events for key in event.key_photos]

    @property
    def is_approved(self) -> bool:
        return self.approved is not None

    @property
    def new_photos(self) -> int:
        """How many photos have come since it was approved."""
        return self.approved.new_photos if self.approved else 0

    @property
    def all_places(self) -> list[Place]:
        """Its own places and landmarks, and those of its events."""
        places = [*self.places, *self.landmarks]
        for event in self.events:
            places += [*event.places, *event.landmarks]
        return places

    @property
    def is_collection(self) -> bool:
        """Whether these are several occasions, weeks apart, and not the parts of one."""
        starts = [event.start for event in self.events if event.start]
        trips = {event.trip for event in self.events if event.start}
        return len(trips) > 1 and max(starts) - min(starts) > COLLECTION_SPAN

    @property
    def text(self) -> Text:
        """The text that the album has now."""
        return Text(
            self.title,
            self.description,
            tuple(self.tags),
            {event.id: event.title for event in self.events},
            {event.id: event.description for event in self.events},
            {key.file: key.caption for key in self.key_photos},
        )

    def keeps_tag(self, tag: str) -> bool:
        """Whether the owner has not dropped it, in the singular or the plural."""
        return all(fold(tag).removesuffix("s") != fold(dropped).removesuffix("s") for dropped in self.dropped_tags)

    def with_text(self, text: Text) -> "Album":
        events = []
        for event in self.events:
            keys = tuple(replace(key, caption=text.captions[key.file]) for key in event.key_photos)
            title, description = text.event_titles[event.id], text.event_descriptions[event.id]
            events.append(replace(event, key_photos=keys, title=title, description=description))
        return replace(self, events=tuple(events), title=text.title, description=text.description, tags=text.tags)

    def without(self, lost: Photo, reason: str) -> "Album":
        """The album with this photo moved to the skipped files."""
        events = []
        for event in self.events:
            if photos := tuple(photo for photo in event.photos if photo != lost):
                events.append(replace(event, photos=photos))
        return replace(self, events=tuple(events), skipped=(*self.skipped, Skipped(lost.file, reason)))


def facts_of(part: Album | Event) -> list[tuple[str, str, Basis]]:
    """Each fact's kind, its value and why it is believed."""
    facts = [("occasion", part.occasion.tag, part.occasion.basis)] if part.occasion else []
    facts += [("place", place.name, place.basis) for place in part.places]
    facts += [("country", place.name, place.basis) for place in part.countries]
    facts += [("landmark", place.name, place.basis) for place in part.landmarks]
    facts += [("highlight", highlight.tag, highlight.basis) for highlight in part.highlights]
    return facts


@dataclass(frozen=True, slots=True)
class Caption:
    file: str
    caption: str


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    name: str | None
    files: tuple[str, ...]
