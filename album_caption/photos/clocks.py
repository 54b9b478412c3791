"""Putting the photos of several cameras and time zones on one timeline."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

from album_caption.errors import AlbumError
from album_caption.photo import Photo, Stamp
from album_caption.photos import zones
from album_caption.photos.clip_clocks import local_headers
from album_caption.photos.dates import EPOCH
from album_caption.photos.numbering import name_order

YEAR = timedelta(days=365)
RESET_YEARS = (1970, 1980, 2000)


def set_clocks(photos: Sequence[Photo], shifts: Mapping[str, float]) -> list[Photo]:
    """Return the photos with their local times and instants, in true order. Undated ones come last, by name."""
    given = _shifted(photos, shifts)
    for photo in _from_reset_clocks(given, shifts):
        del given[photo]
    given |= zones.offsets_from_gps(given)
    given |= zones.offsets_from_names(given)
    stamps = given | zones.localised(given)
    headers = local_headers(given, stamps)
    from_utc = {photo for photo, stamp in given.items() if stamp.is_utc and photo not in headers}
    stamps |= headers
    stamps |= zones.retold(stamps, from_utc)
    borrowed = zones.borrowed_offsets(stamps)

    timed = []
    for photo in photos:
        taken = instant = None
        if stamp := stamps.get(photo):
            offset = borrowed.get(photo, stamp.offset) or 0
            taken, instant = stamp.time, (stamp.time - EPOCH).total_seconds() - offset
        timed.append(replace(photo, taken=taken, instant=instant))
    # Names settle the order within a burst, and among scans that share one date.
    return sorted(timed, key=lambda photo: (photo.instant is None, photo.instant, name_order(photo.file)))


def unused_shifts(photos: Sequence[Photo], shifts: Mapping[str, float]) -> str | None:
    """Return what to tell the user if a shift names no camera of this album."""
    cameras = sorted({photo.metadata.camera for photo in photos if photo.metadata.camera})
    for name in shifts:
        if not any(name in camera.lower() for camera in cameras):
            return f"shift: no camera is called {name}; found {', '.join(cameras) or 'none'}"
    return None


def _shift_of(photo: Photo, shifts: Mapping[str, float]) -> float | None:
    """Return the shift for the photo's camera. The longest name wins, so "canon eos r5" can differ from "canon"."""
    names = [name for name in shifts if name in (photo.metadata.camera or "").lower()]
    return shifts[max(names, key=len)] if names else None


def _shifted(photos: Sequence[Photo], shifts: Mapping[str, float]) -> dict[Photo, Stamp]:
    stamps = {}
    for photo in photos:
        stamp = photo.metadata.stamp
        if not stamp:
            continue
        if shifts and not stamp.is_vague and (seconds := _shift_of(photo, shifts)):
            try:
                # A clock that was wrong had the wrong offset too, so the neighbours' is used.
                stamp = replace(stamp, time=stamp.time + timedelta(seconds=seconds), offset=None)
            except OverflowError as error:
                raise AlbumError(f"shift moves {photo.file} off the calendar") from error
        stamps[photo] = stamp
    return stamps


def _from_reset_clocks(stamps: Mapping[Photo, Stamp], shifts: Mapping[str, float]) -> list[Photo]:
    """Return the photos dated just after a clock's factory date, years before the rest of the album."""
    ordered = sorted(stamps, key=lambda photo: stamps[photo].time)
    times = [stamps[photo].time for photo in ordered]
    breaks = [index for index in range(1, len(times)) if times[index] - times[index - 1] > YEAR]
    reset: list[Photo] = []
    for start, end in pairwise([0, *breaks]):
        run = ordered[start:end]
        is_one_camera = len({photo.metadata.camera for photo in run}) == 1
        # An album of one occasion seldom has a stray from such a date; a library may well have.
        is_stray = is_one_camera and times[-1] - times[breaks[-1]] < YEAR
        if _looks_reset(stamps[run[0]], is_stray):
            reset += [photo for photo in run if _shift_of(photo, shifts) is None]
    return reset


def _looks_reset(first: Stamp, is_stray: bool) -> bool:
    # A date in a sidecar or a name, or one without a time, was set by a person.
    if first.source not in ("exif", "video") or first.has_day_only:
        return False
    is_new_year = (first.time.month, first.time.day) == (1, 1)
    is_factory_year = first.time.year in RESET_YEARS
    if is_new_year and is_factory_year:
        return True
    return is_stray and (is_factory_year or (is_new_year and first.time.hour == 0))
