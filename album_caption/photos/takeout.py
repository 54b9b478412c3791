"""The facts in the JSON file that Google Takeout, or Ente after its example, writes for a photo."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from album_caption.photo import Metadata, Precision, Region, Stamp
from album_caption.photos import parsing
from album_caption.photos.dates import covers, from_unix, offset_between
from album_caption.photos.merge import merge_peers
from album_caption.photos.regions import clean_name
from album_caption.photos.sidecar_files import parse_json

SAME_MOMENT_SECONDS = 10
"""How far Google's time for a photo may be from the camera's, zones aside, without anyone having changed it."""
UPLOAD_SECONDS = 120
SAME_ZONE = timedelta(days=2)
"""After a correction of less than this, the camera's offset still holds."""


@dataclass(frozen=True, slots=True)
class Takeout:
    metadata: Metadata
    uploaded: Stamp | None = None
    """Where Google found no date it gives that of the upload, which is kept here and not in `metadata`."""


def read_takeout(data: bytes, is_from_ente: bool = False) -> Takeout:
    """Parse the file. One that is not about a photo, such as another program's, gives no facts."""
    record = parse_json(data)
    # To Ente, a photo's creation is when it was taken. To Google, it is the upload.
    if not isinstance(record, dict) or not ("photoTakenTime" in record or (is_from_ente and "creationTime" in record)):
        return Takeout(Metadata())
    taken, created = _stamp(record.get("photoTakenTime")), _stamp(record.get("creationTime"))
    # `geoData` is where the photo is now shown, which the owner may have corrected.
    places = [_fields(record.get(key)) for key in ("geoData", "geoDataExif")]
    place = next((place for place in places if _position(place)), {})
    metadata = Metadata(
        stamp=(taken or created) if is_from_ente else taken,
        position=_position(place),
        altitude=parsing.altitude(place.get("altitude")) or None,
        favourite=record.get("favorited") is True,
        rejected=any(record.get(mark) is True for mark in ("archived", "trashed", "inLockedFolder")),
        people=_people(record.get("people")),
        captions=parsing.captions(record.get("description"), record.get("caption")),
    )
    if not is_from_ente and taken and created and abs((taken.time - created.time).total_seconds()) < UPLOAD_SECONDS:
        return Takeout(replace(metadata, stamp=None), uploaded=taken)
    return Takeout(metadata)


def with_takeout(own: Metadata, takeout: Metadata) -> Metadata:
    """Add Takeout's facts to the file's own. Its date wins only if the owner has changed it."""
    merged = merge_peers(own, takeout)
    if not own.stamp or not takeout.stamp:
        return merged
    if not _is_corrected(own.stamp, takeout.stamp, SAME_MOMENT_SECONDS + (own.seconds or 0)):
        # For a bare day or year Google makes up the rest.
        return replace(merged, stamp=own.stamp)
    stamp = takeout.stamp
    if own.stamp.offset is not None and abs(stamp.time - own.stamp.time) < SAME_ZONE:
        stamp = Stamp(stamp.time + timedelta(seconds=own.stamp.offset), own.stamp.offset, stamp.source)
    return replace(merged, stamp=stamp, gps_time=None)


def _is_corrected(own: Stamp, takeout: Stamp, slack_seconds: float) -> bool:
    """Google guesses the zone of a camera's clock, so a difference that a zone explains is no correction."""
    if own.is_vague:
        # Google passes over such a date, and repeats that of the scan.
        return False
    if own.precision is Precision.DAY:
        return not covers(own, takeout)
    return offset_between(own.time, takeout.time, slack_seconds) is None


def _fields(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _stamp(value: object) -> Stamp | None:
    seconds = str(_fields(value).get("timestamp"))
    return from_unix(float(seconds), "takeout") if re.fullmatch(r"-?[0-9]{1,12}(\.[0-9]+)?", seconds) else None


def _position(place: dict[str, Any]) -> tuple[float, float] | None:
    return parsing.position(place.get("latitude"), place.get("longitude"))


def _people(listed: object) -> tuple[Region, ...]:
    if not isinstance(listed, list):
        return ()
    names = (clean_name(_fields(person).get("name")) for person in listed)
    return tuple(Region(name) for name in names if name)
