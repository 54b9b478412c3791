"""Finding photos, videos and albums in a library, by a text or by an example."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from album_caption.api.photos import Paths
from album_caption.errors import UsageError
from album_caption.options import AlbumOptions, Options, check_choice, check_top, combine
from album_caption.photo import Photo, Skipped
from album_caption.photos.scan import check_folder, scan, scan_paths
from album_caption.session import SHARED, Session
from album_caption.settings import album_options

if TYPE_CHECKING:
    from album_caption.retrieval.index import Index, Method, Query

By = Literal["meaning", "objects", "details"]
Kind = Literal["files", "photos", "videos", "albums"]

TOP = 10


@dataclass(frozen=True, slots=True)
class Match:
    file: str
    """A photo, a video or an album's folder, as reached from the library's path."""
    score: float


@dataclass(frozen=True, slots=True)
class Matches:
    query: str
    matches: tuple[Match, ...]
    """The best first."""
    skipped: tuple[Skipped, ...] = ()
    """The library's files that cannot be read, and so were not searched."""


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
    """What in the library best fits the text. New and changed photos are indexed first.

    Other keyword arguments are fields of `Options`, of which `exclude` and `device` matter here.
    """
    from album_caption.retrieval.index import Method, open_index
    from album_caption.retrieval.meaning import Meaning, products
    from album_caption.retrieval.ranking import rank_albums, rank_files

    check_top(top)
    check_choice("find", find, Kind)
    # Bytes that are not UTF-8 reach us as characters that the tokenizer refuses.
    if not (words := " ".join(text.encode(errors="ignore").decode().split())):
        raise UsageError("give a few words to search for")
    chosen = combine(options, fields)
    settings = album_options(Path(library), chosen)
    models = session.models(chosen.machine)
    index = open_index(Path(library), settings.exclude, Meaning(models, session.cache, session.progress))
    (query,) = models.embed_queries([words])
    scores = products(index.rows, query.astype("float32"))
    ranked = rank_albums(index, scores, Method.album_power) if find == "albums" else rank_files(index, scores, find)
    return _matches(text, index, islice(ranked, min(top, len(scores))))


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
    """For each photo, video or folder, what in the library is most like it, or why it cannot be read.

    Unless `find` says otherwise, a file finds files and a folder finds albums. Otherwise as `search`.
    """
    from album_caption.retrieval.details import Details
    from album_caption.retrieval.index import open_index
    from album_caption.retrieval.meaning import Meaning
    from album_caption.retrieval.objects import Objects
    from album_caption.retrieval.ranking import rank_albums, rank_files

    check_top(top)
    check_choice("by", by, By)
    check_choice("find", find or "files", Kind)
    check_folder(Path(library))
    chosen = combine(options, fields)
    settings = album_options(Path(library), chosen)
    methods: dict[str, type[Method]] = {"meaning": Meaning, "objects": Objects, "details": Details}
    method, index = methods[by](session.models(chosen.machine), session.cache, session.progress), None
    for path in map(Path, [paths] if isinstance(paths, str | PathLike) else paths):
        # The example is read first, so that a wrong one is told before a long wait for the index.
        if isinstance(photos := _read(path, settings, session), Skipped):
            yield photos
            continue
        index = index or open_index(Path(library), settings.exclude, method)
        if isinstance(query := _query(path, photos, index, method), Skipped):
            yield query
            continue
        kind = find or ("albums" if path.is_dir() else "files")
        if kind == "albums":
            ranked = rank_albums(index, method.scores(index, query), method.album_power, query.own)
        else:
            ranked = rank_files(index, method.refined(index, query), kind, query.own)
        yield _matches(path.as_posix(), index, islice(ranked, min(top, len(index.files))))


def _read(path: Path, settings: AlbumOptions, session: Session) -> list[Photo] | Skipped:
    """A folder stands for the photos directly in it, or if it has none, for all under it."""
    from album_caption.photos.read import read_photos
    from album_caption.retrieval.index import one_per_shot

    found = list(scan(path, settings.exclude, inside="")) if path.is_dir() else []
    read = list(read_photos(found or scan_paths([path], settings.exclude), session.cache, session.progress))
    photos = one_per_shot(item for item in read if isinstance(item, Photo))
    return photos or _unusable(path, [item for item in read if isinstance(item, Skipped)])


def _query(path: Path, photos: list[Photo], index: "Index", method: "Method") -> "Query | Skipped":
    import numpy as np

    from album_caption.retrieval.index import Query

    copies = {photo: index.positions.get(photo.fingerprint, []) for photo in photos}
    rows, skipped = method.rows([photo for photo in photos if not copies[photo]])
    rows |= {photo: index.rows[positions[0]] for photo, positions in copies.items() if positions}
    if not rows:
        return _unusable(path, skipped)
    own = [n for photo in photos for n in copies[photo] if index.photo(n).path.resolve() == photo.path.resolve()]
    return Query(list(rows), np.array(list(rows.values())), own)


def _unusable(path: Path, skipped: list[Skipped]) -> Skipped:
    return Skipped(path.as_posix(), "no readable photos in it" if path.is_dir() else skipped[0].reason)


def _matches(query: str, index: "Index", ranked: Iterable[tuple[str, float]]) -> Matches:
    matches = tuple(Match((index.library / file).as_posix(), round(score, 4)) for file, score in ranked)
    skipped = tuple(replace(item, file=(index.library / item.file).as_posix()) for item in index.skipped)
    return Matches(query, matches, skipped)
