"""The models as a cluster's worker holds them. It keeps nothing on disk: what it would cache, it sends back."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from album_caption.album import Photo
from album_caption.errors import AlbumCaptionError, UnreadableError
from album_caption.models import faces
from album_caption.models.hub import model_version
from album_caption.options import Options
from album_caption.progress import Progress
from album_caption.store.cache import Cache, code_version

Stored = dict[str, dict[bytes, bytes]]


class Actor:
    def __init__(self, options: Options, threads: str) -> None:
        """`threads` is its share of the node's processors."""
        from album_caption.models.cached import Models

        os.environ.update(OMP_NUM_THREADS=threads, LOKY_MAX_CPU_COUNT=threads)
        self._options, self._outbox = options, _Outbox()
        self._models = Models(options, self._outbox, Progress())

    def version(self) -> object:
        return version_of(self._options)

    def run(
        self, method: str, items: Sequence[Any], named: dict[str, Any]
    ) -> tuple[Stored, dict[Path, str | None]] | AlbumCaptionError:
        """The results by kind and key, and why any photo has none: None if it is not there at all."""
        photos, self._outbox.stored = list(map(photo_of, items)), {}
        try:
            result = getattr(self._models, method)(items, **named)
            if method == "write":
                pairs = zip(photos, result, strict=True)
                reasons = {photo.path: str(error) for photo, error in pairs if isinstance(error, UnreadableError)}
            elif method == "faces":
                reasons = {photo.path: "unreadable" for photo in photos if photo not in result}
            else:
                said = {item.file: item.reason for item in result[1]}
                reasons = {photo.path: said[photo.file] for photo in photos if photo not in result[0]}
        except AlbumCaptionError as error:
            return error
        return self._outbox.stored, {path: reason if path.exists() else None for path, reason in reasons.items()}


class _Outbox(Cache):
    def __init__(self) -> None:
        self.stored: Stored = {}

    def get(self, kind: str, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        return {}

    def put(self, kind: str, values: Mapping[bytes, bytes]) -> None:
        self.stored.setdefault(kind, {}).update(values)


def photo_of(item: Any) -> Photo:
    """Of a photo, or of a job for the captioner."""
    return item if isinstance(item, Photo) else item[0]


def version_of(options: Options) -> object:
    """What every node must share, for its results to have the caller's keys."""
    return code_version("models", "photos", "english"), model_version(options.model), faces.is_installed()
