"""Finding each photo's time zone, and telling its time as the clocks of that place showed it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from statistics import median
from typing import Generic, TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from album_caption.photo import Photo, Stamp
from album_caption.photos.dates import offset_between
from album_caption.photos.name_dates import date_in_name

T = TypeVar("T")
Stamps = Mapping[Photo, Stamp]

ZONE_HOLDS = timedelta(days=2)
"""How long another photo's time zone is taken to hold for one that has none."""
TOGETHER = timedelta(hours=3)
"""Two cameras that took photos within this time of each other were in the same zone."""
SPELL = timedelta(hours=8)
"""A camera's photos with no longer pause between them are one spell, in which nobody set its clock."""
CLOCK_SLACK_SECONDS = 120
"""How far a clock may be from GPS time, or a video's name from its header, for the rest to count as an offset."""

_CAMERA_SOURCES = ("exif", "video")
"""An offset from any other source may be that of the computer on which the photo was edited."""


class Timeline(Generic[T]):
    """Values by time."""

    def __init__(self, entries: Iterable[tuple[datetime, T]]) -> None:
        self._entries = sorted(entries)
        self._times = [time for time, _ in self._entries]

    def __bool__(self) -> bool:
        return bool(self._entries)

    def around(self, time: datetime, within: timedelta = timedelta.max) -> list[tuple[timedelta, T]]:
        """Return the entries just before and just after, each with its distance, the nearer one first."""
        after = bisect_left(self._times, time)
        sides = [(abs(at - time), value) for at, value in self._entries[max(0, after - 1) : after + 1]]
        return sorted(side for side in sides if side[0] < within)


def utc_of(stamp: Stamp) -> datetime:
    return stamp.time - timedelta(seconds=stamp.offset or 0)


def offsets_from_gps(stamps: Stamps) -> dict[Photo, Stamp]:
    """Return new stamps with the offset that the GPS times show. A fix may be stale, so most of a spell must agree."""
    fixed = {photo: stamp for photo, stamp in stamps.items() if photo.metadata.gps_time and _is_local_time(stamp)}
    changed: dict[Photo, Stamp] = {}
    for spell in _spells(fixed):
        votes = Counter(_gps_offset(photo, fixed[photo]) for photo in spell)
        offset, count = votes.most_common(1)[0]
        # Some phones write their local time as the GPS time, so an offset of 0 shows nothing.
        if offset and offset % 1800 == 0 and count > len(spell) / 2:
            changed |= {photo: replace(fixed[photo], offset=offset) for photo in spell if fixed[photo].offset is None}
    return changed


def offsets_from_names(stamps: Stamps) -> dict[Photo, Stamp]:
    """Return local stamps for the files that know only UTC but have their local time in their name."""
    changed: dict[Photo, Stamp] = {}
    for photo, stamp in stamps.items():
        named = date_in_name(photo.file.rpartition("/")[2]) if stamp.is_utc else None
        if not named or not _is_local_time(named):
            continue
        # Android names a video when it starts, and writes its header when it ends.
        offset = offset_between(named.time, stamp.time, CLOCK_SLACK_SECONDS)
        if offset is None or offset % 1800:
            start = stamp.time - timedelta(seconds=photo.metadata.seconds or 0)
            offset = offset_between(named.time, start, CLOCK_SLACK_SECONDS)
        if offset is not None:
            # No difference means that the header holds local time, just as well as that the zone is London's.
            changed[photo] = Stamp(named.time, offset or None, stamp.source)
    return changed


def localised(stamps: Stamps) -> dict[Photo, Stamp]:
    """Return local stamps for the photos that know only UTC: by place, by the photos around, or as on this machine."""
    in_utc = {photo: stamp for photo, stamp in stamps.items() if stamp.is_utc}
    if not in_utc:
        return {}
    offsets = Timeline((utc_of(stamp), stamp.offset) for stamp in stamps.values() if stamp.offset is not None)
    places = Timeline(
        (stamp.time, photo.metadata.position) for photo, stamp in stamps.items() if photo.metadata.position
    )
    local = {}
    for photo, stamp in in_utc.items():
        offset = zone_offset(photo.metadata.position, stamp.time)
        if offset is None and (near := offsets.around(stamp.time, ZONE_HOLDS)):
            offset = near[0][1]
        if offset is None and (nearby := places.around(stamp.time, ZONE_HOLDS)):
            offset = zone_offset(nearby[0][1], stamp.time)
        if offset is None:
            # Windows knows no zone before 1970.
            offset = _offset_seconds(max(stamp.time, datetime(1971, 1, 1)).replace(tzinfo=UTC).astimezone())
        local[photo] = _in_zone(stamp, offset)
    return local


def retold(stamps: Stamps, from_utc: Collection[Photo]) -> dict[Photo, Stamp]:
    """Return new stamps for the photos of cameras whose offset is not that of the place, as when left on home time.

    The photos in `from_utc` know their instant for sure, whatever offset they were lent.
    """
    zoned = {photo: stamp for photo, stamp in stamps.items() if stamp.offset is not None}
    if not zoned:
        return {}
    true_offsets = {photo: zone_offset(photo.metadata.position, utc_of(stamp)) for photo, stamp in stamps.items()}
    seen = list(_witnesses(stamps, true_offsets))
    witnesses = Timeline(seen)
    local_times = Timeline((utc + timedelta(seconds=offset), offset) for utc, offset in seen)
    changed: dict[Photo, Stamp] = {}
    for spell in _spells(zoned):
        # A camera that is right wherever it has a position is right between those photos too.
        if any(true_offsets[photo] == zoned[photo].offset for photo in spell):
            spell = [photo for photo in spell if true_offsets[photo] is not None]
        usual = _offset_during([zoned[photo] for photo in spell], witnesses)
        if usual is None:
            usual = _offset_among([zoned[photo] for photo in spell], local_times)
        wrong = {}
        for photo in spell:
            offset = usual if true_offsets[photo] is None else true_offsets[photo]
            if offset is not None and offset != zoned[photo].offset:
                wrong[photo] = offset
        changed |= _corrected(wrong, zoned, witnesses)
        changed |= {photo: _in_zone(zoned[photo], offset) for photo, offset in wrong.items() if photo in from_utc}
    return changed


def borrowed_offsets(stamps: Stamps) -> dict[Photo, int]:
    """Return, for photos without an offset, that of the nearest photo with one. A whole spell gets the same."""
    offsets = Timeline((stamp.time, stamp.offset) for stamp in stamps.values() if stamp.offset is not None)
    if not offsets:
        return {}
    borrowed: dict[Photo, int] = {}
    for spell in _spells({photo: stamp for photo, stamp in stamps.items() if stamp.offset is None}):
        middle = stamps[spell[len(spell) // 2]].time
        borrowed |= dict.fromkeys(spell, offsets.around(middle)[0][1])
    return borrowed


def zone_offset(position: tuple[float, float] | None, utc: datetime) -> int | None:
    """Return the offset in force at that place and moment. The open sea has none, as ships keep their own time."""
    zone = _zone_at(round(position[0], 3), round(position[1], 3)) if position else None
    return _offset_seconds(utc.replace(tzinfo=UTC).astimezone(zone)) if zone else None


@lru_cache(maxsize=4096)
def _zone_at(latitude: float, longitude: float) -> ZoneInfo | None:
    from tzfpy import get_tz

    name = get_tz(longitude, latitude)
    try:
        return None if name.startswith("Etc/") else ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError):
        return None


def _witnesses(stamps: Stamps, true_offsets: Mapping[Photo, int | None]) -> Iterator[tuple[datetime, int]]:
    """Yield the instant and offset of each photo with a position whose clock can be taken to show the local time."""
    for photo, stamp in stamps.items():
        offset = true_offsets[photo]
        if offset is not None and stamp.offset in (offset, None) and not stamp.has_day_only:
            yield stamp.time - timedelta(seconds=offset), offset


def _offset_during(spell: Sequence[Stamp], witnesses: Timeline[int]) -> int | None:
    """Return the offset of the place where a spell was taken, if the witnesses close to it or around it agree."""
    close, enclosing = set(), set()
    for stamp in spell:
        sides = witnesses.around(utc_of(stamp), ZONE_HOLDS)
        close |= {offset for distance, offset in sides if distance < TOGETHER}
        if len(sides) == 2:
            enclosing |= {offset for _, offset in sides}
    offsets = close or enclosing
    return offsets.pop() if len(offsets) == 1 else None


def _offset_among(spell: Sequence[Stamp], local_times: Timeline[int]) -> int | None:
    """Return the offset of the witnesses whose local times lie close on both sides of one of the spell's."""
    for stamp in spell:
        sides = local_times.around(stamp.time, TOGETHER)
        if len(sides) == 2 and sides[0][1] == sides[1][1]:
            return sides[0][1]
    return None


def _corrected(true_offsets: Mapping[Photo, int], stamps: Stamps, witnesses: Timeline[int]) -> dict[Photo, Stamp]:
    """Either the whole clock was left at home, or its owner set the time and forgot the zone."""
    moved = {photo: _in_zone(stamps[photo], offset) for photo, offset in true_offsets.items()}
    relabelled = {photo: replace(stamps[photo], offset=offset) for photo, offset in true_offsets.items()}

    def distance(reading: Stamps) -> float:
        return median(witnesses.around(utc_of(stamp))[0][0].total_seconds() for stamp in reading.values())

    if any(stamps[photo].source not in _CAMERA_SOURCES for photo in true_offsets):
        return relabelled
    if true_offsets and witnesses and distance(relabelled) < min(distance(moved) / 2, TOGETHER.total_seconds()):
        return relabelled
    return moved


def _spells(stamps: Stamps) -> Iterator[list[Photo]]:
    def clock(photo: Photo) -> tuple[str, int]:
        return photo.metadata.camera or "", stamps[photo].offset or 0

    spell: list[Photo] = []
    for photo in sorted(stamps, key=lambda photo: (clock(photo), stamps[photo].time)):
        if spell and (clock(photo) != clock(spell[-1]) or stamps[photo].time - stamps[spell[-1]].time > SPELL):
            yield spell
            spell = []
        spell.append(photo)
    if spell:
        yield spell


def _gps_offset(photo: Photo, stamp: Stamp) -> int | None:
    return offset_between(stamp.time, photo.metadata.gps_time or stamp.time, CLOCK_SLACK_SECONDS)


def _in_zone(stamp: Stamp, offset: int) -> Stamp:
    return Stamp(utc_of(stamp) + timedelta(seconds=offset), offset, stamp.source)


def _is_local_time(stamp: Stamp) -> bool:
    return not stamp.is_utc and not stamp.has_day_only


def _offset_seconds(time: datetime) -> int:
    return int((time.utcoffset() or timedelta()).total_seconds())
