"""A library's albums as content, from a few photos of each and its folder's name. None has to be described."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from torch import Tensor

from album_caption.cache import Cache
from album_caption.hiding.library import all_withheld, withheld_in
from album_caption.learn.attention.content import Content, content_of, sample_evenly, texts_or_drafts
from album_caption.models.embeddings import Embeddings, vectors_of
from album_caption.models.protocol import Models, by_photo
from album_caption.options import AlbumOptions
from album_caption.owner_words.folder_name import meaningful_name
from album_caption.photo import Photo, Skipped
from album_caption.photos.folder import no_photos
from album_caption.photos.read import read_photos
from album_caption.photos.scan import Found, scan
from album_caption.photos.sorting import photos_and_skipped
from album_caption.progress import Progress

SAMPLE = 12
"""The most photos of an album that are looked at."""
KEY_PHOTOS = 4
"""The most photos of that sample that stand for the album."""

Listing = dict[str, list[Found]]
"""The files of each album, by its path in the library."""
Albums = dict[str, list[Photo]]


def list_albums(library: Path, options: AlbumOptions, cache: Cache, progress: Progress) -> Listing:
    """List each folder that directly holds photos, without the hidden and rejected ones."""
    found, skipped = photos_and_skipped(scan(library, options.exclude))
    if not found:
        raise no_photos(library, skipped)
    withheld = withheld_in(library, found, cache, progress)
    albums: Listing = defaultdict(list)
    for item in found:
        if item.file not in withheld:
            albums[_album_of(item.file)].append(item)
    if not albums:
        raise all_withheld(library)
    return dict(sorted(albums.items()))


def read_albums(
    library: Path, listing: Listing, models: Models, cache: Cache, progress: Progress, centres: Tensor | None = None
) -> tuple[list[str], Content]:
    """Embed the albums that have a readable photo, and return their names and content. Skipped files are noted."""
    samples, unreadable = _read_samples(listing, cache, progress)
    key_photos, unembedded = _pick_key_photos(samples, models)
    photos = list(chain.from_iterable(key_photos.values()))
    regions, undecodable = by_photo(photos, models.embed_regions(photos))
    skipped = unreadable + unembedded + undecodable

    names, album_regions, titles = [], [], []
    for name, keys in key_photos.items():
        if readable := [photo for photo in keys if photo in regions]:
            names.append(name)
            album_regions.append(_merge_regions([regions[photo] for photo in readable]))
            titles.append((readable[0], _title(library / name)))
    if not names:
        raise no_photos(library, skipped)
    for item in skipped:
        progress.note(f"skipped {library / item.file}: {item.reason}")
    content = content_of(album_regions, texts_or_drafts(titles, models), models, centres)
    return names, content.to(models.training_device())


def _read_samples(listing: Listing, cache: Cache, progress: Progress) -> tuple[Albums, list[Skipped]]:
    sampled = []
    for files in listing.values():
        sampled += sample_evenly(files, SAMPLE)
    photos, skipped = photos_and_skipped(read_photos(sampled, cache, progress))
    samples: Albums = defaultdict(list)
    for photo in photos:
        samples[_album_of(photo.file)].append(photo)
    return samples, skipped


def _pick_key_photos(samples: Albums, models: Models) -> tuple[Albums, list[Skipped]]:
    """Pick each album's key photos. Only the samples that leave a choice are embedded."""
    large = {name: sample for name, sample in samples.items() if len(sample) > KEY_PHOTOS}
    photos = list(chain.from_iterable(large.values()))
    embeddings, skipped = by_photo(photos, models.embed_photos(photos))
    key_photos = dict(samples)
    for name, sample in large.items():
        key_photos[name] = _greedy_cover(sample, embeddings)
    return key_photos, skipped


def _greedy_cover(photos: Sequence[Photo], embeddings: Embeddings) -> list[Photo]:
    """Pick the most typical photo, and then each time the one that adds most to how well all are covered."""
    photos = [photo for photo in photos if photo in embeddings]
    if not photos:
        return []
    vectors = vectors_of(photos, embeddings)
    similarity = vectors @ vectors.T
    covered = np.zeros(len(photos))
    picked = []
    for _ in range(min(KEY_PHOTOS, len(photos))):
        best = int(np.maximum(similarity, covered).sum(1).argmax())
        covered = np.maximum(covered, similarity[best])
        if photos[best] not in picked:
            picked.append(photos[best])
    return picked


def _merge_regions(photos: Sequence[np.ndarray]) -> np.ndarray:
    """Make an album's rows: the mean of the photos as the whole, and then the regions of them all."""
    stacked = np.stack(photos)
    whole = stacked[:, 0].mean(0, dtype=np.float32)
    return np.vstack([whole.astype(np.float16), *stacked[:, 1:]])


def _title(folder: Path) -> str:
    """Make a title of the folder's name. It is empty for a name like 100CANON."""
    if not meaningful_name(folder):
        return ""
    return " ".join(folder.resolve().name.replace("_", " ").split())


def _album_of(file: str) -> str:
    return file.rpartition("/")[0] or "."
