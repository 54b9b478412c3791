"""The models as the stages see them: ask about photos, and only what is not in the cache is computed."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np

from album_caption.album import Photo, Skipped
from album_caption.errors import UnreadableError
from album_caption.models import faces
from album_caption.models.hub import ENCODER
from album_caption.models.loader import NETWORK_CODE, Loader
from album_caption.models.looks import Glance, Look, glance
from album_caption.models.writer import Writer
from album_caption.options import Options
from album_caption.photos.ahead import ahead, chunks
from album_caption.photos.media import PIXELS_CODE
from album_caption.progress import Progress
from album_caption.store.cache import Cache, code_version, digest
from album_caption.store.records import pack, unpack

# Photos in one pass of the tower.
CPU_PHOTOS, GPU_PHOTOS = 2, 64
PHOTOS_PER_COMMIT = 64
TEXTS_AT_ONCE = 32
LOOK_CODE = ("models/encoder.py", "models/looks.py")


class Models:
    def __init__(self, options: Options, cache: Cache, progress: Progress) -> None:
        self.loader, self.cache, self.progress = Loader(options, progress), cache, progress
        self.write = Writer(self.loader, cache, progress).write
        if options.device in ("cuda", "mps"):
            # Asking for a GPU that is not there is an error, even if the cache could answer.
            _ = self.loader.hardware

    def look(self, photos: Sequence[Photo]) -> tuple[dict[Photo, Look], list[Skipped]]:
        """Each photo's look, and the photos whose pixels cannot be read."""
        version = (str(ENCODER), self.loader.speed == "precise", code_version(*PIXELS_CODE, *NETWORK_CODE, *LOOK_CODE))
        keys = {photo: digest(version, photo.fingerprint) for photo in photos}
        known = self.cache.get("look", keys.values())
        skipped: list[Skipped] = []
        if new := [photo for photo in photos if keys[photo] not in known]:
            with ahead(glance, new) as decoded:
                glances = self.loader.load_for(decoded, lambda: self.loader.photo_encoder)
                with self.progress.task("Looking", len(new)) as advance:
                    for part in chunks(glances, PHOTOS_PER_COMMIT):
                        skipped += [Skipped(p.file, str(g)) for p, g in part if isinstance(g, UnreadableError)]
                        looks = self._embed([g for _, g in part if isinstance(g, Glance)], advance)
                        stored = {keys[photo]: look.to_bytes() for photo, look in looks}
                        self.cache.put("look", stored)
                        known |= stored
        return {photo: Look.from_bytes(known[key]) for photo, key in keys.items() if key in known}, skipped

    def _embed(self, glances: list[Glance], advance: Callable[[int], None]) -> Iterator[tuple[Photo, Look]]:
        if not glances:
            return
        leaders: list[Glance] = []
        for seen in glances:
            leaders.append(leaders[-1] if leaders and seen.is_twin_of(leaders[-1]) else seen)
        sums: dict[Glance, np.ndarray] = {}
        for part in chunks(dict.fromkeys(leaders), CPU_PHOTOS if self.loader.hardware.is_cpu else GPU_PHOTOS):
            frames = [frame for seen in part for frame in seen.frames]
            rows = iter(self.loader.in_batches("embed", self.loader.photo_encoder.embed, frames))
            sums |= {seen: np.sum(list(islice(rows, len(seen.frames))), 0) for seen in part}
            advance(len(part))
        advance(len(glances) - len(sums))
        for seen, leader in zip(glances, leaders, strict=True):
            yield seen.photo, Look(sums[leader] / np.linalg.norm(sums[leader]), seen.sharpness, seen.outline)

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
        if new := [photo for photo in photos if keys[photo] not in known]:
            with self.progress.task("Finding faces", len(new)) as advance:
                for photo, found in zip(new, faces.faces_of([photo.path for photo in new], search), strict=True):
                    if not isinstance(found, UnreadableError):
                        known[keys[photo]] = pack(found)
                        self.cache.put(kind, {keys[photo]: known[keys[photo]]})
                    advance(1)
        return {photo: unpack(tuple[faces.Face, ...], known[key]) for photo, key in keys.items() if key in known}
