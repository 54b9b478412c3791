"""Loading each model once, when it is first needed. torch is imported here and no sooner."""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from album_caption.errors import AlbumCaptionError, UnreadableError
from album_caption.models.download import collector_paused, explained, fetch, loading
from album_caption.models.specs import DETECTOR, ENCODER, captioner_spec
from album_caption.options import MachineOptions
from album_caption.photos.prefetch import chunks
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


class Networks:
    def __init__(self, machine: MachineOptions, progress: Progress) -> None:
        self.machine, self.progress = machine, progress
        self.captioner_spec = captioner_spec(machine.model)
        self.uses_gpu = False
        """False also until the hardware has been chosen."""
        self._largest_batch: dict[str, int] = {}
        self._free_graphs: Callable[[], None] = lambda: None

    @cached_property
    def hardware(self) -> "Hardware":
        with collector_paused():
            from album_caption.models.device import choose_hardware

        hardware = choose_hardware(self.machine.device, precise=self.machine.speed == "precise")
        self.uses_gpu = not hardware.is_cpu
        return hardware

    @cached_property
    def photo_encoder(self) -> "PhotoEncoder":
        hardware, folder = self.hardware, fetch(ENCODER, self.progress)
        with self._loading(ENCODER.name):
            from album_caption.models.encoder import PhotoEncoder

            return PhotoEncoder.load(folder, hardware)

    @cached_property
    def text_encoder(self) -> "TextEncoder":
        hardware, folder = self.hardware, fetch(ENCODER, self.progress)
        with self._loading(ENCODER.name):
            from album_caption.models.encoder import TextEncoder

            return TextEncoder(folder, hardware)

    @cached_property
    def detector(self) -> "Detector":
        hardware, folder = self.hardware, fetch(DETECTOR, self.progress)
        with self._loading(DETECTOR.name):
            from album_caption.models.detector import Detector

            return Detector.load(folder, hardware)

    @cached_property
    def captioner(self) -> "Captioner | GenericCaptioner":
        spec, hardware = self.captioner_spec, self.hardware
        if spec is None:
            return self._other_captioner(str(self.machine.model), hardware)
        folder = fetch(spec.checkpoint, self.progress)
        with self._loading(spec.checkpoint.name):
            from album_caption.models.captioner import Captioner

            captioner = Captioner.load(folder, hardware, spec)
        self._free_graphs = captioner.free_graphs
        return captioner

    @cached_property
    def query_encoder(self) -> "QueryEncoder":
        """The text tower without torch, which takes far longer to import than one query takes to embed."""
        from album_caption.models.query import QueryEncoder

        folder = fetch(ENCODER, self.progress)
        with self.progress.task(f"Loading {ENCODER.name}"), explained(ENCODER.name, "load"):
            return QueryEncoder(folder)

    @contextmanager
    def _loading(self, name: str) -> Iterator[None]:
        with self.progress.task(f"Loading {name}"), collector_paused(), loading(name, self.progress):
            yield

    def _other_captioner(self, name: str, hardware: "Hardware") -> "GenericCaptioner":
        from album_caption.models.generic import GenericCaptioner

        try:
            with self._loading(name):
                return GenericCaptioner.load(name, hardware, offline=True)
        except AlbumCaptionError:
            if os.path.isdir(name):  # noqa: PTH112
                raise
        self.progress.note(f"Downloading {name}, once")
        with loading(name, self.progress, downloads=True):
            return GenericCaptioner.load(name, hardware, offline=False)

    def in_passes(
        self, job: str, run: Callable[[Sequence[T]], list[R]], items: Sequence[T], on_cpu: int, on_gpu: int
    ) -> Generator[R]:
        """Each item's result, in order, with this many items in one pass of the model."""
        if not items:
            return
        from album_caption.models.thread_pool import run_in_threads

        if self.hardware.is_cpu:
            batches = run_in_threads(run, list(chunks(items, on_cpu)))
        else:
            batches = (self.in_batches(job, run, part) for part in chunks(items, on_gpu))
        for results in batches:
            yield from results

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
            self._free_graphs()
            torch.cuda.empty_cache()
        return results


def load_at_first_readable(decoded: Iterator[tuple[T, R]], load: Callable[[], object]) -> Iterator[tuple[T, R]]:
    """Pass on the decoded photos, having called `load` if any is readable. Broken files alone load no model."""
    head = []
    for item, pixels in decoded:
        head.append((item, pixels))
        if not isinstance(pixels, UnreadableError):
            load()
            break
    return chain(head, decoded)
