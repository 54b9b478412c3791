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
