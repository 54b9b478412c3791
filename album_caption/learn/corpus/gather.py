"""One pass over a corpus, a class at a time: read, clean, caption, and keep only what learning needs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from album_caption.cache import Cache
from album_caption.captions.generation import plain_captions
from album_caption.classes.class_list import MAX_CLASSES, folder_name
from album_caption.classes.weights import Weights
from album_caption.errors import AlbumError
from album_caption.learn.corpus.cleaning import clean_class
from album_caption.learn.corpus.examples import Texts, by_class
from album_caption.models.embeddings import vectors_of
from album_caption.models.protocol import Models, by_photo
from album_caption.photo import Photo, Skipped
from album_caption.photos.read import read_photos
from album_caption.photos.scan import Found
from album_caption.photos.sorting import photos_and_skipped
from album_caption.photos.twins import count_once
from album_caption.progress import Progress

TRAINING_PHOTOS = 500
"""The most photos of each class that the classifier learns from. Its words are counted over all."""
MAX_CLASS_PHOTOS = 100_000


@dataclass(frozen=True, slots=True, eq=False)
class Sample:
    """What is kept of one class."""

    spelling: str
    """The class's name as the corpus has it."""
    drafts: list[str]
    """A caption of each photo."""
    vectors: np.ndarray
    """The embeddings of the photos that the classifier learns from."""
    texts: list[tuple[str, str]]
    """Those photos' drafts and own texts."""


def gather(
    corpus: Path, min_classes: int, defaults: Weights, models: Models, cache: Cache, progress: Progress
) -> tuple[dict[str, Sample], list[Skipped]]:
    """Read each class's sample. Embeddings and captions are cached as they come, so a killed run resumes."""
    classes, skipped = by_class(corpus)
    _check(corpus, [len(files) for files in classes.values()], min_classes, skipped)
    texts = Texts(corpus)
    first_files: dict[str, str] = {}
    samples = {}
    for spelling, found in classes.items():
        photos, unusable = _read_new(found, first_files, cache, progress)
        embeddings, undecodable = by_photo(photos, models.embed_photos(photos))
        photos, dropped = clean_class(list(embeddings), embeddings, defaults)
        drafts, uncaptioned = by_photo(photos, plain_captions(photos, models))
        skipped += unusable + undecodable + dropped + uncaptioned
        if not drafts:
            continue
        step = math.ceil(len(drafts) / TRAINING_PHOTOS)
        training = list(drafts)[::step]
        samples[folder_name(spelling)] = Sample(
            spelling,
            drafts=list(drafts.values()),
            vectors=vectors_of(training, embeddings).astype(np.float16),
            texts=[(drafts[photo], texts.of(photo.path, photo.file)) for photo in training],
        )
    _check(corpus, [len(sample.drafts) for sample in samples.values()], min_classes, skipped)
    return samples, skipped


def _read_new(
    found: Sequence[Found], first_files: dict[str, str], cache: Cache, progress: Progress
) -> tuple[list[Photo], list[Skipped]]:
    """Read the photos that no earlier class has. `first_files` gathers the first file of each fingerprint."""
    # A downloader's JSON is text for us, and no photo's dates or ratings matter here.
    bare = [replace(item, sidecars=()) for item in found]
    photos, skipped = photos_and_skipped(read_photos(bare, cache, progress))
    photos, twins = count_once(photos)
    skipped += twins
    new = []
    for photo in photos:
        first = first_files.setdefault(photo.fingerprint, photo.file)
        if first == photo.file:
            new.append(photo)
        else:
            skipped.append(Skipped.twin(photo.file, first))
    return new, skipped


def _check(corpus: Path, sizes: Sequence[int], min_classes: int, skipped: Sequence[Skipped]) -> None:
    if len(sizes) > MAX_CLASSES or max(sizes, default=0) > MAX_CLASS_PHOTOS:
        raise AlbumError(f"{corpus} is over the limit of {MAX_CLASSES} classes of {MAX_CLASS_PHOTOS} photos each")
    if len(sizes) < min_classes:
        cause = f" ({skipped[0].file}: {skipped[0].reason})" if skipped else ""
        need = f"a folder of photos for each of at least {min_classes} class(es)"
        raise AlbumError(f"{corpus} needs {need}; found {len(sizes)}{cause}")
