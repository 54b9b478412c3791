"""Ranking a library's albums for a viewer, and learning from many viewers' likes."""

from os import PathLike
from pathlib import Path
from typing import Any

from album_caption.api.photos import Paths
from album_caption.learn.taste.results import LearnedTaste, Recommendation
from album_caption.options import Options, check_top, combine
from album_caption.session import SHARED, Session
from album_caption.settings import album_options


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
    """Rank the `top` albums for one who liked these. Albums are named by their path in the library."""
    from album_caption.learn.taste.album_names import find_liked
    from album_caption.learn.taste.albums import list_albums, read_albums
    from album_caption.learn.taste.ranking import rank_albums
    from album_caption.learn.taste.recommender import Taste

    check_top(top)
    library = Path(library)
    if isinstance(liked, str | PathLike):
        liked = [liked]
    chosen = combine(options, fields)
    listing = list_albums(library, album_options(library, chosen), session.cache, session.progress)
    liked_names = find_liked(library, list(listing), liked)
    learned = Taste.load(Path(taste)) if taste else Taste.untrained()
    if taste and listing.keys().isdisjoint(learned.albums):
        session.progress.note(f"{taste} knows none of the albums in {library}, so they are ranked by content alone")
    models = session.models(chosen.machine)
    names, content = read_albums(library, listing, models, session.cache, session.progress, learned.network.centres)
    return rank_albums(library, names, content, liked_names, learned, top)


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
    from album_caption.learn.taste.likes import read_likes, usable_likes
    from album_caption.learn.taste.recommender import TASTE, Taste

    TASTE.check_target(Path(taste))
    library = Path(library)
    chosen = combine(options, fields)
    listing = list_albums(library, album_options(library, chosen), session.cache, session.progress)
    histories = read_likes(Path(likes), list(listing), session.progress)
    # This is checked before the long wait for the albums too.
    usable_likes(Path(likes), histories, listing.keys())
    names, content = read_albums(library, listing, session.models(chosen.machine), session.cache, session.progress)
    histories = usable_likes(Path(likes), histories, set(names))
    learned = Taste.learn(names, content, histories, seed, session.progress)
    learned.save(Path(taste))
    return LearnedTaste(users=len(histories), likes=sum(map(len, histories)), albums=len(learned.albums))
