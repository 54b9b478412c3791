"""The records of what an owner has corrected and approved. A photo is named by its path from the folder."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

from album_caption.photo import Precision, Stamp

OWNER = "owner"
"""The source of a corrected date."""
_DATE_FORMS = {
    Precision.YEAR: ["%Y"],
    Precision.MONTH: ["%Y %m", "%B %Y", "%b %Y"],
    Precision.DAY: ["%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"],
}
"""01/02/1978 is not among them, as it means two days."""


@dataclass(frozen=True, slots=True)
class EventCorrection:
    """The photos from `first` to `last` are one event. Without `last`, it corrects the event that `first` is in."""

    first: str
    last: str | None = None
    title: str | None = None
    description: str | None = None
    class_name: str | None = None
    place: str | None = None


@dataclass(frozen=True, slots=True)
class TripCorrection:
    """Under `--by trip`, it corrects the album that `photo` is in."""

    photo: str
    title: str | None = None
    description: str | None = None
    context: str | None = None
    place: str | None = None


@dataclass(frozen=True, slots=True)
class ApprovedPhoto:
    """A key photo of an approved album."""

    id: str
    caption: str = ""
    plain: str = ""
    """The captioner's own sentence, for readers who may not see the caption. Empty if it is the caption."""


@dataclass(frozen=True, slots=True)
class ApprovedEvent:
    photos: str
    """The ids of all its photos, with spaces between."""
    title: str = ""
    description: str = ""
    key_photos: tuple[ApprovedPhoto, ...] = ()


@dataclass(frozen=True, slots=True)
class Approval:
    """An album as it was when the owner approved it. corrections/approval.py makes and reads these."""

    by: str
    """How the album was cut from its folder: album, folder or trip."""
    title: str = ""
    description: str = ""
    tags: tuple[str, ...] = ()
    cover: str = ""
    """The photo's id."""
    events: tuple[ApprovedEvent, ...] = ()
    facts: tuple[str, ...] = ()
    """The corrected facts that the text was worded from."""
    people: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    """These three are what the text may give away. A keyword is a tag that may be somebody's name."""


@dataclass(frozen=True, slots=True)
class Corrections:
    """All that one album-caption.toml corrects, with its pins, hides and approvals."""

    title: str | None = None
    description: str | None = None
    context: str | None = None
    class_name: str | None = None
    place: str | None = None
    date: str | None = None
    """For photos that have none: "1978", "1978-07" or "1978-07-14"."""
    cover: str | None = None
    drop_tags: tuple[str, ...] = ()
    drop_highlights: tuple[str, ...] = ()
    captions: Mapping[str, str] = field(default_factory=dict)
    events: tuple[EventCorrection, ...] = ()
    """Where two overlap, the later holds."""
    trips: tuple[TripCorrection, ...] = ()
    pin: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()
    approved: tuple[Approval, ...] = ()
    """One for each album of the folder that is approved."""

    @property
    def corrected_photos(self) -> list[str]:
        """The photos that it names, apart from pins and hides."""
        names = [self.cover, *self.captions, *(trip.photo for trip in self.trips)]
        for event in self.events:
            names += [event.first, event.last]
        return list(dict.fromkeys(filter(None, names)))

    @property
    def photos(self) -> list[str]:
        """Every photo and subfolder that it names."""
        return list(dict.fromkeys([*self.pin, *self.hide, *self.corrected_photos]))

    def renamed(self, new_name: Callable[[str], str]) -> "Corrections":
        events = []
        for event in self.events:
            events.append(replace(event, first=new_name(event.first), last=event.last and new_name(event.last)))
        return replace(
            self,
            cover=self.cover and new_name(self.cover),
            captions={new_name(name): text for name, text in self.captions.items()},
            events=tuple(events),
            trips=tuple(replace(trip, photo=new_name(trip.photo)) for trip in self.trips),
            pin=tuple(dict.fromkeys(map(new_name, self.pin))),
            hide=tuple(dict.fromkeys(map(new_name, self.hide))),
        )


def date_stamp(text: str) -> Stamp | None:
    """The date that the owner typed, as exactly as they gave it. None if it is no date."""
    plain = " ".join(re.split(r"[-/.,\s]+", text.strip()))
    for precision, forms in _DATE_FORMS.items():
        for form in forms:
            with suppress(ValueError):
                return Stamp(datetime.strptime(plain, form), None, OWNER, precision=precision)
    return None
