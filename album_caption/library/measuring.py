"""Measuring each photo once, however it is moved or copied afterwards."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from album_caption.album import Photo, Skipped
from album_caption.errors import UnreadableError
from album_caption.library.index import Rows
from album_caption.models.cached import Models
from album_caption.photos.ahead import chunks
from album_caption.store.cache import KEYS_PER_QUERY, digest

PHOTOS_PER_COMMIT = 8

Measured = Iterator[tuple[Photo, bytes | UnreadableError]]


def measure_once(
    kind: str, version: object, photos: Sequence[Photo], measure: Callable[[list[Photo]], Measured], models: Models
) -> Iterator[tuple[Photo, bytes] | Skipped]:
    """What the cache has, and then what `measure` finds for the rest. An interrupted run loses little."""
    keys = {photo: digest(version, photo.fingerprint) for photo in photos}
    new = []
    for part in chunks(photos, KEYS_PER_QUERY):
        known = models.cache.get(kind, (keys[photo] for photo in part))
        yield from ((photo, known[keys[photo]]) for photo in part if keys[photo] in known)
        new += [photo for photo in part if keys[photo] not in known]
    if not new:
        return
    with models.progress.task(f"Finding {kind}", len(new)) as advance:
        for done in chunks(measure(new), PHOTOS_PER_COMMIT):
            models.cache.put(kind, {keys[photo]: value for photo, value in done if isinstance(value, bytes)})
            advance(len(done))
            yield from ((p, value) if isinstance(value, bytes) else Skipped(p.file, str(value)) for p, value in done)


def rows_of(measured: Iterator[tuple[Photo, bytes] | Skipped], row: Callable[[bytes], np.ndarray]) -> Rows:
    rows, skipped = {}, []
    for item in measured:
        if isinstance(item, Skipped):
            skipped.append(item)
        else:
            rows[item[0]] = row(item[1])
    return rows, skipped
