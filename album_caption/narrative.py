"""The record of what to say about an album, before it is worded in any language."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum

from album_caption.album import KeyPhoto
from album_caption.facts import Highlight, Name, Occasion, Place, Tag
from album_caption.options import AlbumOptions
from album_caption.photo import Precision


@dataclass(frozen=True, slots=True)
class OwnText:
    """Text of the owner's own. It is used exactly as typed, or not at all."""

    title: str | None = None
    description: str | None = None
    tags: tuple[str, ...] | None = None
    event_titles: Mapping[str, str] = field(default_factory=dict)
    event_descriptions: Mapping[str, str] = field(default_factory=dict)
    captions: Mapping[str, str] = field(default_factory=dict)


class Mood(StrEnum):
    """The kind of text that suits some photos."""

    SOLEMN = "solemn"
    GATHERING = "gathering"
    VISIT = "visit"
    OUTDOORS = "outdoors"
    SIGHTSEEING = "sightseeing"
    PORTRAIT = "portrait"
    CLOSEUP = "closeup"
    HOUSE = "house"
    PASTIME = "pastime"
    MIXED = "mixed"


class Role(StrEnum):
    """The part that a highlight plays in a sentence."""

    DOING = "doing"
    SIGHT = "sight"
    SCENERY = "scenery"
    SKY = "sky"
    ANIMAL = "animal"
    FOOD = "food"
    THING = "thing"
    DETAIL = "detail"
    ROOM = "room"


class PartOfDay(StrEnum):
    MORNING = "morning"
    AFTERNOON = "afternoon"
    EVENING = "evening"
    DAY = "day"


@dataclass(frozen=True, slots=True)
class Span:
    """When some photos were taken."""

    start: datetime
    end: datetime
    precision: Precision = Precision.TIME
    days: int | None = None
    """How many days they fill. None if that is not known, or if the photos are scattered over the span."""
    part: PartOfDay = PartOfDay.DAY
    """The part of each day that they are from, where the clock and the light agree."""
    is_weekend: bool = False
    season: str | None = None
    """Known only with the hemisphere."""
    first_day: date | None = None
    """Known with `days`. The small hours count as the evening before."""


@dataclass(frozen=True, slots=True)
class Item:
    """A highlight that is to be told."""

    highlight: Highlight
    role: Role
    setting: str | None = None
    """The tag of the setting that it is seen in."""
    day: int | None = None
    """The one day that it is seen on, from 0."""
    position: float = 0.5
    """How far through the photos it is seen, from 0 to 1."""

    @property
    def is_filler(self) -> bool:
        """Rooms and plain details are told only where there is little else."""
        return self.role in (Role.ROOM, Role.DETAIL)


@dataclass(frozen=True, slots=True)
class Passage:
    """What to say of a whole album, of one of its days or of one of its events."""

    id: str
    photos: int
    mood: Mood
    seed: int
    """Chooses among equally good wordings, the same on every run."""
    class_name: str
    occasion: Occasion | None = None
    span: Span | None = None
    places: tuple[Place, ...] = ()
    stops: tuple[Place, ...] = ()
    """The towns of a tour, in order."""
    landmarks: tuple[Place, ...] = ()
    main_landmark: Place | None = None
    """One that most of the photos show."""
    setting: str | None = None
    """The tag of the setting that most of it happens in."""
    star: Highlight | None = None
    """The animal or thing that most of it shows."""
    items: tuple[Item, ...] = ()
    """The most important first."""
    ending: Highlight | None = None
    """What its last photos show, such as fireworks."""


@dataclass(frozen=True, slots=True)
class Story:
    whole: Passage
    events: tuple[Passage, ...]
    days: tuple[Passage, ...]
    """For a long description of several days; otherwise empty."""
    key_photos: tuple[KeyPhoto, ...]
    options: AlbumOptions
    is_collection: bool = False
    name: Name | None = None
    context: str | None = None
    people: tuple[str, ...] = ()
    main_people: tuple[str, ...] = ()
    tags: tuple[Tag, ...] = ()
    """All that are worth having, the best first."""
    learned_tags: tuple[Tag, ...] = ()
    corrections: OwnText = OwnText()
