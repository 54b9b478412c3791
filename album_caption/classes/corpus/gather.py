"""One pass over a corpus, a class at a time: read, sift, caption, and keep only what learning needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from album_caption.cache import Cache
from album_caption.captions.generation import plain_captions
from album_caption.classes.corpus.class_list import MAX_CLASSES, folder_name
from album_caption.classes.corpus.examples import Texts, by_class
from album_caption.classes.corpus.sifting import sift
from album_caption.classes.weights import Weights
from album_caption.errors import AlbumError
from album_caption.models.embeddings import vectors_of
from album_caption.models.protocol import Models, by_photo
from album_caption.photo import Photo, Skipped
from album_caption.photos.read import read_photos
from album_caption.photos.scan import Found
from album_caption.photos.twins import count_once
from album_caption.progress import Progress

TRAINING_PHOTOS = 500
"""The most of each class that the classifier learns from. Its words are counted over all."""
MAX_CLASS_PHOTOS = 100_000


@dataclass(frozen=True, slots=True, eq=False)
class Sample:
    """What is kept of one class."""

    spelling: str
    drafts: list[str]
    vectors: np.ndarray
    """Embeddings of evenly spread photos."""
    texts: list[tuple[str, str]]
    """Those photos' drafts and own texts."""


def gather(
    corpus: Path, least: int, defaults: Weights, models: Models, cache: Cache, progress: Progress
) -> tuple[dict[str, Sample], list[Skipped]]:
    """Embeddings and captions are cached as they come, so a killed run resumes."""
    classes, skipped = by_class(corpus)
    _check(corpus, [len(files) for files in classes.values()], least, skipped)
    texts, first_files, samples = Texts(corpus), dict[str, str](), {}
    for spelling, found in classes.items():
        name, photos = folder_name(spelling), _read(found, first_files, cache, progress, skipped)
        embeddings, unreadable = by_photo(photos, models.embed_photos(photos))
        photos, dropped = sift(list(embeddings), embeddings, defaults) if embeddings else ([], [])
        drafts, lost = by_photo(photos, plain_captions(photos, models))
        skipped += unreadable + dropped + lost
        if kept := list(drafts)[:: max(1, -(-len(drafts) // TRAINING_PHOTOS))]:
            pairs = [(drafts[photo], texts.of(photo.path, photo.file)) for photo in kept]
            samples[name] = Sample(
                spelling, list(drafts.values()), vectors_of(kept, embeddings).astype(np.float16), pairs
            )
    _check(corpus, [len(sample.drafts) for sample in samples.values()], least, skipped)
    return samples, skipped


def _read(
    found: Sequence[Found], first_files: dict[str, str], cache: Cache, progress: Progress, skipped: list[Skipped]
) -> list[Photo]:
    """`first_files` has the file of each fingerprint in earlier classes."""
    # A downloader's JSON is text for us, and no photo's dates or ratings matter here.
    read = list(read_photos((replace(item, sidecars=()) for item in found), cache, progress))
    photos, twins = count_once(item for item in read if isinstance(item, Photo))
    skipped += [*(item for item in read if isinstance(item, Skipped)), *twins]
    firsts = [(photo, first_files.setdefault(photo.fingerprint, photo.file)) for photo in photos]
    skipped += [Skipped.twin(photo.file, first) for photo, first in firsts if first != photo.file]
    return [photo for photo, first in firsts if first == photo.file]


def _check(corpus: Path, sizes: Sequence[int], least: int, skipped: Sequence[Skipped]) -> None:
    if len(sizes) > MAX_CLASSES or max(sizes, default=0) > MAX_CLASS_PHOTOS:
        raise AlbumError(f"{corpus} is over the limit of {MAX_CLASSES} classes of {MAX_CLASS_PHOTOS} photos each")
    if len(sizes) < least:
        cause = f" ({skipped[0].file}: {skipped[0].reason})" if skipped else ""
        raise AlbumError(
            f"{corpus} needs a folder of photos for each of at least {least} class(es); found {len(sizes)}{cause}"
        )
