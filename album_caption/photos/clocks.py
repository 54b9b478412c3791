"""Putting the photos of several cameras and time zones on one timeline."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from album_caption.errors import AlbumError
from album_caption.photo import Photo, Stamp

T = TypeVar("T")

YEAR = timedelta(days=365)
ZONE_HOLDS = timedelta(days=2)
"""How long another photo's time zone is taken to hold for one that has none."""
SPELL = timedelta(hours=8)
RESET_YEARS = (1970, 1980, 2000)

_EPOCH = datetime(1970, 1, 1)


def set_clocks(photos: Sequence[Photo], shifts: Mapping[str, float]) -> list[Photo]:
    """The photos with their local times and instants, in true order. Undated ones come last, by name."""
    stamps = _shifted(photos, shifts)
    for photo in _from_reset_clocks(stamps, shifts):
        del stamps[photo]
    stamps |= _localised(stamps)
    borrowed = _borrowed_offsets(stamps)
    timed = []
    for photo in photos:
        taken = instant = None
        if stamp := stamps.get(photo):
            offset = borrowed.get(photo, stamp.offset)
            taken, instant = stamp.time, (stamp.time - _EPOCH).total_seconds() - (offset or 0)
        timed.append(replace(photo, taken=taken, instant=instant))
    return sorted(timed, key=lambda p: (0, p.instant, p.fingerprint) if p.taken else (1, name_order(p.file)))


def name_order(file: str) -> list[str]:
    """Sorts IMG_9 before IMG_10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", file.lower())] + [file]


def unused_shifts(photos: Sequence[Photo], shifts: Mapping[str, float]) -> str | None:
    """What to tell the user if a shift names no camera of this album."""
    cameras = sorted({photo.metadata.camera for photo in photos if photo.metadata.camera})
    unused = [name for name in shifts if not any(name in camera.lower() for camera in cameras)]
    return f"shift: no camera is called {unused[0]}; found {', '.join(cameras) or 'none'}" if unused else None


def _shift_of(photo: Photo, shifts: Mapping[str, float]) -> float | None:
    """The longest name that matches wins, so that "canon eos r5" can differ from "canon"."""
    names = [name for name in shifts if name in (photo.metadata.camera or "").lower()]
    return shifts[max(names, key=len)] if names else None


def _shifted(photos: Sequence[Photo], shifts: Mapping[str, float]) -> dict[Photo, Stamp]:
    stamps = {photo: photo.metadata.stamp for photo in photos if photo.metadata.stamp}
    for photo, stamp in stamps.items() if shifts else ():
        if seconds := _shift_of(photo, shifts):
            try:
                # A clock that was wrong had the wrong offset too, so the neighbours' is used.
                stamps[photo] = replace(stamp, time=stamp.time + timedelta(seconds=seconds), offset=None)
            except OverflowError as error:
                raise AlbumError(f"shift moves {photo.file} off the calendar") from error
    return stamps


def _from_reset_clocks(stamps: Mapping[Photo, Stamp], shifts: Mapping[str, float]) -> list[Photo]:
    """Photos dated just after a clock's factory date, years before the rest of the album."""
    ordered = sorted(stamps, key=lambda photo: stamps[photo].time)
    times = [stamps[photo].time for photo in ordered]
    breaks = [i for i in range(1, len(times)) if times[i] - times[i - 1] > YEAR]
    reset: list[Photo] = []
    for start, end in zip([0, *breaks], breaks, strict=False):
        first, rest_is_short = times[start], times[-1] - times[breaks[-1]] < YEAR
        is_new_year, is_factory_year = (first.month, first.day) == (1, 1), first.year in RESET_YEARS
        is_one_camera = len({photo.metadata.camera for photo in ordered[start:end]}) == 1
        # An album of one occasion seldom has a stray from such a date; a library may well have.
        is_stray = is_one_camera and rest_is_short and (is_factory_year or (is_new_year and first.hour == 0))
        # A date in a sidecar or a name was set by a person.
        if stamps[ordered[start]].source in ("exif", "video") and (is_stray or (is_new_year and is_factory_year)):
            reset += [photo for photo in ordered[start:end] if _shift_of(photo, shifts) is None]
    return reset


def _borrowed_offsets(stamps: Mapping[Photo, Stamp]) -> dict[Photo, int]:
    """For photos without an offset, that of the nearest photo with one; the same for a whole spell of a camera."""
    offsets = sorted((stamp.time, stamp.offset) for stamp in stamps.values() if stamp.offset is not None)
    lacking = [photo for photo, stamp in stamps.items() if offsets and stamp.offset is None]
    spells: list[list[Photo]] = []
    for photo in sorted(lacking, key=lambda photo: (photo.metadata.camera or "", stamps[photo].time)):
        last = spells[-1][-1] if spells else None
        if not last or last.metadata.camera != photo.metadata.camera or stamps[photo].time - stamps[last].time > SPELL:
            spells.append([])
        spells[-1].append(photo)
    return {photo: _nearest(offsets, stamps[spell[len(spell) // 2]].time)[1] for spell in spells for photo in spell}


def _localised(stamps: Mapping[Photo, Stamp]) -> dict[Photo, Stamp]:
    """Local times for the photos that know only UTC: by place, by the photos around, or as on this machine."""
    in_utc = {photo: stamp for photo, stamp in stamps.items() if stamp.is_utc}
    if not in_utc:
        return {}
    offsets = sorted((s.time - timedelta(seconds=s.offset), s.offset) for s in stamps.values() if s.offset is not None)
    places = sorted((stamp.time, photo.metadata.position) for photo, stamp in stamps.items() if photo.metadata.position)
    local = {}
    for photo, stamp in in_utc.items():
        offset = _zone_offset(photo.metadata.position, stamp.time) if photo.metadata.position else None
        if offset is None and offsets and abs((near := _nearest(offsets, stamp.time))[0] - stamp.time) < ZONE_HOLDS:
            offset = near[1]
        if offset is None and places and abs((at := _nearest(places, stamp.time))[0] - stamp.time) < ZONE_HOLDS:
            offset = _zone_offset(at[1], stamp.time)
        if offset is None:
            offset = _seconds(max(stamp.time, _EPOCH + YEAR).replace(tzinfo=UTC).astimezone())
        local[photo] = Stamp(stamp.time + timedelta(seconds=offset), offset, stamp.source)
    return local


def _zone_offset(position: tuple[float, float], utc: datetime) -> int | None:
    from tzfpy import get_tz

    latitude, longitude = position
    try:
        return _seconds(utc.replace(tzinfo=UTC).astimezone(ZoneInfo(get_tz(longitude, latitude))))
    except (ZoneInfoNotFoundError, ValueError):
        return None


def _seconds(time: datetime) -> int:
    return int((time.utcoffset() or timedelta()).total_seconds())


def _nearest(timeline: Sequence[tuple[datetime, T]], time: datetime) -> tuple[datetime, T]:
    after = bisect_left(timeline, time, key=lambda item: item[0])
    return min(timeline[max(0, after - 1) : after + 1], key=lambda item: abs(item[0] - time))
