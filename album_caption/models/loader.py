"""Loading each model once, when it is first needed. torch is imported here and no sooner."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from album_caption.errors import AlbumCaptionError, UnreadableError
from album_caption.models.hub import CAPTIONER, DETECTOR, ENCODER, collector_paused, explained, fetch, loading
from album_caption.models.requests import Style
from album_caption.options import Options
from album_caption.photos.ahead import chunks
from album_caption.progress import Progress

if TYPE_CHECKING:
    from album_caption.models.captioner import Captioner
    from album_caption.models.detector import Detector
    from album_caption.models.device import Hardware
    from album_caption.models.encoder import PhotoEncoder, TextEncoder
    from album_caption.models.generic import GenericCaptioner
    from album_caption.models.query import QueryEncoder

T = TypeVar("T")
R = TypeVar("R")

NETWORK_CODE = ("models/linear.py", "models/vision.py")
"""The source that both models' results depend on, for the keys of cached results."""


class Loader:
    def __init__(self, options: Options, progress: Progress) -> None:
        self.device, self.speed, self.progress = options.device, options.speed, progress
        self.model = None if options.model == CAPTIONER.name else options.model
        self.style = Style()
        self._largest_batch: dict[str, int] = {}

    @cached_property
    def hardware(self) -> "Hardware":
        with collector_paused():
            from album_caption.models.device import choose_hardware

        return choose_hardware(self.device, precise=self.speed == "precise")

    @cached_property
    def photo_encoder(self) -> "PhotoEncoder":
        hardware, folder = self.hardware, fetch(ENCODER, self.progress)
        with self._loading(ENCODER.name):
            from album_caption.models.encoder import PhotoEncoder

            return PhotoEncoder.load(folder, hardware)

    @cached_property
    def text_encoder(self) -> "TextEncoder | QueryEncoder":
        hardware, folder = self.hardware, fetch(ENCODER, self.progress)
        with self._loading(ENCODER.name):
            from album_caption.models.encoder import TextEncoder

            return TextEncoder(folder, hardware)

    @cached_property
    def detector(self) -> "Detector":
        hardware, folder = self.hardware, fetch(DETECTOR, self.progress)
        with self._loading(DETECTOR.name):
            from album_caption.models.detector import Detector

            return Detector(folder, hardware)

    @cached_property
    def captioner(self) -> "Captioner | GenericCaptioner":
        if self.model:
            return self._other_captioner(self.model, self.hardware)
        hardware, folder = self.hardware, fetch(CAPTIONER, self.progress)
        with self._loading(CAPTIONER.name):
            from album_caption.models.captioner import Captioner

            return Captioner.load(folder, hardware, self.style)

    @contextmanager
    def _loading(self, name: str) -> Iterator[None]:
        with self.progress.task(f"Loading {name}"), collector_paused(), loading(name, self.progress):
            yield

    def _other_captioner(self, name: str, hardware: "Hardware") -> "GenericCaptioner":
        from album_caption.models.generic import GenericCaptioner

        try:
            with self._loading(name):
                return GenericCaptioner.load(name, hardware, self.style, offline=True)
        except AlbumCaptionError:
            if os.path.isdir(name):  # noqa: PTH112
                raise
        self.progress.note(f"Downloading {name}, once")
        with loading(name, self.progress, downloads=True):
            return GenericCaptioner.load(name, hardware, self.style, offline=False)

    @staticmethod
    def load_for(decoded: Iterator[tuple[T, R]], load: Callable[[], object]) -> Iterator[tuple[T, R]]:
        """The same results. The model is loaded at the first readable photo, so never for broken ones alone."""
        head = []
        for item, pixels in decoded:
            head.append((item, pixels))
            if not isinstance(pixels, UnreadableError):
                load()
                break
        return chain(head, decoded)

    def in_passes(
        self, job: str, run: Callable[[Sequence[T]], list[R]], items: Sequence[T], on_cpu: int, on_gpu: int
    ) -> Iterator[R]:
        """Each item's result, in order, with this many items in one pass of the model."""
        from album_caption.models.cores import side_by_side

        if self.hardware.is_cpu:
            return chain.from_iterable(side_by_side(run, list(chunks(items, on_cpu))))
        return chain.from_iterable(self.in_batches(job, run, part) for part in chunks(items, on_gpu))

    def in_batches(self, job: str, run: Callable[[Sequence[T]], list[R]], items: Sequence[T]) -> list[R]:
        """Run the items together. Where the GPU's memory runs out, halve this job's batches from then on."""
        import torch

        results: list[R] = []
        start = 0
        while start < len(items):
            batch = items[start : start + self._largest_batch.get(job, len(items))]
            try:
                results += run(batch)
                start += len(batch)
                continue
            except torch.OutOfMemoryError as error:
                if len(batch) == 1:
                    raise AlbumCaptionError("the GPU has too little free memory; use --device cpu") from error
            # Only here, outside the handler, are the failed batch's tensors free.
            self._largest_batch[job] = len(batch) // 2
            if decoder := getattr(vars(self).get("captioner"), "decoder", None):
                decoder.graphs.clear()
            torch.cuda.empty_cache()
        return results


class QueryLoader(Loader):
    """For the one short text of a search, which takes far less time to embed than torch takes to import."""

    @cached_property
    def text_encoder(self) -> "QueryEncoder":
        from album_caption.models.query import load_query_encoder

        folder = fetch(ENCODER, self.progress)
        with self.progress.task(f"Loading {ENCODER.name}"), explained(ENCODER.name, "load"):
            return load_query_encoder(folder)

    def in_batches(self, job: str, run: Callable[[Sequence[T]], list[R]], items: Sequence[T]) -> list[R]:
        return run(items)
