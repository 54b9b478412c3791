"""The greedy decode loop: one for every device, replayed as a CUDA graph on a GPU."""

from collections.abc import Callable
from threading import Lock

import torch
from torch import Tensor

from album_caption.models.llama import LanguageModel
from album_caption.models.steering import DecodeState, Steering

GRAPH_ROWS = (8, 32, 64, 128)
"""The batch sizes that get a graph; a batch is padded up to the next."""
GRAPH_STEPS_PER_CHECK = 4
"""Asking whether all rows have ended makes the host wait for the GPU, so it is asked rarely."""

_CAPTURE = Lock()


class Decoder:
    def __init__(self, model: LanguageModel, steering: Steering, *, graphs: bool) -> None:
        self._model, self.steering, self.use_graphs = model, steering, graphs
        self.graphs: dict[tuple[int, int], tuple[list[Tensor], Callable[[], None]]] = {}

    def decode(self, state: DecodeState, logits: Tensor, cache: Tensor, position: Tensor) -> DecodeState:
        """Generate the sentences to their ends, from the logits and cache of their prompts."""
        self.steering.extend(state, logits)
        if self.use_graphs:
            return self._replay(state, cache, position)
        return self._run(state, cache, position)

    def step(self, cache: Tensor, position: Tensor, *tensors: Tensor) -> None:
        """Feed each row its last token and choose the next, in place and without waiting for the device."""
        state = DecodeState(*tensors)
        hidden = self._model.forward(self._model.embed(state.history[:, -1:]), position[:, None], cache)
        position.add_(1)
        self.steering.extend(state, self._model.logits(hidden[:, 0]))

    def _run(self, state: DecodeState, cache: Tensor, position: Tensor) -> DecodeState:
        """Step over the unfinished rows only, which are kept at the front."""
        order = torch.arange(len(cache), device=cache.device)
        while live := int((~state.ended).sum()):
            ended_in_front = state.ended[:live].nonzero()[:, 0].tolist()
            live_behind = ((~state.ended[live:]).nonzero()[:, 0] + live).tolist()
            if ended_in_front:
                for tensor in (order, position, *state):
                    tensor[ended_in_front + live_behind] = tensor[live_behind + ended_in_front]
                for target, source in zip(ended_in_front, live_behind, strict=True):
                    cache[target] = cache[source]
            self.step(*(tensor[:live] for tensor in (cache, position, *state)))
        return DecodeState(*(tensor[order.argsort()] for tensor in state))

    def _replay(self, state: DecodeState, cache: Tensor, position: Tensor) -> DecodeState:
        """Step a fixed-size copy of the rows through its recorded graph."""
        rows, count = (cache, position, *state), len(cache)
        size = next((size for size in GRAPH_ROWS if size >= count), count)
        shape = (size, cache.shape[4])
        if shape not in self.graphs:
            fixed = [tensor[:1].repeat_interleave(size, 0) for tensor in rows]
            self.graphs[shape] = fixed, self._record(fixed)
        fixed, replay = self.graphs[shape]
        # Spare rows keep their last tokens, but start over in the cache and count as ended.
        fixed_position, fixed_state = fixed[1], DecodeState(*fixed[2:])
        fixed_position.zero_()
        fixed_state.ended.fill_(True)
        for target, source in zip(fixed, rows, strict=True):
            target[:count] = source
        for step in range(1, state.history.shape[1]):
            replay()
            if step % GRAPH_STEPS_PER_CHECK == 0 and bool(fixed_state.ended.all()):
                break
        return DecodeState(*(tensor[:count] for tensor in fixed_state))

    def _record(self, rows: list[Tensor]) -> Callable[[], None]:
        """Capture one step over these tensors as a CUDA graph, and return the function that replays it."""
        # PyTorch requires a warm-up on a side stream before capture.
        side = torch.cuda.Stream()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            self.step(*rows)
        torch.cuda.current_stream().wait_stream(side)
        graph = torch.cuda.CUDAGraph()
        # A process can capture only one graph at a time, and other threads may be using the GPU.
        with _CAPTURE, torch.cuda.graph(graph, stream=side, capture_error_mode="thread_local"):
            self.step(*rows)
        return graph.replay
