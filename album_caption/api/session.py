"""What the calls of one program share: the cache, the loaded models and a listener for progress."""

from typing import TYPE_CHECKING

from album_caption.options import Options
from album_caption.progress import Progress
from album_caption.store.cache import Cache

if TYPE_CHECKING:
    from album_caption.models.cached import Models

CPU_ALBUMS = 4


class Session:
    def __init__(self, progress: Progress | None = None) -> None:
        self.progress = progress or Progress()
        self._loaded: tuple[object, Models] | None = None

    @property
    def cache(self) -> Cache:
        return Cache()

    @property
    def albums_at_once(self) -> int:
        """How many albums it takes to fill the batches of the models that are loaded."""
        return CPU_ALBUMS * (self._loaded[1].breadth if self._loaded else 1)

    def models(self, options: Options) -> "Models":
        """The models for these options. Only the latest are kept in memory."""
        from album_caption.models.cached import Models

        setup = (options.model, options.device, options.speed, options.cluster, self.cache.path)
        if not self._loaded or self._loaded[0] != setup:
            self._loaded = setup, Models(options, self.cache, self.progress)
        return self._loaded[1]


SHARED = Session()
"""For calls that bring no session of their own."""
