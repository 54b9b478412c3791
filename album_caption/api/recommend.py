"""Ranking a library's albums for a viewer, and learning from many viewers' likes."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

from album_caption.api.photos import Paths
from album_caption.errors import AlbumError, UsageError
from album_caption.options import Options, check_top, combine
from album_caption.session import SHARED, Session
from album_caption.settings import album_options


@dataclass(frozen=True, slots=True)
class Recommendation:
    album: str
    score: float
    """Higher is better. Only the scores of one call can be compared."""
    because: str
    """The liked album that gave most of the score."""


@dataclass(frozen=True, slots=True)
class LearnedTaste:
    users: int
    likes: int
    albums: int
    """How many have a like."""


def recommend(
    library: str | PathLike[str],
    liked: Paths,
    taste: str | PathLike[str] | None = None,
    options: Options | None = None,
    *,
    top: int = 10,
    session: Session = SHARED,
    **fields: Any,
) -> list[Recommendation]:
    """The `top` albums for one who liked these, best first. Albums are named by their path in the library."""
    from album_caption.learn.taste.albums import list_albums, read_albums
    from album_caption.learn.taste.recommender import Taste

    check_top(top)
    library = Path(library)
    chosen = combine(options, fields)
    settings = album_options(library, chosen)
    listing = list_albums(library, settings.exclude)
    mine = _find_liked(library, list(listing), [liked] if isinstance(liked, str | PathLike) else liked)
    learned = Taste.load(Path(taste)) if taste else Taste.untrained()
    if taste and listing.keys().isdisjoint(learned.albums):
        session.progress.note(f"{taste} knows none of the albums in {library}, so they are ranked by content alone")
    models = session.models(chosen.machine)
    names, content = read_albums(library, listing, models, session.cache, session.progress, learned.network.centres)
    places = {name: place for place, name in enumerate(names)}
    if lost := sorted(mine - places.keys()):
        raise AlbumError(f"no readable photos in {library / lost[0]}")
    albums = learned.encode(names, content.to(models.training_device()))
    scores, reasons = learned.network.rank(*albums, sorted(places[name] for name in mine))

    def shown(place: int) -> str:
        return (library / names[place]).as_posix()

    order = [place for place in scores.argsort(descending=True, stable=True).tolist() if names[place] not in mine]
    return [Recommendation(shown(p), round(float(scores[p]), 4), shown(int(reasons[p]))) for p in order[:top]]


def learn_taste(
    likes: str | PathLike[str],
    library: str | PathLike[str],
    taste: str | PathLike[str],
    options: Options | None = None,
    *,
    seed: int = 0,
    session: Session = SHARED,
    **fields: Any,
) -> LearnedTaste:
    """Learn from a table of `user`, `album` and `time`, and write the file `taste`."""
    from album_caption.learn.taste.albums import list_albums, read_albums
    from album_caption.learn.taste.likes import read_likes
    from album_caption.learn.taste.recommender import TASTE, Taste

    TASTE.check_target(Path(taste))
    library = Path(library)
    chosen = combine(options, fields)
    settings = album_options(library, chosen)
    listing = list_albums(library, settings.exclude)
    histories = _check_pairs(read_likes(Path(likes), list(listing), session.progress), likes)
    models = session.models(chosen.machine)
    names, content = read_albums(library, listing, models, session.cache, session.progress)
    readable = set(names)
    histories = _check_pairs([[name for name in history if name in readable] for history in histories], likes)
    learned = Taste.learn(names, content.to(models.training_device()), histories, seed, session.progress)
    learned.save(Path(taste))
    return LearnedTaste(sum(map(bool, histories)), sum(map(len, histories)), len(learned.albums))


def _check_pairs(histories: list[list[str]], likes: object) -> list[list[str]]:
    if max(map(len, histories)) < 2:
        raise AlbumError(f"nobody in {likes} liked two albums, so there is nothing to learn; recommend works without")
    return histories


def _find_liked(library: Path, albums: list[str], liked: Sequence[str | PathLike[str]]) -> set[str]:
    """Each is a path in the library, or from the working folder as a shell completes it."""
    from album_caption.learn.taste.likes import Names

    if not liked:
        raise UsageError("name at least one liked album")
    names, found = Names(albums), set()
    for text in (os.fspath(album) for album in liked):
        path, root = Path(text).resolve(), library.resolve()
        within = names.find(str(path.relative_to(root))) if path.is_relative_to(root) else None
        linked = (name for name in albums if (root / name).resolve() in (path, (root / text).resolve()))
        if not (name := within or names.find(text) or next(linked, None)):
            close = "".join(f"; did you mean {match}?" for match in get_close_matches(text, albums, 1))
            raise AlbumError(f"{library} has no album {text}{close or '; an album is a folder with photos in it'}")
        found.add(name)
    return found
