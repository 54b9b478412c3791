"""The models on a Ray cluster: one actor for each GPU, or else for each machine.

Only the models' work is sent out. The pipeline, the cache and the register of people stay with the caller.
"""

import os
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

import numpy as np

from album_caption.errors import AlbumCaptionError, UnreadableError, first_line, missing_extra
from album_caption.models import faces
from album_caption.models.calls import Call, ForwardingModels
from album_caption.models.connection import connect
from album_caption.models.local import GPU_PARALLELISM, LocalModels
from album_caption.models.requests import CaptionJob
from album_caption.models.specs import captioner_identity
from album_caption.options import MachineOptions
from album_caption.photo import Photo
from album_caption.photos.prefetch import chunks
from album_caption.progress import Progress

CPU_PHOTOS, GPU_PHOTOS = 32, 256
"""About how many photos an actor is sent at once. Two such parts wait for it, so that it is never idle."""
START_SECONDS = 120
MOST_LOSSES = 3
"""How often a part is sent again. One whose actors keep dying is probably what kills them."""


class ClusterModels(ForwardingModels):
    def __init__(self, machine: MachineOptions, progress: Progress) -> None:
        if find_spec("ray") is None:
            raise AlbumCaptionError(f"--cluster {missing_extra('cluster')}")
        self._address, self._machine = str(machine.cluster), replace(machine, cluster=None)
        self._local = LocalModels(replace(self._machine, device="auto"), progress)
        self._progress, self._part_size = progress, CPU_PHOTOS
        self._actors: list[Any] = []
        self._node_of: dict[Any, str] = {}

    def embed_texts(self, texts: Sequence[str]) -> Iterator[np.ndarray]:
        return self._local.embed_texts(texts)

    def embed_queries(self, texts: Sequence[str]) -> Iterator[np.ndarray]:
        return self._local.embed_queries(texts)

    def training_device(self) -> str:
        return self._local.training_device()

    def parallelism(self) -> int:
        return GPU_PARALLELISM * max(1, len(self._actors))

    def forward(self, call: Call, items: Sequence[Any]) -> Iterator[Any]:
        """Share the photos or caption jobs among the actors, and yield the results in order."""
        if items and not self._actors:
            with self._progress.task(f"Starting workers on {self._address}"):
                connect(self._address)
                self._actors = self._start([])
        done: dict[int, Any] = {}
        with self._progress.task("Waiting for the cluster", len(items)) as advance:
            answers = self._run(call, items)
            for index in range(len(items)):
                while index not in done:
                    done.update(next(answers))
                advance(1)
                yield done.pop(index)

    def _run(self, call: Call, items: Sequence[Any]) -> Iterator[dict[int, Any]]:
        """Yield the results of one part at a time, by the items' indices."""
        parts = self._parts(items)
        sent: deque[tuple[list[int], Any, Any, int]] = deque()

        def send(part: list[int], losses: int = 0) -> None:
            actor = self._actors[self._actor_for(items[part[0]])]
            sent.append((part, actor, actor.run.remote(call, [items[index] for index in part]), losses))

        while True:
            while len(sent) < 2 * len(self._actors) and (part := next(parts, None)):
                send(part)
            part, actor, answer, losses = sent.popleft()
            results = self._result(actor, answer)
            if results is not None:
                yield {index: _checked(items[index], result) for index, result in zip(part, results, strict=True)}
            elif losses < MOST_LOSSES:
                send(part, losses + 1)
            else:
                raise AlbumCaptionError(f"the cluster's workers keep dying, at {_photo_of(items[part[0]]).path}")

    def _parts(self, items: Sequence[Any]) -> Iterator[list[int]]:
        """Split the items' indices into parts that each go to one actor."""
        for chunk in chunks(range(len(items)), len(self._actors) * self._part_size):
            shares: dict[int, list[int]] = {}
            for index in chunk:
                shares.setdefault(self._actor_for(items[index]), []).append(index)
            yield from shares.values()

    def _actor_for(self, item: Any) -> int:
        """The index of the photo's actor. It is always the same, so that the image tokens of a draft are reused."""
        return int(_photo_of(item).fingerprint, 16) % len(self._actors)

    def _result(self, actor: Any, answer: Any) -> Any:
        """Wait for a part's results. If the actor died, replace it where its node is still there and return None."""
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

    def _start(self, running: list[Any]) -> list[Any]:
        """Start an actor for each GPU, or else each node, that has none, and return those that answer."""
        import ray

        resources = {node["NodeID"]: node["Resources"] for node in ray.nodes() if node["Alive"]}
        wanted = Counter[str]()
        if self._machine.device != "cpu":
            wanted = Counter({node: int(has["GPU"]) for node, has in resources.items() if has.get("GPU", 0) >= 1})
        uses_gpus = bool(wanted)
        if not uses_gpus:
            wanted = Counter(node for node, has in resources.items() if has.get("CPU"))
        self._part_size = GPU_PHOTOS if uses_gpus else CPU_PHOTOS

        missing = wanted - Counter(self._node_of[actor] for actor in running)
        launched = []
        for node in missing.elements():
            threads = max(1, int(resources[node].get("CPU", 1)) // wanted[node])
            launched.append(self._launch(node, threads, uses_gpus))
        started, cause = self._wait_for(launched)
        if not started and not running:
            raise AlbumCaptionError(f"no worker starts on the cluster: {cause}")
        if len(started) < len(launched):
            self._progress.note(f"only {len(started)} of {len(launched)} workers started: {cause}")
        return started

    def _launch(self, node: str, threads: int, uses_gpu: bool) -> Any:
        import ray
        from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

        # Processors are not reserved, since another job that holds one would keep the actor from starting.
        placed = ray.remote(Actor).options(
            scheduling_strategy=NodeAffinitySchedulingStrategy(node, soft=False), num_cpus=0, num_gpus=int(uses_gpu)
        )
        actor = placed.remote(self._machine, str(threads))
        self._node_of[actor] = node
        return actor

    def _wait_for(self, actors: list[Any]) -> tuple[list[Any], str]:
        """The actors that start in time, and why any other did not."""
        import ray

        setups = [actor.setup.remote() for actor in actors]
        ready = ray.wait(setups, num_returns=len(setups), timeout=START_SECONDS)[0] if setups else []
        started, cause = [], "no GPU or processor is free"
        for actor, setup in zip(actors, setups, strict=True):
            try:
                if setup not in ready:
                    ray.kill(actor)
                elif ray.get(setup) != _setup(self._machine):
                    raise AlbumCaptionError("every node needs the same album-caption, extras and --model as this one")
                else:
                    started.append(actor)
            except ray.exceptions.RayError as error:
                cause = str(error).strip().rpartition("\n")[2]
        return started, cause


class Actor:
    """The models on one GPU or node. It keeps nothing on disk."""

    def __init__(self, machine: MachineOptions, threads: str) -> None:
        """`threads` is its share of the node's processors."""
        os.environ.update(OMP_NUM_THREADS=threads, LOKY_MAX_CPU_COUNT=threads)
        self._machine, self._models = machine, LocalModels(machine, Progress())

    def setup(self) -> object:
        return _setup(self._machine)

    def run(self, call: Call, items: Sequence[Any]) -> list[Any] | AlbumCaptionError:
        """Each item's result, which is None if its file is not there at all."""
        try:
            results = list(call.run(self._models, items))
        except AlbumCaptionError as error:
            return error
        for index, item in enumerate(items):
            if isinstance(results[index], UnreadableError) and not _photo_of(item).path.exists():
                results[index] = None
        return results


def _setup(machine: MachineOptions) -> object:
    """What every node must share with the caller, for its results to be those that the caller would get."""
    return version("album-caption"), captioner_identity(machine.model), faces.is_installed()


def _checked(item: Any, result: Any) -> Any:
    """The actor's result, or an error where it found no file."""
    if result is not None:
        return result
    if (path := _photo_of(item).path).exists():
        raise AlbumCaptionError(f"a node cannot see {path}; all need the photos at the same path")
    return UnreadableError("No such file or directory")


def _photo_of(item: Photo | CaptionJob) -> Photo:
    return item if isinstance(item, Photo) else item.photo
