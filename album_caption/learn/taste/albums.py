"""A library's albums as content, from a few photos of each and its folder's name. None has to be described."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from torch import Tensor

from album_caption.cache import Cache
from album_caption.language.english.folder_name import meaningful_name
from album_caption.learn.attention.content import Content, content_of, spread, texts_or_drafts
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.models.protocol import Models, by_photo
from album_caption.photo import Photo, Skipped
from album_caption.photos.folder import no_photos
from album_caption.photos.read import read_photos
from album_caption.photos.scan import Found, scan
from album_caption.progress import Progress

SAMPLE, KEY_PHOTOS = 12, 4
"""So many photos of an album are looked at, and so many of those stand for it."""

Listing = dict[str, list[Found]]


def list_albums(library: Path, exclude: Sequence[str]) -> Listing:
    """The files of each folder that directly holds photos, by its path in the library. No file is opened."""
    albums: Listing = defaultdict(list)
    found = list(scan(library, exclude))
    for item in found:
        if isinstance(item, Found):
            albums[item.file.rpartition("/")[0] or "."].append(item)
    if not albums:
        raise no_photos(library, [item for item in found if isinstance(item, Skipped)])
    return dict(sorted(albums.items()))


def read_albums(
    library: Path, listing: Listing, models: Models, cache: Cache, progress: Progress, centres: Tensor | None = None
) -> tuple[list[str], Content]:
    """The albums that have a readable photo, and their content. What is skipped goes to the progress as notes."""
    sampled = {name: spread(files, SAMPLE) for name, files in listing.items()}
    read = list(read_photos((file for files in sampled.values() for file in files), cache, progress))
    photos = {item.file: item for item in read if isinstance(item, Photo)}
    pools = {name: [photos[f.file] for f in files if f.file in photos] for name, files in sampled.items()}
    pools = {name: [photo for photo in pool if not photo.metadata.rejected] or pool for name, pool in pools.items()}
    pooled = [photo for pool in pools.values() if len(pool) > KEY_PHOTOS for photo in pool]
    embeddings, unseen = by_photo(pooled, models.embed_photos(pooled))
    keys = {name: _covering(pool, embeddings) if len(pool) > KEY_PHOTOS else pool for name, pool in pools.items()}
    chosen = [photo for pool in keys.values() for photo in pool]
    regions, unread = by_photo(chosen, models.embed_regions(chosen))
    skipped = [item for item in read if isinstance(item, Skipped)] + unseen + unread
    keys = {name: kept for name, pool in keys.items() if (kept := [photo for photo in pool if photo in regions])}
    if not keys:
        raise no_photos(library, skipped)
    for item in skipped:
        progress.note(f"skipped {library / item.file}: {item.reason}")
    titles = texts_or_drafts([(pool[0], _title(library / name)) for name, pool in keys.items()], models)
    merged = [_merged([regions[photo] for photo in pool]) for pool in keys.values()]
    return list(keys), content_of(merged, titles, models, centres)


def _covering(photos: Sequence[Photo], embeddings: Embeddings) -> list[Photo]:
    """The most typical photo, and then each time the one that adds most to how well all are covered."""
    photos = [photo for photo in photos if photo in embeddings]
    vectors = vectors_of(photos, embeddings)
    alike, covered, picked = vectors @ vectors.T, np.zeros(len(photos)), []
    for _ in photos[:KEY_PHOTOS]:
        picked.append(int(np.maximum(alike, covered).sum(1).argmax()))
        covered = np.maximum(covered, alike[picked[-1]])
    return [photos[index] for index in dict.fromkeys(picked)]


def _merged(photos: Sequence[np.ndarray]) -> np.ndarray:
    """The mean of the photos as the whole, and then the regions of them all."""
    whole = np.mean([rows[0] for rows in photos], 0, dtype=np.float32)
    return np.vstack([whole.astype(np.float16), *(rows[1:] for rows in photos)])


def _title(folder: Path) -> str:
    """Empty for a name like 100CANON."""
    return " ".join(folder.resolve().name.replace("_", " ").split()) if meaningful_name(folder) else ""
