"""Captions for many photos: each is decoded ahead and encoded once, and their sentences are generated in batches."""

from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any

import numpy as np
from PIL import Image

from album_caption.errors import UnreadableError
from album_caption.models.networks import Networks, load_at_first_readable
from album_caption.models.requests import CaptionJob, DecodeSettings, Request, Sentence
from album_caption.models.specs import DEFAULT_CAPTIONER
from album_caption.photo import Photo
from album_caption.photos.media import read_photo_frames
from album_caption.photos.prefetch import chunks, prefetch
from album_caption.progress import Progress

ENCODED_KEPT = 256
"""How many photos' image tokens are kept, for the candidates that follow their drafts."""
CPU_BATCH, GPU_BATCH = 1, 32
"""Photos in one pass of the vision tower."""
CPU_ROWS, GPU_ROWS = 32, 128
"""Sentences that are decoded together."""

PhotoRequests = tuple[Photo, list[Request]]
Decoded = tuple[PhotoRequests, np.ndarray | UnreadableError | None]
"""With the photo's pixels, which are None if its image tokens are at hand."""


class Captioning:
    def __init__(self, networks: Networks, progress: Progress) -> None:
        self._networks, self._progress = networks, progress
        self._encoded: OrderedDict[tuple[str, int], Any] = OrderedDict()
        """Image tokens by fingerprint and side, the oldest first."""

    def caption(self, jobs: Sequence[CaptionJob], settings: DecodeSettings) -> Iterator[Sentence | UnreadableError]:
        """Yield each job's sentence. Jobs in a row that are for one photo share its image tokens."""
        wanted = _by_photo(jobs)
        most_requests = max((len(requests) for _, requests in wanted), default=1)
        side = self._side(settings)
        kept = {fingerprint: tokens for (fingerprint, size), tokens in self._encoded.items() if size == side}

        def decode(item: PhotoRequests) -> np.ndarray | None:
            photo, _ = item
            return None if photo.fingerprint in kept else self._pixels(photo, side)

        with prefetch(decode, wanted) as decoded:
            decoded = load_at_first_readable(decoded, lambda: self._networks.captioner)
            with self._progress.task("Captioning", len(wanted)) as advance:
                rows = GPU_ROWS if self._networks.uses_gpu else CPU_ROWS
                for batch in chunks(decoded, max(1, rows // most_requests)):
                    new = {photo: pixels for (photo, _), pixels in batch if isinstance(pixels, np.ndarray)}
                    tokens = kept | self._encode(new, side, advance)
                    advance(len(batch) - len(new))
                    yield from self._results(batch, tokens, settings)

    def _results(
        self, batch: list[Decoded], tokens: dict[str, Any], settings: DecodeSettings
    ) -> Iterator[Sentence | UnreadableError]:
        """Yield a sentence for each request, or the error of its photo."""
        readable = [item for item, pixels in batch if not isinstance(pixels, UnreadableError)]
        sentences = iter(self._generate(readable, tokens, settings))
        for (_, requests), pixels in batch:
            if isinstance(pixels, UnreadableError):
                yield from [pixels] * len(requests)
            else:
                yield from islice(sentences, len(requests))

    def _side(self, settings: DecodeSettings) -> int:
        spec, speed = self._networks.captioner_spec or DEFAULT_CAPTIONER, self._networks.machine.speed
        return spec.rough_side if settings.is_rough and speed != "precise" else spec.sides[speed]

    def _pixels(self, photo: Photo, side: int) -> np.ndarray:
        # A JPEG decoded a little too small and enlarged is as good to the model, and twice as quick.
        (image,) = read_photo_frames(photo, side * 3 // 4)
        if self._networks.captioner_spec:
            return np.asarray(image.resize((side, side), Image.Resampling.LANCZOS))
        # Another model's processor has its own idea of size and shape.
        image.thumbnail((2 * side, 2 * side))
        return np.asarray(image)

    def _encode(self, pixels: dict[Photo, np.ndarray], side: int, advance: Callable[[int], None]) -> dict[str, Any]:
        """The photos' image tokens, by fingerprint."""
        passes = self._networks.in_passes(
            "encode", lambda part: self._networks.captioner.encode(part), list(pixels.values()), CPU_BATCH, GPU_BATCH
        )
        encoded = {}
        for photo, tokens in zip(pixels, passes, strict=True):
            encoded[photo.fingerprint] = self._encoded[photo.fingerprint, side] = tokens
            advance(1)
        while len(self._encoded) > ENCODED_KEPT:
            self._encoded.popitem(last=False)
        return encoded

    def _generate(
        self, wanted: list[PhotoRequests], tokens: dict[str, Any], settings: DecodeSettings
    ) -> list[Sentence]:
        def run(batch: Sequence[PhotoRequests]) -> list[Sentence]:
            images = [tokens[photo.fingerprint] for photo, _ in batch]
            return self._networks.captioner.generate(images, [requests for _, requests in batch], settings.rules)

        return self._networks.in_batches("generate", run, wanted) if wanted else []


def _by_photo(jobs: Sequence[CaptionJob]) -> list[PhotoRequests]:
    """Group the jobs in a row that are for one photo."""
    return [(photo, [job.request for job in run]) for photo, run in groupby(jobs, lambda job: job.photo)]
