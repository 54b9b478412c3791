"""Keeping the home town out of what is published. A town is named only on evidence that it is not home."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np

from album_caption.album import Album, Photo, Place
from album_caption.errors import UsageError
from album_caption.events.trips import AWAY_KM, HOME_WEEKS, WEEK, home_of, instants_of, points_of
from album_caption.export.names import out_name
from album_caption.photos.gazetteer import Town, best_known_town, nearest_town, plain, to_points, towns_named

TRAVEL = ("city_trip", "road_trip", "nature_trip", "architecture", "hiking", "camping", "beach", "ski", "cruise")
LONGEST_NAME, SHORTEST_OTHER_NAME = 6, 4
"""In words, and in letters: the shorter of a town's other names are airport codes."""

_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")
_GONE = "\0"


@dataclass(frozen=True, slots=True)
class Secrets:
    """Names that a text must lose, in any case and with or without accents."""

    names: frozenset[str] = frozenset()
    other_names: frozenset[str] = frozenset()
    """Only what a person typed can hold these: "Lisboa" for Lisbon."""

    def scrub(self, text: str, *, is_prose: bool = False) -> str:
        """In prose a name has a capital, so that a woman may still be reading in an album from Reading."""
        names = self.names if is_prose else self.names | self.other_names
        words, parts, done = list(_WORD.finditer(text)), [], 0
        for index, first in enumerate(words):
            if first.start() < done or (is_prose and first[0].islower()):
                continue
            ends = (last.end() for last in reversed(words[index : index + LONGEST_NAME]))
            spans = ((end, plain(text[first.start() : end]).strip("0123456789")) for end in ends)
            if end := next((end for end, name in spans if name in names), 0):
                parts, done = [*parts, text[done : first.start()], _GONE], end
        return _mended("".join(parts) + text[done:]) if parts else text

    def scrub_album(self, album: Album) -> Album:
        def prose(text: str) -> str:
            return self.scrub(text, is_prose=True)

        def place(old: Place | None) -> Place | None:
            return replace(old, name=name) if old and (name := self.scrub(old.name)) else None

        events = tuple(
            replace(
                event,
                place=place(event.place),
                description=prose(event.description),
                key_photos=tuple(replace(key, caption=prose(key.caption)) for key in event.key_photos),
            )
            for event in album.events
        )
        title = self.scrub(album.title)
        return replace(
            album,
            events=events,
            place=place(album.place),
            title=title[:1].upper() + title[1:] or "Photos",
            description=prose(album.description),
            tags=tuple(tag for tag in album.tags if self.scrub(tag) == tag),
        )


@dataclass(frozen=True, slots=True)
class Public:
    """An album that is fit to publish."""

    album: Album
    secrets: Secrets
    in_names: Secrets
    """What the names of its files must lose: people too."""

    @property
    def out_name(self) -> str:
        # Hugo and sigal pass over a name that starts with a dot.
        shown = self.in_names.scrub(self.album.folder.resolve().name).lstrip(".")
        return out_name(self.album.folder, shown or "album")

    def is_named(self, name: str) -> bool:
        """Whether `out_name` may once have been this. The hash alone is too short to tell."""
        words = map(plain, _WORD.findall(name.rpartition("-")[0]))
        return all(word in plain(self.album.folder.resolve().name) or word == "album" for word in words)


def _mended(text: str) -> str:
    """The sentence without the holes, and without the little words that led to them."""
    text = re.sub(f"{_GONE} and (?=[{_GONE}A-ZÀ-Þ])| and (?={_GONE})", "", text)
    text = re.sub(
        f"(?i)(?:, (?=\\w+ {_GONE},))?(?:\\b(?:in|near|at|to|from|of|around) )?{_GONE}(?:['\u2019]s)?", "", text
    )
    text = re.sub(r"(?:These photos were|This photo was) taken ?\.", "", text)
    return re.sub(r" (?=[,.:])|(?<=[,:]) ?[,:]", "", " ".join(text.split())).strip(" ,:-_")


class Homes:
    """Where the owner lives: as they say, and as the photos of a long folder show."""

    def __init__(self, named: Sequence[str] = ()) -> None:
        self._named = [name.partition(",")[0].strip() for name in named]
        self._points = [point for name in self._named for point in _locate(name)]
        self._weeks, self._seen = np.empty(0), np.empty((0, 3))
        self._shown: np.ndarray | None = None

    def learn(self, photos: Iterable[Photo]) -> None:
        """From all that is in the folder, of which an album may be a part. Earlier folders are forgotten."""
        placed = [photo for photo in photos if photo.facts.position and photo.instant is not None]
        instants, self._seen = instants_of(placed), points_of(placed)
        self._weeks, self._shown = instants // WEEK, home_of(instants, self._seen)

    def secrets(self, album: Album) -> tuple[Secrets, list[str]]:
        """What the album must not say; and of that, the towns that are hidden only for lack of evidence."""
        spots = {
            ((round(photo.facts.position[0], 2), round(photo.facts.position[1], 2)), event.vote.name in TRAVEL)
            for event in album.events
            for photo in event.photos
            if photo.facts.position
        }
        hidden = [spot for spot, is_travel in spots if not self._is_away(spot, is_travel)]
        towns = {town for spot in hidden for town in (best_known_town(spot), nearest_town(spot))}
        names = {*self._named, *(town.name for town in towns)}
        others = {name for town in towns for name in town.other_names.split("|")}
        others = {name for name in map(plain, others) if len(name) >= SHORTEST_OTHER_NAME or not name.isascii()}
        doubted = [] if self._points or self._shown is not None else [best_known_town(spot).name for spot in hidden]
        return Secrets(frozenset(map(plain, names)), frozenset(others)), sorted(set(doubted))

    def _is_away(self, spot: tuple[float, float], is_travel: bool) -> bool:
        point = to_points(np.array(spot))
        homes = [*self._points, *([] if self._shown is None else [self._shown])]
        if not homes:
            return is_travel and _is_in_another_zone(best_known_town(spot))
        # People move, and some have two homes.
        weeks = np.unique(self._weeks[np.linalg.norm(self._seen - point, axis=1) < AWAY_KM])
        return len(weeks) < HOME_WEEKS and bool(np.linalg.norm(np.array(homes) - point, axis=1).min() > AWAY_KM)


def _locate(name: str) -> Iterator[np.ndarray]:
    if not len(points := towns_named(name)):
        raise UsageError(f"home must be a town of 15,000 people or more, not {name!r}; name the nearest one")
    return iter(points)


def _is_in_another_zone(town: Town) -> bool:
    """Whether its clocks differ from this machine's in winter and in summer. A server on UTC could be anywhere."""
    days = [datetime(datetime.now().year, month, 15) for month in (1, 7)]
    here = [day.astimezone().utcoffset() for day in days]
    return any(here) and all(ZoneInfo(town.zone).utcoffset(day) != own for day, own in zip(days, here, strict=True))
