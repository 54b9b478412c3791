"""What the calls of one program share: the cache, the loaded models and a listener for progress."""

from typing import TYPE_CHECKING

from album_caption.cache import Cache
from album_caption.options import MachineOptions
from album_caption.progress import Progress

if TYPE_CHECKING:
    from album_caption.models.protocol import Models


class Session:
    def __init__(self, progress: Progress | None = None, models: "Models | None" = None) -> None:
        """`models` takes the place of the pretrained ones, as the tests' fake does."""
        self.progress = progress or Progress()
        self._given = models
        self._loaded: tuple[MachineOptions, Models] | None = None

    @property
    def cache(self) -> Cache:
        return Cache(progress=self.progress)

    def models(self, machine: MachineOptions) -> "Models":
        """The models behind the cache. Each is loaded when it is first needed."""
        from album_caption.models.cached import CachedModels

        return CachedModels(self.uncached_models(machine), machine, self.cache)

    def uncached_models(self, machine: MachineOptions) -> "Models":
        """Only those of the latest options are kept in memory."""
        from album_caption.models.cluster import ClusterModels
        from album_caption.models.local import LocalModels

        if self._given:
            return self._given
        if not self._loaded or self._loaded[0] != machine:
            make = ClusterModels if machine.cluster else LocalModels
            self._loaded = machine, make(machine, self.progress)
        return self._loaded[1]


SHARED = Session()
"""For calls that bring no session of their own."""
