"""The models on a Ray cluster: one actor for each GPU, or else for each machine.

Only the models' work is sent out. The pipeline, the cache and the register of people stay with the caller.
"""

from collections import Counter, deque
from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from album_caption.album import Photo
from album_caption.errors import AlbumCaptionError, UnreadableError, first_line, missing_extra
from album_caption.models.actor import Actor, photo_of, version_of
from album_caption.models.connection import connect
from album_caption.options import Options
from album_caption.photos.ahead import chunks
from album_caption.progress import Progress
from album_caption.store.cache import Cache

CPU_PHOTOS, GPU_PHOTOS = 32, 256
"""About how many photos an actor is sent at once. Two such parts wait for it, so that it is never idle."""
START_SECONDS = 120
MOST_LOSSES = 3
"""A part whose actors keep dying is probably what kills them."""


class Cluster:
    def __init__(self, options: Options, cache: Cache, progress: Progress) -> None:
        if find_spec("ray") is None:
            raise AlbumCaptionError(f"--cluster {missing_extra('cluster')}")
        self._address, self._options = str(options.cluster), replace(options, cluster=None)
        self._cache, self._progress, self._part = cache, progress, CPU_PHOTOS

    @property
    def size(self) -> int:
        """How many actors have been started."""
        return len(vars(self).get("_actors", ()))

    def run(
        self, method: str, items: Sequence[Any], label: str, failed: dict[Photo, UnreadableError], **named: Any
    ) -> Generator[dict[bytes, bytes]]:
        """Have `Models.method` done for these photos or jobs, and yield what it caches, as it comes."""
        actors = len(self._actors)
        parts = (part for chunk in chunks(items, actors * self._part) for part in self._shares(chunk))
        sent: deque[tuple[list[Any], Any, Any, int]] = deque()

        def send(part: list[Any], losses: int = 0) -> None:
            actor = self._actors[self._place(part[0])]
            sent.append((part, actor, actor.run.remote(method, part, named), losses))

        with self._progress.task(label, len(items)) as advance:
            while True:
                while len(sent) < 2 * len(self._actors) and (part := next(parts, None)):
                    send(part)
                if not sent:
                    return
                part, actor, answer, losses = sent.popleft()
                if (result := self._result(actor, answer)) is None:
                    if losses >= MOST_LOSSES:
                        raise AlbumCaptionError(f"the cluster's workers keep dying, at {photo_of(part[0]).path}")
                    send(part, losses + 1)
                    continue
                stored, reasons = result
                for photo in (photo for photo in map(photo_of, part) if photo.path in reasons):
                    if reasons[photo.path] is None and photo.path.exists():
                        raise AlbumCaptionError(f"a node cannot see {photo.path}; all need the photos at the same path")
                    failed[photo] = UnreadableError(reasons[photo.path] or "No such file or directory")
                for kind, values in stored.items():
                    self._cache.put(kind, values)
                advance(len(part))
                yield {key: value for values in stored.values() for key, value in values.items()}

    def _shares(self, items: list[Any]) -> list[list[Any]]:
        shares: dict[int, list[Any]] = {}
        for item in items:
            shares.setdefault(self._place(item), []).append(item)
        return list(shares.values())

    def _place(self, item: Any) -> int:
        """A photo always goes to one actor, which has seen it already when its captions follow its draft."""
        return int(photo_of(item).fingerprint, 16) % len(self._actors)

    def _result(self, actor: Any, answer: Any) -> Any:
        """None if the actor died. It is then replaced if its machine is still there."""
        import ray

        try:
            result = ray.get(answer)
        except (ray.exceptions.RayActorError, ray.exceptions.ObjectLostError, ray.exceptions.OutOfMemoryError):
            if actor in self._actors:
                self._progress.note("a worker of the cluster died; its photos go to another")
                ray.kill(actor)
                self._actors.remove(actor)
                self._actors += self._start(self._actors)
            return None
        except ray.exceptions.RayError as error:
            raise AlbumCaptionError(f"the cluster failed: {first_line(getattr(error, 'cause', error))}") from error
        if isinstance(result, AlbumCaptionError):
            raise result
        return result

    @cached_property
    def _actors(self) -> list[Any]:
        with self._progress.task(f"Starting workers on {self._address}"):
            connect(self._address)
            self._node_of: dict[Any, str] = {}
            return self._start([])

    def _start(self, running: list[Any]) -> list[Any]:
        """An actor for each place that has none."""
        import ray
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        nodes = {node["NodeID"]: node["Resources"] for node in ray.nodes() if node["Alive"]}
        gpus = Counter({node: int(has.get("GPU", 0)) for node, has in nodes.items() if self._options.device != "cpu"})
        places = +gpus or Counter(node for node, has in nodes.items() if has.get("CPU"))
        self._part, greetings = GPU_PHOTOS if +gpus else CPU_PHOTOS, {}
        for node in (places - Counter(map(self._node_of.get, running))).elements():
            # Processors are not reserved, since another job that holds one would keep the actor from starting.
            threads = str(max(1, int(nodes[node].get("CPU", 1)) // places[node]))
            needs = {"num_cpus": 0, "num_gpus": min(1, gpus[node])}
            strategy = NodeAffinitySchedulingStrategy(node, soft=False)
            actor = ray.remote(Actor).options(scheduling_strategy=strategy, **needs).remote(self._options, threads)
            self._node_of[actor], greetings[actor.version.remote()] = node, actor
        ready = ray.wait(list(greetings), num_returns=len(greetings), timeout=START_SECONDS)[0] if greetings else []
        started, cause = [], "no GPU or processor is free"
        for greeting, actor in greetings.items():
            try:
                if greeting not in ready:
                    ray.kill(actor)
                elif ray.get(greeting) != version_of(self._options):
                    raise AlbumCaptionError("every node needs the same album-caption, extras and --model as this one")
                else:
                    started.append(actor)
            except ray.exceptions.RayError as error:
                cause = str(error).strip().rpartition("\n")[2]
        if not started and not running:
            raise AlbumCaptionError(f"no worker starts on the cluster: {cause}")
        if len(started) < len(greetings):
            self._progress.note(f"only {len(started)} of {len(greetings)} workers started: {cause}")
        return started
