"""The records of what is known about an album, each with where the knowledge comes from."""

from dataclasses import dataclass, field
from enum import StrEnum


class Source(StrEnum):
    """Who says so. The owner outranks metadata, and metadata outranks the pixels."""

    OWNER = "owner"
    METADATA = "metadata"
    PIXELS = "pixels"


@dataclass(frozen=True, slots=True)
class Basis:
    """Why a fact is believed."""

    source: Source = Source.METADATA
    confidence: float = 1.0
    photos: tuple[str, ...] = ()
    """The files that support it."""


class PlaceKind(StrEnum):
    TOWN = "town"
    ISLAND = "island"
    PARK = "park"
    REGION = "region"
    COUNTRY = "country"
    LANDMARK = "landmark"
    OTHER = "other"
    """Any words of the owner's: "the farm near Lund"."""


@dataclass(frozen=True, slots=True)
class Place:
    """One named place. Photos from two towns have two of these."""

    name: str
    kind: PlaceKind = PlaceKind.TOWN
    country: str | None = None
    """Its ISO 3166-1 alpha-2 code."""
    position: tuple[float, float] | None = field(default=None, compare=False)
    is_near: bool = False
    """The photos were taken outside it."""
    has_article: bool = False
    """English says "the Netherlands" and "the Lake District"."""
    takes_on: bool = False
    """English says "on Bornholm" and "on the Amalfi Coast"."""
    takes_at: bool = False
    """English says "at the Grand Canyon" and "at Lake Como"."""
    basis: Basis = field(default=Basis(), compare=False)


@dataclass(frozen=True, slots=True)
class Occasion:
    """What an album or event is about, with the wording that its subject list or weights file gives it."""

    tag: str
    title: str
    """The stem of a title: "Christmas baking"."""
    phrase: str
    """As a sentence names it: "a funeral"."""
    basis: Basis = field(default=Basis(), compare=False)


@dataclass(frozen=True, slots=True)
class Name:
    """What the owner calls an album, where that says more than its place and occasion."""

    text: str
    has_occasion: bool = False
    """It says what the album is about."""
    places: tuple[str, ...] = ()
    """The names of the places that it mentions."""
    is_typed: bool = False
    """It is a title that the owner wrote, and not the words of a folder's name."""


@dataclass(frozen=True, slots=True)
class Highlight:
    """A subject that is worth telling."""

    tag: str
    """Of a subject in resources/subjects."""
    basis: Basis = field(default=Basis(), compare=False)
    modifier: str = ""
    """What the captions agree that it is like: "black and white"."""
    is_single: bool | None = None
    """Whether the captions speak of just one. None where they do not name it."""


class Light(StrEnum):
    """What the pixels say of the time of day. A camera's clock may have been left in another zone."""

    UNKNOWN = "unknown"
    DAYLIGHT = "daylight"
    DARK = "dark"


class TagKind(StrEnum):
    KEYWORD = "keyword"
    """Given with `--keyword`."""
    OCCASION = "occasion"
    PLACE = "place"
    PERSON = "person"
    POSSIBLE_NAME = "possible name"
    """One of the owner's own keywords, any of which may be somebody's name."""
    SUBJECT = "subject"


@dataclass(frozen=True, slots=True)
class Tag:
    text: str
    kind: TagKind = TagKind.SUBJECT
    place: Place | None = None
    """The place that it names."""
