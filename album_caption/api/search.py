"""Finding photos, videos and albums in a library, by a text or by an example."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from album_caption.api.photos import Paths
from album_caption.options import Options, check_choice, check_top, combine
from album_caption.photo import Skipped
from album_caption.photos.scan import check_folder
from album_caption.retrieval.matches import By, Kind, Matches
from album_caption.session import SHARED, Session
from album_caption.settings import album_options

TOP = 10


def search(
    text: str,
    library: str | PathLike[str],
    options: Options | None = None,
    *,
    find: Kind = "files",
    top: int = TOP,
    session: Session = SHARED,
    **fields: Any,
) -> Matches:
    """Find what in the library best fits the text. New and changed photos are indexed first.

    Other keyword arguments are fields of `Options`, of which `exclude` and `device` matter here.
    """
    from album_caption.retrieval.meaning import Meaning
    from album_caption.retrieval.queries import search_by_text

    check_top(top)
    check_choice("find", find, Kind)
    chosen = combine(options, fields)
    settings = album_options(Path(library), chosen)
    method = Meaning(session.models(chosen.machine), session.cache, session.progress)
    return search_by_text(text, Path(library), settings, method, find, top)


def similar(
    paths: Paths,
    library: str | PathLike[str],
    options: Options | None = None,
    *,
    by: By = "meaning",
    find: Kind | None = None,
    top: int = TOP,
    session: Session = SHARED,
    **fields: Any,
) -> Iterator[Matches | Skipped]:
    """Yield, for each photo, video or folder, what in the library is most like it, or why it cannot be read.

    Unless `find` says otherwise, a file finds files and a folder finds albums. Otherwise as `search`.
    """
    from album_caption.retrieval.queries import METHODS, search_by_examples

    check_top(top)
    check_choice("by", by, By)
    check_choice("find", find or "files", Kind)
    check_folder(Path(library))
    if isinstance(paths, str | PathLike):
        paths = [paths]
    chosen = combine(options, fields)
    settings = album_options(Path(library), chosen)
    method = METHODS[by](session.models(chosen.machine), session.cache, session.progress)
    yield from search_by_examples(map(Path, paths), Path(library), settings, method, find, top)
