"""Keeping the home town out of what is published. A town is named only on evidence that it is not home."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np

from album_caption.album import Album
from album_caption.errors import UsageError
from album_caption.events.trips import AWAY_KM, HOME_WEEKS, WEEK, home_of, instants_of, points_of
from album_caption.photo import Photo
from album_caption.photos import parsing
from album_caption.places.gazetteer import Town, best_known_town, nearest_town, to_points, towns_named
from album_caption.spelling import fold
from album_caption.story.audience import Audience

TRAVEL = ("city_trip", "road_trip", "nature_trip", "architecture", "hiking", "camping", "beach", "ski", "cruise")
SHORTEST_OTHER_NAME = 4
"""In letters: the shorter of a town's other names are airport codes."""

Spot = tuple[float, float]


class Homes:
    """Where the owner lives: as they say, and as the photos of a long folder show."""

    def __init__(self, named: Sequence[str] = ()) -> None:
        self._named = named
        self._points = [point for name in named for point in _locate(name)]
        self._named_spots = {
            (math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(y, x))) for x, y, z in self._points
        }
        self.learn(())

    def learn(self, photos: Iterable[Photo]) -> None:
        """From a library, of which an album may be a part. Earlier ones are forgotten."""
        placed = [photo for photo in photos if photo.metadata.position and photo.instant is not None]
        instants, self._seen = instants_of(placed), points_of(placed)
        self._weeks, shown = instants // WEEK, home_of(instants, self._seen)
        nearest = [] if shown is None else [placed[np.linalg.norm(self._seen - shown, axis=1).argmin()]]
        self._shown = _spots(nearest)

    def withhold(self, album: Album, audience: Audience) -> Audience:
        """The audience, with every place withheld that may be home."""
        spots = _spots(album.photos)
        private = {spot for spot in spots if not self._may_name(spot, album)} | self._shown
        towns = {town for spot in private | self._named_spots for town in (best_known_town(spot), nearest_town(spot))}
        names = frozenset([*(name.strip() for name in self._named), *(town.name for town in towns)])
        withheld = frozenset(place for place in album.all_places if place.name in names)
        return replace(audience, places=withheld, towns=names, other_town_names=_other_names(towns))

    @property
    def is_known(self) -> bool:
        """Whether anything says where home is. If not, places are withheld for lack of evidence."""
        return bool(self._points or self._shown)

    def _may_name(self, spot: Spot, album: Album) -> bool:
        if not self.is_known:
            return _is_travel(album) and _is_in_another_zone(best_known_town(spot))
        return self._is_away(spot, np.array([*self._points, *(to_points(np.array(home)) for home in self._shown)]))

    def _is_away(self, spot: Spot, homes: np.ndarray) -> bool:
        point = to_points(np.array(spot))
        if np.linalg.norm(homes - point, axis=1).min() <= AWAY_KM:
            return False
        # People move, and some have two homes.
        return len(np.unique(self._weeks[np.linalg.norm(self._seen - point, axis=1) < AWAY_KM])) < HOME_WEEKS


def _other_names(towns: Iterable[Town]) -> frozenset[str]:
    names = (name for known in {town.other_names for town in towns} for name in known.split("|"))
    return frozenset(name for name in names if len(fold(name)) >= SHORTEST_OTHER_NAME or not fold(name).isascii())


def _spots(photos: Iterable[Photo]) -> set[Spot]:
    positions = filter(None, (photo.metadata.position for photo in photos))
    return {(round(latitude, 2), round(longitude, 2)) for latitude, longitude in positions}


def _locate(name: str) -> np.ndarray:
    if re.fullmatch(r"[-+\d. ]+,[-+\d. ]+", name) and (position := parsing.position(*name.split(","))):
        return to_points(np.array([position]))
    if not fold(name) or not len(points := towns_named(name.strip())):
        expected = "the name alone of a town of 15,000 people or more, or a position such as 38.7,-9.1"
        raise UsageError(f"home must be {expected}, not {name!r}")
    return points


def _is_travel(album: Album) -> bool:
    """A laptop abroad has another zone than home, so the zone alone is no evidence."""
    travelling = sum(len(event.photos) for event in album.events if event.vote.name in TRAVEL)
    return album.vote.name in TRAVEL or 2 * travelling > len(album.photos)


def _is_in_another_zone(town: Town) -> bool:
    """Whether its clocks differ from this machine's in winter and in summer. A server on UTC could be anywhere."""
    days = [datetime(datetime.now().year, month, 15) for month in (1, 7)]
    here = [day.astimezone().utcoffset() for day in days]
    return any(here) and all(ZoneInfo(town.zone).utcoffset(day) != own for day, own in zip(days, here, strict=True))
