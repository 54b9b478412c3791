"""SigLIP2's text tower in NumPy, so that a search starts without torch. It gives what `TextEncoder` gives."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from album_caption.vectors import softmax, unit

# The checkpoint's config.json leaves these at SiglipTextConfig's defaults.
LAYERS, HEADS, EPSILON = 12, 12, 1e-6
_TOKENS = "text_model.embeddings.token_embedding.weight"


class QueryEncoder:
    def __init__(self, folder: Path) -> None:
        file = safe_open(folder / "model.safetensors", "numpy")
        # The table of tokens is two thirds of the tower, and a text needs only its own rows.
        self._table = file.get_slice(_TOKENS)
        self._weights: dict[str, np.ndarray] = {}
        for name in file.keys():  # noqa: SIM118
            if name.startswith("text_model.") and name != _TOKENS:
                self._weights[name.removeprefix("text_model.")] = file.get_tensor(name)
        self._positions = self._weights["embeddings.position_embedding.weight"]
        self._tokenizer = padding_tokenizer(folder, len(self._positions))

    def embed(self, texts: Sequence[str]) -> list[np.ndarray]:
        return [self._embed(self._tokenizer.encode(text.lower()).ids) for text in texts]

    def _embed(self, tokens: list[int]) -> np.ndarray:
        x = np.concatenate([self._table[token : token + 1] for token in tokens]) + self._positions
        for number in range(LAYERS):
            layer = f"encoder.layers.{number}"
            x += self._attend(f"{layer}.self_attn", self._norm(f"{layer}.layer_norm1", x))
            expanded = self._linear(f"{layer}.mlp.fc1", self._norm(f"{layer}.layer_norm2", x))
            x += self._linear(f"{layer}.mlp.fc2", _gelu(expanded))
        return unit(self._linear("head", self._norm("final_layer_norm", x[-1])))

    def _attend(self, name: str, x: np.ndarray) -> np.ndarray:
        parts = (self._linear(f"{name}.{part}_proj", x) for part in "qkv")
        query, key, value = (part.reshape(len(x), HEADS, -1).swapaxes(0, 1) for part in parts)
        attended = softmax(query @ key.mT * query.shape[-1] ** -0.5) @ value
        return self._linear(f"{name}.out_proj", attended.swapaxes(0, 1).reshape(x.shape))

    def _linear(self, name: str, x: np.ndarray) -> np.ndarray:
        return x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, name: str, x: np.ndarray) -> np.ndarray:
        standard = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + EPSILON)
        return standard * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def padding_tokenizer(folder: Path, length: int) -> Tokenizer:
    """The tokenizer, set to pad every text to `length`: SigLIP2 was trained so, and reads its last position."""
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_truncation(length)
    tokenizer.enable_padding(length=length, pad_id=tokenizer.token_to_id("<pad>"))
    return tokenizer


def _gelu(x: np.ndarray) -> np.ndarray:
    return 0.5 * x * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x * x * x)))
