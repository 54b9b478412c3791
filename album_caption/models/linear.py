"""Linear layers in the hardware's fastest number type."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import gcd

import torch
from torch import Tensor, nn

from album_caption.models.device import Hardware

Projection = Callable[[Tensor], Tensor]

ROTATION_WIDTH = 64
ROWS_AT_ONCE = 256


def projection(layers: Sequence[nn.Linear], hardware: Hardware) -> Projection:
    """One matrix product that gives the outputs of all `layers` side by side. It takes over their weights."""
    weight = torch.cat([layer.weight for layer in layers]) if len(layers) > 1 else layers[0].weight
    bias = None if layers[0].bias is None else torch.cat([layer.bias for layer in layers])
    for layer in layers:
        del layer.weight
    if hardware.int8_bits:
        return Int8Linear(weight, bias, hardware.int8_bits)
    return partial(nn.functional.linear, weight=weight, bias=bias)


class Int8Linear(nn.Module):
    """Weights scaled per output and activations per token, multiplied by oneDNN.

    `qlinear_pointwise` is the kernel that torch.compile and torchao lower x86 int8 layers to.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None, bits: int) -> None:
        super().__init__()
        integers, self._scales = quantise_weights(weight)
        self._packed = torch.ops.onednn.qlinear_prepack(integers, None)
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._bias = None if bias is None else bias.clone()
        self._bits = bits

    def forward(self, x: Tensor) -> Tensor:
        integers, step = quantise_activations(x, self._bits)
        y = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, _zero_point(self._bits), self._packed, self._scales, self._zeros,
            None, 1.0, 0, x.dtype, "none", [], "",
        )  # fmt: skip
        if self._bias is None:
            return y.mul_(step)
        return torch.addcmul(self._bias, y, step, out=y)


def quantise_weights(weight: Tensor) -> tuple[Tensor, Tensor]:
    """The rotated weights as signed bytes, and each output's scale."""
    integers, scales = torch.empty_like(weight, dtype=torch.int8), torch.empty(len(weight))
    # A few rows at a time: fresh memory for whole copies would take longer than the arithmetic.
    for start in range(0, len(weight), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        rotated = _rotate(weight[rows]).float()
        scales[rows] = _peak(rotated)[:, 0] / 127
        integers[rows] = rotated.div_(scales[rows, None]).round_()
    return integers, scales


def quantise_activations(x: Tensor, bits: int) -> tuple[Tensor, Tensor]:
    """The rotated activations as unsigned integers of this many bits, and each token's step."""
    x, zero_point = _rotate(x), _zero_point(bits)
    step = _peak(x) / (zero_point - 2)
    # Floats become signed bytes three times as fast as unsigned ones. The sum wraps around to the same value.
    return x.div_(step).round_().to(torch.int8).view(torch.uint8).add_(zero_point), step


def _zero_point(bits: int) -> int:
    """The integer that stands for 0. oneDNN has only a very slow reference kernel for signed activations."""
    return 1 << (bits - 1)


def _peak(rows: Tensor) -> Tensor:
    """Each row's largest absolute value."""
    # Floats without a sign are ordered as their bits are, and integers have the faster kernel.
    bits = rows.abs().view(torch.int32 if rows.dtype == torch.float32 else torch.int16)
    return bits.amax(-1, keepdim=True).view(rows.dtype).clamp_(min=1e-6)


def _rotate(rows: Tensor) -> Tensor:
    """Spread each outlying channel over its block, where it no longer sets the scale for all the others.

    Weights and activations get the same orthogonal rotation, which leaves their product as it was.
    """
    width = gcd(rows.shape[-1], ROTATION_WIDTH)
    return (rows.reshape(-1, width) @ _hadamard(width, rows.dtype)).view(rows.shape)


@cache
def _hadamard(width: int, dtype: torch.dtype) -> Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < width:
        matrix = torch.kron(matrix, torch.tensor([[1.0, 1.0], [1.0, -1.0]]))
    return (matrix / width**0.5).to(dtype)
