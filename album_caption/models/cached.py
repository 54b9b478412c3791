"""The models as the stages see them: ask about photos, and only what is not in the cache is computed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from album_caption.album import Photo, Skipped
from album_caption.errors import UnreadableError
from album_caption.models import faces
from album_caption.models.hub import ENCODER
from album_caption.models.loader import NETWORK_CODE, Loader
from album_caption.models.looks import GRID, Glance, Look, glance
from album_caption.models.writer import Writer
from album_caption.options import Options
from album_caption.photos.ahead import ahead, chunks
from album_caption.photos.media import PIXELS_CODE
from album_caption.progress import Progress
from album_caption.store.cache import Cache, code_version, digest
from album_caption.store.records import pack, unpack
from album_caption.vectors import unit

if TYPE_CHECKING:
    from album_caption.models.cluster import Cluster

# Photos in one pass of the tower.
CPU_PHOTOS, GPU_PHOTOS = 2, 64
GPU_BREADTH = 3
PHOTOS_PER_COMMIT = 64
TEXTS_AT_ONCE = 32
LOOK_CODE = ("models/encoder.py", "models/looks.py")

Embed = Callable[[Sequence[np.ndarray]], list[np.ndarray]]
Encode = Callable[[list[Glance], Callable[[int], None]], Iterator[tuple[Photo, bytes]]]


class Models:
    def __init__(self, options: Options, cache: Cache, progress: Progress) -> None:
        self.cache, self.progress = cache, progress
        self.cluster: Cluster | None = None
        if options.cluster:
            from album_caption.models import cluster

            self.cluster, options = cluster.Cluster(options, cache, progress), replace(options, device="auto")
        self.loader = Loader(options, progress)
        self.write = Writer(self.loader, cache, progress, self.cluster).write
        if options.device in ("cuda", "mps"):
            # Asking for a GPU that is not there is an error, even if the cache could answer.
            _ = self.loader.hardware

    @property
    def breadth(self) -> int:
        """How many CPUs' batches the hardware in use can take at once."""
        if self.cluster:
            return GPU_BREADTH * max(1, self.cluster.size)
        return GPU_BREADTH if "hardware" in vars(self.loader) and not self.loader.hardware.is_cpu else 1

    def look(self, photos: Sequence[Photo]) -> tuple[dict[Photo, Look], list[Skipped]]:
        """Each photo's look, and the photos whose pixels cannot be read."""
        stored, skipped = self._encode("look", photos, self._looks)
        return {photo: Look.from_bytes(data) for photo, data in stored.items()}, skipped

    def regions(self, photos: Sequence[Photo]) -> tuple[dict[Photo, np.ndarray], list[Skipped]]:
        """As `look`, but each photo has rows of unit vectors: the whole of it, then the cells of a grid."""
        stored, skipped = self._encode("regions", photos, self._regions)
        return {photo: np.frombuffer(data, "<f2").reshape(1 + GRID**2, -1) for photo, data in stored.items()}, skipped

    def _encode(self, kind: str, photos: Sequence[Photo], encode: Encode) -> tuple[dict[Photo, bytes], list[Skipped]]:
        version = (str(ENCODER), self.loader.speed == "precise", code_version(*PIXELS_CODE, *NETWORK_CODE, *LOOK_CODE))
        keys = {photo: digest(version, photo.fingerprint) for photo in photos}
        known = self.cache.get(kind, keys.values())
        skipped: list[Skipped] = []
        new = [photo for photo in photos if keys[photo] not in known]
        if new and self.cluster:
            failed: dict[Photo, UnreadableError] = {}
            for stored in self.cluster.run(kind, new, "Looking", failed):
                known |= stored
            skipped = [Skipped(photo.file, str(error)) for photo, error in failed.items()]
        elif new:
            with ahead(glance, new) as decoded:
                glances = self.loader.load_for(decoded, lambda: self.loader.photo_encoder)
                with self.progress.task("Looking", len(new)) as advance:
                    for part in chunks(glances, PHOTOS_PER_COMMIT):
                        skipped += [Skipped(p.file, str(g)) for p, g in part if isinstance(g, UnreadableError)]
                        if readable := [g for _, g in part if isinstance(g, Glance)]:
                            stored = {keys[photo]: data for photo, data in encode(readable, advance)}
                            self.cache.put(kind, stored)
                            known |= stored
        return {photo: known[key] for photo, key in keys.items() if key in known}, skipped

    def _looks(self, glances: list[Glance], advance: Callable[[int], None]) -> Iterator[tuple[Photo, bytes]]:
        for seen, total in self._embed(self.loader.photo_encoder.embed, glances, advance):
            yield seen.photo, Look(unit(total), seen.sharpness, seen.outline).to_bytes()

    def _regions(self, glances: list[Glance], advance: Callable[[int], None]) -> Iterator[tuple[Photo, bytes]]:
        for seen, total in self._embed(self.loader.photo_encoder.embed_regions, glances, advance):
            yield seen.photo, unit(total).astype("<f2").tobytes()

    def _embed(
        self, embed: Embed, glances: list[Glance], advance: Callable[[int], None]
    ) -> list[tuple[Glance, np.ndarray]]:
        """The sum over each glance's frames. The shots of a burst share that of their first."""
        leaders: list[Glance] = []
        for seen in glances:
            leaders.append(leaders[-1] if leaders and seen.is_twin_of(leaders[-1]) else seen)
        owners = [seen for seen in dict.fromkeys(leaders) for _ in seen.frames]
        frames = [frame for seen in dict.fromkeys(leaders) for frame in seen.frames]
        sums: dict[Glance, np.ndarray] = {}
        for seen, row in zip(
            owners, self.loader.in_passes("embed", embed, frames, CPU_PHOTOS, GPU_PHOTOS), strict=True
        ):
            advance(seen not in sums)
            sums[seen] = sums.get(seen, 0) + row
        advance(len(glances) - len(sums))
        return [(seen, sums[leader]) for seen, leader in zip(glances, leaders, strict=True)]

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        keys = {text: digest(str(ENCODER), text) for text in texts}
        known = self.cache.get("text", keys.values())
        if new := [text for text, key in keys.items() if key not in known]:
            encoder = self.loader.text_encoder
            with self.progress.task("Embedding words", len(new)) as advance:
                for part in chunks(new, TEXTS_AT_ONCE):
                    vectors = self.loader.in_batches("text", encoder.embed, part)
                    stored = {keys[t]: v.astype("<f2").tobytes() for t, v in zip(part, vectors, strict=True)}
                    self.cache.put("text", stored)
                    known |= stored
                    advance(len(part))
        return np.array([np.frombuffer(known[keys[text]], "<f2") for text in texts], dtype=np.float32)

    def faces(self, photos: Sequence[Photo], search: faces.Search) -> dict[Photo, tuple[faces.Face, ...]]:
        """The faces in each readable photo. Encodings have a kind of their own, which `people forget` erases."""
        kind, version = "encodings" if search.encodes else "faces", code_version(*PIXELS_CODE, "models/faces.py")
        keys = {photo: digest(version, search, photo.fingerprint) for photo in photos}
        known = self.cache.get(kind, keys.values())
        new = [photo for photo in photos if keys[photo] not in known]
        if new and self.cluster:
            for stored in self.cluster.run("faces", new, "Finding faces", {}, search=search):
                known |= stored
        elif new:
            with self.progress.task("Finding faces", len(new)) as advance:
                for photo, found in zip(new, faces.faces_of([photo.path for photo in new], search), strict=True):
                    if not isinstance(found, UnreadableError):
                        known[keys[photo]] = pack(found)
                        self.cache.put(kind, {keys[photo]: known[keys[photo]]})
                    advance(1)
        return {photo: unpack(tuple[faces.Face, ...], known[key]) for photo, key in keys.items() if key in known}
