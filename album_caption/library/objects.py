"""Photos compared by the objects in them, each weighted by its area. A video's keyframes are summed."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from album_caption.album import Photo
from album_caption.errors import UnreadableError
from album_caption.library.index import Index, Method, Query, Rows
from album_caption.library.measuring import Measured, measure_once, rows_of
from album_caption.models.cached import Models
from album_caption.models.hub import DETECTOR
from album_caption.photos.ahead import ahead
from album_caption.photos.media import PIXELS_CODE, read_frames
from album_caption.store.cache import code_version
from album_caption.vectors import unit

PIXELS = 480 * 640
"""Each frame is scaled to about this many."""
VIDEO_FRAMES = 5
AREA_POWER = 0.25
"""So that a table does not hide the cake on it. Chosen on the validation photos of benchmarks/search.py."""


class Objects(Method):
    # COCO numbers its 80 classes up to 90.
    dtype, width = "<f2", 91

    def __init__(self, models: Models) -> None:
        super().__init__(models)
        self.version = str(DETECTOR), code_version(*PIXELS_CODE, "models/detector.py", "library/objects.py")

    def rows(self, photos: Sequence[Photo]) -> Rows:
        measured = measure_once("objects", self.version, photos, self._detect, self.models)
        return rows_of(measured, lambda data: np.frombuffer(data, self.dtype))

    def scores(self, index: Index, query: Query) -> np.ndarray:
        """Dice's coefficient. By the cosine, a portrait and a far-off hiker would be one and the same."""
        asked, known = (rows.astype(np.float32) ** AREA_POWER for rows in (query.rows, index.rows))
        wanted = unit(asked.sum(0)) * np.linalg.norm(asked, axis=1).mean()
        shared = known @ wanted
        return np.where(shared > 0, 2 * shared / ((known**2).sum(1) + wanted @ wanted + 1e-9), -np.inf)

    def _detect(self, photos: list[Photo]) -> Measured:
        loader = self.models.loader
        with ahead(_frames, photos, 16) as decoded:
            for photo, frames in loader.load_for(decoded, lambda: loader.detector):
                if isinstance(frames, UnreadableError):
                    yield photo, frames
                else:
                    areas = loader.in_batches("detect", loader.detector.areas, frames)
                    yield photo, np.sum(areas, 0).astype(self.dtype).tobytes()


def _frames(photo: Photo) -> list[np.ndarray]:
    images = read_frames(photo.path, 480, VIDEO_FRAMES)
    # Whole steps of the backbone's stride: the CPU's kernels are compiled anew for each size.
    shape = float(np.clip(images[0].width / images[0].height, 1 / 4, 4))
    size = 32 * round((PIXELS * shape) ** 0.5 / 32), 32 * round((PIXELS / shape) ** 0.5 / 32)
    return [np.asarray(image.resize(size, Image.Resampling.BILINEAR)) for image in images]
