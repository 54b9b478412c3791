"""SigLIP2: photos and texts as unit vectors in one space."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import SiglipTextModel, SiglipVisionModel

from album_caption.models import vision
from album_caption.models.device import Hardware
from album_caption.models.embeddings import GRID
from album_caption.models.query import padding_tokenizer


class PhotoEncoder:
    @classmethod
    def load(cls, folder: Path, hardware: Hardware) -> "PhotoEncoder":
        return cls(SiglipVisionModel.from_pretrained(folder, dtype=hardware.dtype), hardware)

    @torch.no_grad()
    def __init__(self, model: Any, hardware: Hardware) -> None:
        # Freezing the weights would make the pooling head copy them for every patch of a batch.
        self._model, self.hardware = model.to(hardware.device).eval(), hardware
        vision.tune(next(module for module in model.modules() if hasattr(module, "layers")), hardware)
        self._head = next(module for module in model.modules() if hasattr(module, "probe"))
        if hardware.is_cpu:
            # This alone rounds differently by batch size, and a photo's result should not depend on its company.
            pool = self._head.forward
            self._head.forward = lambda patches, *_, **__: torch.cat([pool(one) for one in patches.split(1)])

    @torch.inference_mode()
    def embed(self, pixels: Sequence[np.ndarray]) -> list[np.ndarray]:
        return _unit(self._model(pixel_values=vision.to_tensor(pixels, self.hardware)).pooler_output)

    @torch.inference_mode()
    def embed_regions(self, pixels: Sequence[np.ndarray]) -> list[np.ndarray]:
        """For each photo, its own embedding and then one for each cell of a grid, row by row.

        The model's pooling head sees one cell's patches at a time, so a region lies in the space of the texts too.
        """
        output = self._model(pixel_values=vision.to_tensor(pixels, self.hardware))
        patches, head = output.last_hidden_state, self._head
        side = round(patches.shape[1] ** 0.5)
        bands = ((torch.arange(side, device=patches.device) + 0.5) * GRID / side).long()
        cells = (GRID * bands[:, None] + bands).flatten()
        outside = cells != torch.arange(GRID**2, device=patches.device)[:, None]
        probes = head.probe.repeat(len(patches), GRID**2, 1)
        pooled = head.attention(probes, patches, patches, attn_mask=outside)[0]
        regions = pooled + head.mlp(head.layernorm(pooled))
        return _unit(torch.cat([output.pooler_output[:, None], regions], 1))


class TextEncoder:
    """Embeds texts. It is most of the model's size, so `describe` loads it only for a word that the weights lack."""

    def __init__(self, folder: Path, hardware: Hardware) -> None:
        self._model = SiglipTextModel.from_pretrained(folder, dtype=torch.float32)
        # The table of tokens is most of the weights. Left as it is stored, only the rows in use are read from disk.
        tokens = self._model.get_input_embeddings()
        table = tokens.weight.detach()
        del tokens.weight
        tokens.forward = lambda ids: table[ids.cpu()].to(hardware.device, hardware.dtype)
        self._model.to(hardware.device, hardware.dtype)
        self._tokenizer = padding_tokenizer(folder, self._model.config.max_position_embeddings)
        self._device = hardware.device

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> list[np.ndarray]:
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch([text.lower() for text in texts])]
        return _unit(self._model(input_ids=torch.tensor(tokens, device=self._device)).pooler_output)


def _unit(vectors: Tensor) -> list[np.ndarray]:
    return list(torch.nn.functional.normalize(vectors.float(), dim=-1).cpu().numpy())
