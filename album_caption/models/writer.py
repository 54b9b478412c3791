"""Captions for many photos: from the cache, or else decoded ahead, seen once and written in batches."""

from collections import OrderedDict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from album_caption.album import Photo
from album_caption.english.relations import without_relations
from album_caption.errors import UnreadableError
from album_caption.models.hub import model_version
from album_caption.models.loader import NETWORK_CODE, Loader
from album_caption.models.requests import Request, Sentence
from album_caption.photos.ahead import ahead
from album_caption.photos.media import PIXELS_CODE, read_frames
from album_caption.progress import Progress
from album_caption.store.cache import Cache, code_version, digest
from album_caption.store.records import pack, unpack

if TYPE_CHECKING:
    from album_caption.models.cluster import Cluster

Job = tuple[Photo, Sequence[Request]]

SIDES = {"precise": 512, "default": 448, "fast": 384}
"""The captioner's input in pixels, by speed; docs/performance.md has what each costs in quality."""
ROUGH_SIDE = 320
"""For drafts that only suggest keywords, each of which is then checked against the key photo."""

CAPTION_CODE = (
    "english/sentence.py",
    *(f"models/{name}.py" for name in ("captioner", "decoding", "generic", "language", "steering")),
)
SIGHTS_KEPT = 256
# Photos in one pass of the vision tower, and sentences decoded together.
CPU_PHOTOS, GPU_PHOTOS = 1, 32
CPU_ROWS, GPU_ROWS = 32, 128


class Writer:
    def __init__(self, loader: Loader, cache: Cache, progress: Progress, cluster: "Cluster | None") -> None:
        self._loader, self._cache, self._progress, self._cluster = loader, cache, progress, cluster
        self._sights: OrderedDict[tuple[str, int], Any] = OrderedDict()

    def write(
        self, jobs: Sequence[Job], label: str = "Captioning", *, rough: bool = False
    ) -> Iterator[list[Sentence] | UnreadableError]:
        """Each job's sentences, in order and as soon as they are ready."""
        side = ROUGH_SIDE if rough and self._loader.speed != "precise" else SIDES[self._loader.speed]
        keys = [[self._key(photo, request, side) for request in requests] for photo, requests in jobs]
        known = self._cache.get("caption", (key for of_job in keys for key in of_job))
        failed: dict[Photo, UnreadableError] = {}
        missing = (
            (photo, [request for request, key in zip(requests, of_job, strict=True) if key not in known])
            for (photo, requests), of_job in zip(jobs, keys, strict=True)
        )
        new: list[Job] = [job for job in missing if job[1]]
        if self._cluster:
            batches = self._cluster.run("write", new, label, failed, rough=rough)
        else:
            batches = self._batches(new, side, label, failed)
        with closing(batches):
            for (photo, _), of_job in zip(jobs, keys, strict=True):
                while photo not in failed and any(key not in known for key in of_job):
                    known |= next(batches)
                sentences = (unpack(Sentence, known[key]) for key in of_job)
                yield failed.get(photo) or [Sentence(without_relations(s.text), s.likelihood) for s in sentences]

    def _batches(
        self, jobs: list[Job], side: int, label: str, failed: dict[Photo, UnreadableError]
    ) -> Generator[dict[bytes, bytes]]:
        kept = {fingerprint: sight for (fingerprint, size), sight in self._sights.items() if size == side}
        most_requests = max(len(requests) for _, requests in jobs)
        with ahead(lambda job: None if job[0].fingerprint in kept else self._pixels(job[0], side), jobs) as decoded:
            read = self._loader.load_for(decoded, lambda: self._loader.captioner)
            with self._progress.task(label, len(jobs)) as advance:
                for first in read:
                    if isinstance(first[1], UnreadableError):
                        failed[first[0][0]] = first[1]
                        advance(1)
                        yield {}
                        continue
                    rows = CPU_ROWS if self._loader.hardware.is_cpu else GPU_ROWS
                    part = [first, *islice(read, max(0, rows // most_requests - 1))]
                    failed |= {job[0]: error for job, error in part if isinstance(error, UnreadableError)}
                    new = [(job[0], pixels) for job, pixels in part if isinstance(pixels, np.ndarray)]
                    sights = kept | self._see(new, side, advance)
                    advance(len(part) - len(new))
                    yield self._write([job for job, _ in part if job[0] not in failed], sights, side)

    def _write(self, jobs: list[Job], sights: dict[str, Any], side: int) -> dict[bytes, bytes]:
        def run(batch: Sequence[Job]) -> list[Sentence]:
            seen = [sights[photo.fingerprint] for photo, _ in batch]
            return self._loader.captioner.write(seen, [requests for _, requests in batch])

        keys = (self._key(photo, request, side) for photo, requests in jobs for request in requests)
        written = dict(zip(keys, map(pack, self._loader.in_batches("write", run, jobs)), strict=True))
        self._cache.put("caption", written)
        return written

    def _see(self, photos: list[tuple[Photo, np.ndarray]], side: int, advance: Callable[[int], None]) -> dict[str, Any]:
        squares, sights = [pixels for _, pixels in photos], {}
        seen = self._loader.in_passes("see", self._loader.captioner.see, squares, CPU_PHOTOS, GPU_PHOTOS)
        for (photo, _), sight in zip(photos, seen, strict=True):
            sights[photo.fingerprint] = self._sights[photo.fingerprint, side] = sight
            advance(1)
        while len(self._sights) > SIGHTS_KEPT:
            self._sights.popitem(last=False)
        return sights

    def _pixels(self, photo: Photo, side: int) -> np.ndarray:
        # A JPEG decoded a little too small and enlarged is as good to the model, and twice as quick.
        (image,) = read_frames(photo.path, side * 3 // 4)
        if self._loader.model:
            # Another model's processor has its own idea of size and shape.
            image.thumbnail((2 * side, 2 * side))
            return np.asarray(image)
        return np.asarray(image.resize((side, side), Image.Resampling.LANCZOS))

    def _key(self, photo: Photo, request: Request, side: int) -> bytes:
        return digest(self._version, photo.fingerprint, side, request)

    @cached_property
    def _version(self) -> bytes:
        rules = code_version(*PIXELS_CODE, *NETWORK_CODE, *CAPTION_CODE)
        return digest(model_version(self._loader.model), self._loader.speed == "precise", self._loader.style, rules)
