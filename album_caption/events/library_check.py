"""Noticing that a folder which is described as one album holds a whole library."""

from collections.abc import Sequence
from pathlib import Path

from album_caption.events.split import split_events
from album_caption.photo import Photo

LIBRARY_PHOTOS, LIBRARY_TRIPS, LIBRARY_DAYS = 200, 8, 120
"""A folder with at least this many photos, trips and days is taken for a whole library."""
PHOTO_SECONDS, TRIP_SECONDS = 0.07, 1.0
"""What a photo and a trip's key photo take on two fast cores, as measured by benchmarks/speed.py."""


def library_warning(folder: Path, photos: Sequence[Photo], gap: float | None) -> str | None:
    """Return what to tell the user before the long wait, if the folder looks like a library."""
    times = [photo.taken for photo in photos if photo.taken]
    if len(photos) < LIBRARY_PHOTOS or (times and (max(times) - min(times)).days < LIBRARY_DAYS):
        return None
    trips = len({event.trip for event in split_events(photos, gap)})
    if trips < LIBRARY_TRIPS:
        return None
    folders = len({photo.file.rpartition("/")[0] for photo in photos})
    minutes = max(1, round((len(photos) * PHOTO_SECONDS + trips * TRIP_SECONDS) / 60))
    return (
        f"{folder} looks like a whole library: {len(photos)} photos, {trips} trips or occasions, {folders} "
        f"folder(s). Describing it as one album takes about {minutes} min on two cores, less if cached. "
        "--by trip makes an album of each trip, and --by folder of each folder."
    )
