"""Which corrections hold for an album: those of the settings above, in and below its folder, and those of the call.

A correction of a photo holds in whichever album has that photo. A place, date, context or drop holds for all photos
under its folder. A title or description holds only for the album that is that folder.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from album_caption.album import Album
from album_caption.correction_records import Corrections
from album_caption.hiding.ids import TIME_PREFIX, file_id
from album_caption.hiding.marks import Marks
from album_caption.photo import Photo, Skipped
from album_caption.photos.scan import Found
from album_caption.settings import Settings, read_user_settings

MOST = 0.8
"""A folder speaks for an album or event when it holds this share of its photos."""


@dataclass(frozen=True, slots=True)
class Layer:
    """One source of corrections, as it bears on an album's folder."""

    settings: Settings
    """With the ids that its photos have now."""
    subfolder: str = ""
    """Its path from the album's folder, with a closing slash. Empty if it is that folder, or above."""
    is_above: bool = False

    def holds(self, photos: Sequence[Photo]) -> bool:
        return sum(photo.file.startswith(self.subfolder) for photo in photos) >= MOST * len(photos)


@dataclass(frozen=True, slots=True)
class Resolved:
    """What holds for one album. Each photo is named by its `file`."""

    whole: Corrections
    dates: Mapping[str, str]
    places: Mapping[str, str]
    """Both by subfolder, the strongest last."""
    own: Corrections
    """What was meant for this album alone, and so may be a mistake if it changes nothing."""


def layers_of(folder: Path, marks: Marks, *, has_subfolders: bool) -> list[Layer]:
    """The sources for the albums of a folder, the weakest first."""
    real = Path(os.path.realpath(folder))
    layers = [Layer(read_user_settings(), is_above=True)]
    for other in marks.stored_above(folder):
        layers.append(Layer(marks.stored[other], is_above=other != real))
    for other in sorted(marks.stored) if has_subfolders else ():
        if real in other.parents:
            layers.append(Layer(marks.stored[other], f"{other.relative_to(real).as_posix()}/"))
    return [*layers, Layer(marks.chosen, is_above=marks.root != real)]


def resolve(album: Album, layers: Sequence[Layer], found: Sequence[Found | Skipped]) -> Resolved:
    """`layers` come weakest first. `found` is all of the album's folder."""
    photos = album.photos
    by_id = {file_id(photo.fingerprint): photo.file for photo in photos}
    whole, dates, places = Corrections(), dict[str, str](), dict[str, str]()
    meant = Corrections()
    subfolders = {file[: index + 1] for file in by_id.values() for index, sign in enumerate(file) if sign == "/"}
    for layer in layers:
        if layer.subfolder and layer.subfolder not in subfolders:
            continue
        own = _in_album(layer, photos, by_id)
        for by_subfolder, value in ((dates, own.date), (places, own.place)):
            if value is not None:
                by_subfolder.pop(layer.subfolder, None)
                by_subfolder[layer.subfolder] = value
        holds = layer.holds(photos)
        if holds and _is_the_album(layer, album, found):
            meant = _over(meant, own)
        else:
            own = replace(own, title=None, description=None)
        if layer.subfolder and whole.cover and not holds:
            own = replace(own, cover=None)
        if not holds:
            own = replace(own, context=None, place=None, drop_tags=(), drop_highlights=())
        if layer.is_above or layer.subfolder:
            own = replace(own, approved=own.approved if album.by == "trip" and layer.subfolder else ())
        whole = _over(whole, own)
        for trip in own.trips if album.by == "trip" else ():
            told = Corrections(title=trip.title, description=trip.description, context=trip.context, place=trip.place)
            whole = _over(whole, told)
    return Resolved(whole, dates, places, meant)


def _over(weaker: Corrections, stronger: Corrections) -> Corrections:
    texts = {}
    for name in ("title", "description", "context", "place", "date", "cover"):
        if getattr(stronger, name) is not None:
            texts[name] = getattr(stronger, name)
    return replace(
        weaker,
        **texts,
        drop_tags=weaker.drop_tags + stronger.drop_tags,
        drop_highlights=weaker.drop_highlights + stronger.drop_highlights,
        captions={**weaker.captions, **stronger.captions},
        events=weaker.events + stronger.events,
        approved=weaker.approved + stronger.approved,
    )


def _is_the_album(layer: Layer, album: Album, found: Sequence[Found | Skipped]) -> bool:
    """Whether the album is the layer's folder, or a trip with most of that folder's photos."""
    if layer.is_above:
        return False
    if album.by != "trip":
        return not layer.subfolder
    left_out = {*album.hidden, *album.options.hide}
    files = {item.file for item in found if isinstance(item, Found) and item.file.startswith(layer.subfolder)}
    own = {file for photo in album.photos for file in (photo.file, *photo.twins)}
    return len(files & own) >= MOST * len(files - left_out)


def _in_album(layer: Layer, photos: Sequence[Photo], by_id: Mapping[str, str]) -> Corrections:
    """The layer's corrections, without those of photos that the album does not show."""
    settings = layer.settings
    stored = settings.corrections

    def file_of(name: str | None) -> str | None:
        ids = sorted(settings.ids.get(name or "", ()))
        return next((by_id[known] for known in ids if known in by_id), None)

    def within(first: str, last: str) -> Iterator[str]:
        """The photos between two, of which one or both are hidden, gone or in another album."""
        own = [photo for photo in photos if photo.file.startswith(layer.subfolder)]
        times = sorted(filter(None, (_time_of(settings, first), _time_of(settings, last))))
        for photo in own:
            stamp = photo.metadata.stamp
            if len(times) == 2:
                is_within = stamp is not None and times[0] <= stamp.time.isoformat() <= times[1]
            else:
                is_within = not layer.is_above and first <= photo.file.removeprefix(layer.subfolder) <= last
            if is_within or photo.file in (file_of(first), file_of(last)):
                yield photo.file

    events = []
    for event in stored.events:
        first, last = file_of(event.first), file_of(event.last)
        is_known = settings.ids.get(event.first) and settings.ids.get(event.last or "")
        if first and (last or not event.last):
            events.append(replace(event, first=first, last=last))
        elif event.last and is_known and (files := list(within(event.first, event.last))):
            events.append(replace(event, first=files[0], last=files[-1]))
    return replace(
        stored,
        cover=file_of(stored.cover) if stored.cover else stored.cover,
        captions={file: text for name, text in stored.captions.items() if (file := file_of(name))},
        events=tuple(events),
        trips=tuple(trip for trip in stored.trips if file_of(trip.photo)),
    )


def _time_of(settings: Settings, name: str) -> str | None:
    times = [known for known in settings.ids.get(name, ()) if known.startswith(TIME_PREFIX)]
    return min(times).removeprefix(TIME_PREFIX) if times else None
