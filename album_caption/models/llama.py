"""The forward pass of a transformers Llama model, over a preallocated cache and with fused layers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import rms_norm, scaled_dot_product_attention, silu

from album_caption.models.device import Hardware
from album_caption.models.linear import Projection, projection


@dataclass(frozen=True, slots=True)
class _Layer:
    qkv: Projection
    out: Projection
    gate_up: Projection
    down: Projection
    attention_norm: Tensor
    mlp_norm: Tensor


class LanguageModel:
    """Llama's layers, fused. A cache is (rows, layer, key or value, head, position, channel) and changes in place."""

    MAX_POSITIONS = 512

    def __init__(self, llama: Any, head: Any, hardware: Hardware) -> None:
        config, self.hardware = llama.config, hardware
        self._heads, self._kv_heads = config.num_attention_heads, config.num_key_value_heads
        self._channels, self._eps = config.head_dim, config.rms_norm_eps
        self._layers = [self._fuse(layer) for layer in llama.layers]
        self._final_norm, self._head = llama.norm.weight, projection([head], hardware)
        self.embed: Callable[[Tensor], Tensor] = llama.embed_tokens

        positions = torch.arange(self.MAX_POSITIONS, device=hardware.device)[None]
        self._cos, self._sin = (table[0] for table in llama.rotary_emb(self._final_norm, positions))
        # With this sign folded in, rotating a head is a roll of its channels.
        self._sin[:, : self._channels // 2] *= -1

    def _fuse(self, layer: Any) -> _Layer:
        attention, mlp = layer.self_attn, layer.mlp
        return _Layer(
            projection([attention.q_proj, attention.k_proj, attention.v_proj], self.hardware),
            projection([attention.o_proj], self.hardware),
            projection([mlp.gate_proj, mlp.up_proj], self.hardware),
            projection([mlp.down_proj], self.hardware),
            layer.input_layernorm.weight,
            layer.post_attention_layernorm.weight,
        )

    def new_cache(self, rows: int, length: int) -> Tensor:
        return self._final_norm.new_zeros(rows, len(self._layers), 2, self._kv_heads, length, self._channels)

    def forward(self, hidden: Tensor, positions: Tensor, cache: Tensor) -> Tensor:
        """Run embedded tokens (rows, tokens, width) that stand at `positions` (rows, tokens)."""
        rows, tokens, _ = hidden.shape
        group = self._heads // self._kv_heads
        cos, sin = self._cos[positions][:, None], self._sin[positions][:, None]
        is_future = torch.arange(cache.shape[4], device=cache.device) > positions[:, None, :, None]
        mask = torch.zeros_like(is_future, dtype=hidden.dtype).masked_fill_(is_future, -torch.inf)
        mask = mask.repeat(1, 1, group, 1)
        slots = positions[:, None, :, None].expand(rows, self._kv_heads, tokens, self._channels)

        for index, layer in enumerate(self._layers):
            heads = layer.qkv(self._norm(hidden, layer.attention_norm))
            heads = heads.view(rows, tokens, -1, self._channels).transpose(1, 2)
            # Queries and keys get the rotary position embedding; the values, which come last, do not.
            rotated = heads[:, : -self._kv_heads]
            rotated = torch.addcmul(rotated * cos, rotated.roll(self._channels // 2, -1), sin)
            keys = cache[:, index, 0].scatter_(2, slots, rotated[:, self._heads :])
            values = cache[:, index, 1].scatter_(2, slots, heads[:, -self._kv_heads :])
            # The heads that share a key are laid out as extra queries, so that no key is copied.
            queries = rotated[:, : self._heads].reshape(rows, self._kv_heads, group * tokens, -1)
            attended = scaled_dot_product_attention(queries, keys, values, mask)
            attended = attended.reshape(rows, self._heads, tokens, -1).transpose(1, 2).flatten(2)
            hidden = hidden + layer.out(attended)
            gate, up = layer.gate_up(self._norm(hidden, layer.mlp_norm)).chunk(2, -1)
            hidden += layer.down(silu(gate).mul_(up))
        return hidden

    def logits(self, hidden: Tensor) -> Tensor:
        return self._head(self._norm(hidden, self._final_norm)).float()

    def _norm(self, hidden: Tensor, weight: Tensor) -> Tensor:
        return rms_norm(hidden, weight.shape, weight, self._eps)
