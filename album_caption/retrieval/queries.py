"""Answering a text or an example with the best matches in a library."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from album_caption.errors import UsageError
from album_caption.hiding.library import withheld_in
from album_caption.options import AlbumOptions
from album_caption.photo import Photo, Skipped
from album_caption.photos.read import read_photos
from album_caption.photos.scan import scan, scan_paths
from album_caption.photos.sorting import photos_and_skipped
from album_caption.retrieval.details import Details
from album_caption.retrieval.index import Index, Method, Query
from album_caption.retrieval.indexing import one_per_shot, open_index
from album_caption.retrieval.matches import By, Kind, Match, Matches
from album_caption.retrieval.meaning import Meaning, dot_products
from album_caption.retrieval.objects import Objects
from album_caption.retrieval.own_words import with_own_words
from album_caption.retrieval.ranking import Ranked, rank_albums, rank_files

METHODS: dict[By, type[Method]] = {"meaning": Meaning, "objects": Objects, "details": Details}


def search_by_text(text: str, library: Path, options: AlbumOptions, method: Meaning, find: Kind, top: int) -> Matches:
    # Bytes that are not UTF-8 reach us as characters that the tokenizer refuses.
    words = text.encode(errors="ignore").decode().split()
    if not words:
        raise UsageError("give a few words to search for")
    index = open_index(library, options, method)
    (embedding,) = method.models.embed_queries([" ".join(words)])
    scores = dot_products(index.rows, embedding.astype(np.float32))
    scores = with_own_words(scores, " ".join(words), index, for_albums=find == "albums")
    if find == "albums":
        return _matches(text, index, rank_albums(index, scores, method.album_power), top)
    return _matches(text, index, rank_files(index, scores, find), top)


def search_by_examples(
    paths: Iterable[Path], library: Path, options: AlbumOptions, method: Method, find: Kind | None, top: int
) -> Iterator[Matches | Skipped]:
    index = None
    for path in paths:
        # The example is read first, so that a wrong one is reported before a long wait for the index.
        photos = _read_example(path, options, method)
        if isinstance(photos, Skipped):
            yield photos
            continue
        if index is None:
            index = open_index(library, options, method)
        query = _make_query(path, photos, index, method)
        if isinstance(query, Skipped):
            yield query
            continue
        if find == "albums" or (find is None and path.is_dir()):
            ranked = rank_albums(index, method.scores(index, query), method.album_power, query.own)
        else:
            ranked = rank_files(index, method.reranked_scores(index, query), find or "files", query.own)
        yield _matches(path.as_posix(), index, ranked, top)


def _read_example(path: Path, options: AlbumOptions, method: Method) -> list[Photo] | Skipped:
    """Read a file, or the shown photos of a folder: those directly in it, or if it has none, all under it."""
    if path.is_dir():
        found = list(scan(path, options.exclude, inside="")) or list(scan(path, options.exclude))
        withheld = withheld_in(path, found, method.cache, method.progress)
        found = [item for item in found if item.file not in withheld]
        if withheld and not found:
            return Skipped(path.as_posix(), "every photo in it is hidden or rejected")
    else:
        found = list(scan_paths([path]))
    photos, skipped = photos_and_skipped(read_photos(found, method.cache, method.progress))
    return one_per_shot(photos) or _unusable(path, skipped)


def _make_query(path: Path, photos: list[Photo], index: Index, method: Method) -> Query | Skipped:
    """Get the example's rows, from the index where it has them, so that no model need be loaded."""
    not_indexed = [photo for photo in photos if photo.fingerprint not in index.positions]
    rows, skipped = method.rows(not_indexed)
    own = []
    for photo in photos:
        for position in index.positions.get(photo.fingerprint, []):
            rows.setdefault(photo, index.rows[position])
            if index.photo(position).path.resolve() == photo.path.resolve():
                own.append(position)
    if not rows:
        return _unusable(path, skipped)
    return Query(list(rows), np.array(list(rows.values())), own)


def _unusable(path: Path, skipped: list[Skipped]) -> Skipped:
    if path.is_dir():
        return Skipped(path.as_posix(), "no readable photos in it")
    return Skipped(path.as_posix(), skipped[0].reason)


def _matches(query: str, index: Index, ranked: Ranked, top: int) -> Matches:
    matches = []
    for file, score in islice(ranked, min(top, len(index.files))):
        matches.append(Match((index.library / file).as_posix(), round(score, 4)))
    skipped = [replace(item, file=(index.library / item.file).as_posix()) for item in index.skipped]
    return Matches(query, tuple(matches), tuple(skipped))
