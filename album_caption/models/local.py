"""The models on this machine: photos are decoded ahead on other threads, and run through the networks in batches."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np

from album_caption.errors import UnreadableError
from album_caption.models import faces, objects
from album_caption.models.captioning import Captioning
from album_caption.models.embeddings import Embedding, Preprocessed, preprocess
from album_caption.models.networks import Networks, load_at_first_readable
from album_caption.models.requests import CaptionJob, DecodeSettings, Sentence
from album_caption.options import MachineOptions
from album_caption.photo import Photo
from album_caption.photos.prefetch import chunks, prefetch
from album_caption.progress import Progress
from album_caption.vectors import unit

CPU_BATCH, GPU_BATCH = 2, 64
"""Photos in one pass of the encoder."""
PHOTOS_AT_ONCE, TEXTS_AT_ONCE = 64, 32
GPU_PARALLELISM = 3


class LocalModels:
    def __init__(self, machine: MachineOptions, progress: Progress) -> None:
        self.networks, self._progress = Networks(machine, progress), progress
        self._captioning = Captioning(self.networks, progress)
        if machine.device in ("cuda", "mps"):
            # Asking for a GPU that is not there is an error, even if the cache could answer.
            self.training_device()

    def embed_photos(self, photos: Sequence[Photo]) -> Iterator[Embedding | UnreadableError]:
        for result in self._encode(photos, lambda frames: self.networks.photo_encoder.embed(frames)):
            if isinstance(result, UnreadableError):
                yield result
            else:
                image, vector = result
                yield Embedding(vector, image.sharpness, image.outline.astype("<f2"))

    def embed_regions(self, photos: Sequence[Photo]) -> Iterator[np.ndarray | UnreadableError]:
        for result in self._encode(photos, lambda frames: self.networks.photo_encoder.embed_regions(frames)):
            yield result if isinstance(result, UnreadableError) else result[1]

    def embed_texts(self, texts: Sequence[str]) -> Iterator[np.ndarray]:
        if not texts:
            return
        encoder = self.networks.text_encoder
        with self._progress.task("Embedding words", len(texts)) as advance:
            for part in chunks(texts, TEXTS_AT_ONCE):
                vectors = self.networks.in_batches("text", encoder.embed, part)
                advance(len(part))
                yield from (vector.astype("<f2") for vector in vectors)

    def embed_queries(self, texts: Sequence[str]) -> Iterator[np.ndarray]:
        for vector in self.networks.query_encoder.embed(texts):
            yield vector.astype("<f2")

    def caption(self, jobs: Sequence[CaptionJob], settings: DecodeSettings) -> Iterator[Sentence | UnreadableError]:
        return self._captioning.caption(jobs, settings)

    def find_faces(
        self, photos: Sequence[Photo], search: faces.Search
    ) -> Iterator[tuple[faces.Face, ...] | UnreadableError]:
        with self._progress.task("Finding faces", len(photos)) as advance:
            for found in faces.faces_of(photos, search):
                advance(1)
                yield found

    def detect_objects(self, photos: Sequence[Photo]) -> Iterator[np.ndarray | UnreadableError]:
        with prefetch(objects.preprocess, photos, 16) as decoded:
            decoded = load_at_first_readable(decoded, lambda: self.networks.detector)
            with self._progress.task("Finding objects", len(photos)) as advance:
                for _, frames in decoded:
                    advance(1)
                    if isinstance(frames, UnreadableError):
                        yield frames
                    else:
                        areas = self.networks.in_batches("detect", self.networks.detector.areas, frames)
                        yield np.sum(areas, 0).astype("<f2")

    def training_device(self) -> str:
        return str(self.networks.hardware.device)

    def parallelism(self) -> int:
        return GPU_PARALLELISM if self.networks.uses_gpu else 1

    def _encode(
        self, photos: Sequence[Photo], embed: Callable[[Sequence[np.ndarray]], list[np.ndarray]]
    ) -> Iterator[tuple[Preprocessed, np.ndarray] | UnreadableError]:
        """Each photo with the normalised sum of its frames' embeddings."""
        with prefetch(preprocess, photos) as decoded:
            decoded = load_at_first_readable(decoded, lambda: self.networks.photo_encoder)
            with self._progress.task("Embedding photos", len(photos)) as advance:
                for part in chunks((image for _, image in decoded), PHOTOS_AT_ONCE):
                    frames = [frame for image in part if isinstance(image, Preprocessed) for frame in image.frames]
                    rows = self.networks.in_passes("embed", embed, frames, CPU_BATCH, GPU_BATCH)
                    results: list[tuple[Preprocessed, np.ndarray] | UnreadableError] = []
                    for image in part:
                        if isinstance(image, UnreadableError):
                            results.append(image)
                        else:
                            total = np.sum(list(islice(rows, len(image.frames))), 0)
                            results.append((image, unit(total).astype("<f2")))
                        advance(1)
                    rows.close()
                    yield from results
