"""Learning the user's own tags, and suggesting them."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from album_caption.errors import AlbumError, UsageError
from album_caption.learn.tags.results import LearnedTags, Suggestion
from album_caption.options import Options, check_top, combine
from album_caption.photo import Skipped
from album_caption.session import SHARED, Session
from album_caption.settings import album_options

LAYERS = 0
"""The number of co-attention layers. On the validation split of benchmarks/tags.py, none does as well as any."""
MAX_LAYERS = 3


def learn_tags(
    source: str | PathLike[str],
    tagger: str | PathLike[str],
    options: Options | None = None,
    *,
    layers: int = LAYERS,
    seed: int = 0,
    names: Sequence[str] = (),
    not_names: Sequence[str] = (),
    session: Session = SHARED,
    **fields: Any,
) -> LearnedTags:
    """Learn from a folder of photos with keywords, or from a list of them, and write the file `tagger`.

    `names` and `not_names` overrule the guess at which tags name a person, place or date.
    """
    from album_caption.learn.tags.posts import check_tagged, read_posts

    if not 0 <= layers <= MAX_LAYERS:
        raise UsageError(f"layers must be from 0 to {MAX_LAYERS}, not {layers}")
    source = Path(source)
    chosen = combine(options, fields)
    posts, skipped = read_posts(source, album_options(source, chosen), session.cache, session.progress)
    check_tagged(source, posts, skipped, [*names, *not_names])

    # torch is imported only once the input has passed its checks.
    from album_caption.learn.tags.learning import correct_names, learn_tagger, summarise
    from album_caption.learn.tags.tagger import TAGGER

    TAGGER.check_target(Path(tagger))
    models = session.models(chosen.machine)
    learned, used, unreadable = learn_tagger(source, posts, layers, seed, models, session.progress)
    learned = correct_names(learned, names, not_names)
    learned.save(Path(tagger))
    return summarise(learned, used, skipped + unreadable)


def suggest_tags(
    source: str | PathLike[str],
    tagger: str | PathLike[str],
    options: Options | None = None,
    *,
    top: int = 5,
    session: Session = SHARED,
    **fields: Any,
) -> Iterator[Suggestion | Skipped]:
    """Yield the `top` likeliest tags for a photo, or for each of a folder or list. Its own tags play no part."""
    from album_caption.learn.tags.posts import read_posts
    from album_caption.learn.tags.suggesting import suggest
    from album_caption.learn.tags.tagger import Tagger

    check_top(top)
    chosen = combine(options, fields)
    source = Path(source)
    learned = Tagger.load(Path(tagger))
    posts, skipped = read_posts(source, album_options(source, chosen), session.cache, session.progress)
    if not posts and not skipped:
        raise AlbumError(f"no photos in {source}")
    yield from skipped
    yield from suggest(posts, learned, top, session.models(chosen.machine))
