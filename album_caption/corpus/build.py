"""Weights from a folder of class folders: caption every photo, then count each class's words."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from album_caption.album import UNKNOWN, Photo, Skipped
from album_caption.classes import (
    AlbumClass,
    Weights,
    default_classes,
    default_things,
    load_weights,
    plain_name,
    word_prompt,
)
from album_caption.english.lexicon import telling_lemmas, upper_first
from album_caption.errors import AlbumError, UnreadableError
from album_caption.models.cached import Models
from album_caption.models.hub import CAPTIONER, ENCODER
from album_caption.models.looks import vectors_of
from album_caption.models.requests import Request
from album_caption.photos.read import read_photos
from album_caption.photos.scan import scan
from album_caption.photos.twins import count_once
from album_caption.words.tables import MIN_PHOTOS, word_tables

VARIED_CLASSES = 15
"""With fewer classes, the corpus's mean photo is not that of photos in general, and the default is kept."""
CENTRE_PHOTOS = 2000


def build_weights(corpus: Path, credit: str, models: Models) -> tuple[Weights, list[Skipped]]:
    """The corpus's weights, and the files that had no part in them."""
    captions, photos, skipped = _class_captions(corpus, models)
    tables = word_tables(captions)
    defaults, no_class = default_classes()
    classes = {}
    for name, of_class in captions.items():
        known = defaults.get(name) or _from_name(name)
        includes = [other for other in known.includes if other in captions]
        classes[name] = replace(known, includes=includes, photos=len(of_class), table=tables[name])

    uses = Counter(word for of_class in captions.values() for text in of_class for word in telling_lemmas(text))
    words = sorted(word for word, count in uses.items() if count >= MIN_PHOTOS)
    things = default_things()
    words += things
    texts = [
        *no_class,
        *(prompt for known in classes.values() for prompt in known.prompts),
        *map(word_prompt, words),
    ]
    vectors = dict(zip(texts, models.embed_texts(texts), strict=True))
    centre = _centre(photos, models) if len(classes) >= VARIED_CLASSES else load_weights(None, str(ENCODER)).centre
    captioner = models.loader.model or str(CAPTIONER)
    return Weights(classes, no_class, things, vectors, centre, str(ENCODER), captioner, credit), skipped


def _centre(photos: list[Photo], models: Models) -> np.ndarray:
    looks, _ = models.look(photos[:: 1 + len(photos) // CENTRE_PHOTOS])
    return vectors_of(list(looks), looks).mean(0)


def _class_captions(corpus: Path, models: Models) -> tuple[dict[str, list[str]], list[Photo], list[Skipped]]:
    read = list(read_photos(scan(corpus), models.cache, models.progress))
    skipped = [item for item in read if isinstance(item, Skipped)]
    by_class: dict[str, list[Photo]] = defaultdict(list)
    for photo in (item for item in read if isinstance(item, Photo)):
        folder, is_inside, _ = photo.file.partition("/")
        if is_inside and plain_name(folder) not in ("", UNKNOWN):
            by_class[plain_name(folder)].append(photo)
        else:
            skipped.append(Skipped(photo.file, "not in a class's folder"))
    _check_classes(corpus, len(by_class))

    labelled = []
    for name in sorted(by_class):
        photos, twins = count_once(by_class[name])
        labelled += [(name, photo) for photo in photos]
        skipped += twins
    captions: dict[str, list[str]] = defaultdict(list)
    written = models.write([(photo, [Request()]) for _, photo in labelled])
    for (name, photo), sentences in zip(labelled, written, strict=True):
        if isinstance(sentences, UnreadableError):
            skipped.append(Skipped(photo.file, str(sentences)))
        else:
            captions[name].append(sentences[0].text)
    _check_classes(corpus, len(captions))
    return dict(captions), [photo for _, photo in labelled], skipped


def _check_classes(corpus: Path, count: int) -> None:
    if count < 2:
        raise AlbumError(f"{corpus} needs a folder of photos for each of at least two classes; found {count}")


def _from_name(name: str) -> AlbumClass:
    """A class that resources/classes.toml does not describe."""
    text = name.replace("_", " ")
    occasion = f"{'an' if text[0] in 'aeiou' else 'a'} {text}"
    return AlbumClass(upper_first(text), occasion, [f"a photo of {occasion}", f"a photo taken at {occasion}"], [text])
