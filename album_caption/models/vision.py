"""What the two vision towers share: pixels in, and layers tuned to the hardware."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from album_caption.models.device import Hardware
from album_caption.models.linear import Int8Linear, projection

HEADS_AT_ONCE_BYTES = 3 << 20
"""The attention scores worked on together on a CPU: few enough to stay in its cache."""


def to_tensor(pixels: Sequence[np.ndarray], hardware: Hardware) -> Tensor:
    """RGB bytes as (photos, 3, height, width) between -1 and 1, as both towers were trained."""
    batch = torch.empty(len(pixels), *pixels[0].shape, dtype=torch.uint8, pin_memory=hardware.is_cuda)
    np.stack(pixels, out=batch.numpy())
    batch = batch.to(hardware.device, non_blocking=True).permute(0, 3, 1, 2)
    return (batch / 127.5 - 1).to(hardware.dtype)


def tune(encoder: Any, hardware: Hardware) -> None:
    """Swap a SigLIP-style encoder's attention and linear layers for faster ones."""
    for layer in encoder.layers:
        layer.self_attn = _Attention(layer.self_attn, hardware)
        if bits := hardware.int8_bits:
            # The exact GELU has a kernel five times as fast as its tanh form, and is far closer to it than int8 is.
            layer.mlp.activation_fn = nn.GELU()
            layer.mlp.fc1 = Int8Linear(layer.mlp.fc1.weight, layer.mlp.fc1.bias, bits)
            layer.mlp.fc2 = Int8Linear(layer.mlp.fc2.weight, layer.mlp.fc2.bias, bits)


class _Attention(nn.Module):
    """Self-attention over all patches, with one product for queries, keys and values."""

    def __init__(self, stock: Any, hardware: Hardware) -> None:
        super().__init__()
        self._heads = stock.num_heads
        self._qkv = projection([stock.q_proj, stock.k_proj, stock.v_proj], hardware)
        self._out = projection([stock.out_proj], hardware)
        by_heads = hardware.is_cpu and hardware.dtype == torch.bfloat16
        self._attend = _attend_by_heads if by_heads else nn.functional.scaled_dot_product_attention

    def forward(self, hidden_states: Tensor, **_: Any) -> tuple[Tensor, None]:
        query, key, value = self._qkv(hidden_states).unflatten(2, (3, self._heads, -1)).permute(2, 0, 3, 1, 4)
        return self._out(self._attend(query, key, value).transpose(1, 2).flatten(2)), None


def _attend_by_heads(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """Attend with plain products, a few heads at a time. PyTorch's fused CPU attention gains nothing from bfloat16."""
    photos, heads, patches, channels = query.shape
    attended = query.new_empty(photos * heads, patches, channels)
    size = max(1, HEADS_AT_ONCE_BYTES // (patches**2 * query.element_size()))
    tensors = (query * channels**-0.5, key, value)
    parts = (tensor.contiguous().flatten(0, 1).split(size) for tensor in tensors)
    for queries, keys, values, out in zip(*parts, attended.split(size), strict=True):
        scores = queries @ keys.mT
        torch.bmm(torch.softmax(scores, -1, out=scores), values, out=out)
    return attended.view(query.shape)
