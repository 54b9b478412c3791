"""The records of one file: what its metadata says, and why it may be left out."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import Path

CONTENT_DIGITS = 32
"""How many digits of a fingerprint come from the file itself."""


class Precision(StrEnum):
    """How much of a time is known."""

    TIME = "time"
    DAY = "day"
    MONTH = "month"
    YEAR = "year"


@dataclass(frozen=True, slots=True)
class Stamp:
    """A time as its source gives it."""

    time: datetime
    offset: int | None
    """Seconds east of UTC, where the source says."""
    source: str
    is_utc: bool = False
    """The source knows the instant only, so `time` is UTC and not the local time."""
    precision: Precision = Precision.TIME
    """With less than the time known, `time` is the first moment of the day, month or year."""

    @property
    def has_day_only(self) -> bool:
        """Whether at most the day is known."""
        return self.precision is not Precision.TIME

    @property
    def is_vague(self) -> bool:
        """Whether only the month or the year is known."""
        return self.precision in (Precision.MONTH, Precision.YEAR)


@dataclass(frozen=True, slots=True)
class Box:
    """A part of a photo, by its centre and its size as shares of the photo's sides."""

    x: float
    y: float
    width: float
    height: float

    def is_on(self, other: "Box") -> bool:
        """Whether its centre lies within the other box."""
        return abs(self.x - other.x) < other.width / 2 and abs(self.y - other.y) < other.height / 2

    def edges(self, width: int, height: int) -> tuple[int, int, int, int]:
        """Return left, top, right and bottom in a photo of this many pixels."""
        left = round((self.x - self.width / 2) * width)
        right = round((self.x + self.width / 2) * width)
        top = round((self.y - self.height / 2) * height)
        bottom = round((self.y + self.height / 2) * height)
        return left, top, right, bottom


@dataclass(frozen=True, slots=True)
class Region:
    """A person whom a photo's metadata names."""

    name: str
    box: Box | None = None
    """Their face, on the pixels as they are stored."""


@dataclass(frozen=True, slots=True)
class TypedPlace:
    """Where a photo was taken, as a person or their program wrote it into IPTC or XMP."""

    location: str | None = None
    """A place smaller than a city, such as a sight or a district."""
    city: str | None = None
    state: str | None = None
    country: str | None = None
    country_code: str | None = None
    """In capitals. The standard allows both the two-letter and the three-letter codes of ISO 3166-1."""


@dataclass(frozen=True, slots=True)
class Metadata:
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
    altitude: float | None = None
    """Metres above sea level."""
    typed_place: TypedPlace | None = None
    has_unreadable_sidecar: bool = False
    """A sidecar cannot be read or parsed. It may hold a rejection, so the photo must not be published."""
    gps_time: datetime | None = None
    """When the position was fixed, in UTC."""


@dataclass(frozen=True, slots=True)
class Photo:
    """One shot: a photo or a video."""

    path: Path = field(compare=False)
    file: str
    """Its path in the album, with forward slashes."""
    fingerprint: str
    """Identifies its pixels as they are shown, wherever it is moved or copied. See photos/fingerprints.py."""
    metadata: Metadata = field(default=Metadata(), compare=False)
    sidecars: tuple[str, ...] = field(default=(), compare=False)
    taken: datetime | None = field(default=None, compare=False)
    """Local time, after the album's clocks were reconciled."""
    instant: float | None = field(default=None, compare=False)
    """Seconds on a scale that all photos of the album share."""
    twins: tuple[str, ...] = field(default=(), compare=False)
    """The other files of this shot, such as its RAW."""

    @property
    def own_caption(self) -> str:
        """What the owner wrote of it, in a sidecar or else in the file."""
        return self.metadata.captions[0] if self.metadata.captions else ""

    @property
    def content_id(self) -> str:
        """Identifies the file's content, however a sidecar turns it."""
        return self.fingerprint[:CONTENT_DIGITS]

    @property
    def has_day_only(self) -> bool:
        """Whether at most the day is known, so that the time in `taken` is a mere midnight."""
        return bool(self.metadata.stamp and self.metadata.stamp.has_day_only)


class SkipKind(StrEnum):
    UNREADABLE = "unreadable"
    CONTAINER = "container"
    """An archive, or another program's library. The reason says how to get the photos out."""
    TWIN = "twin"
    """Another file of the same shot stands for it."""
    HIDDEN = "hidden"
    REJECTED = "rejected"
    """Its metadata says that it is rejected, archived or trashed."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file that has no part in the result."""

    file: str
    reason: str
    """For people to read. Code looks at `kind`."""
    kind: SkipKind = SkipKind.UNREADABLE

    @classmethod
    def twin(cls, file: str, original: str) -> "Skipped":
        return cls(file, f"the same photo as {original}", SkipKind.TWIN)

    @property
    def is_unreadable(self) -> bool:
        return self.kind in (SkipKind.UNREADABLE, SkipKind.CONTAINER)

    @property
    def is_withheld(self) -> bool:
        """Whether its owner does not want it shown."""
        return self.kind in (SkipKind.HIDDEN, SkipKind.REJECTED)
