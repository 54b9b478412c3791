"""DETR: how much of a photo each of COCO's 80 classes of object covers."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import DetrConfig, DetrForObjectDetection, ResNetConfig

from album_caption.errors import AlbumCaptionError
from album_caption.models import vision
from album_caption.models.device import Hardware

MIN_PROBABILITY = 0.5
"""The probability from which a detection counts."""
MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)

# The checkpoint names its backbone as timm does, and timm needs torchvision. transformers has the same ResNet-50.
_BACKBONE_NAMES = {
    r"model\.conv1\.": "model.embedder.embedder.convolution.",
    r"model\.bn1\.": "model.embedder.embedder.normalization.",
    r"downsample\.0": "shortcut.convolution",
    r"downsample\.1": "shortcut.normalization",
    **{rf"\.layer{n + 1}\.": f".encoder.stages.{n}.layers." for n in range(4)},
    **{rf"\.conv{n + 1}\.": f".layer.{n}.convolution." for n in range(3)},
    **{rf"\.bn{n + 1}\.": f".layer.{n}.normalization." for n in range(3)},
}


class Detector:
    @classmethod
    def load(cls, folder: Path, hardware: Hardware) -> "Detector":
        settings = json.loads((folder / "config.json").read_bytes())
        del settings["backbone"]
        config = DetrConfig(**settings, backbone_config=ResNetConfig(out_features=["stage4"]))
        model, report = DetrForObjectDetection.from_pretrained(
            folder, config=config, key_mapping=_BACKBONE_NAMES, dtype=hardware.dtype, output_loading_info=True
        )
        # transformers would fill these with random numbers.
        if report["missing_keys"]:
            raise AlbumCaptionError(f"the detector's checkpoint has no weights for {min(report['missing_keys'])}")
        return cls(model, hardware)

    def __init__(self, model: Any, hardware: Hardware) -> None:
        self._model, self._hardware = model.to(hardware.device, memory_format=torch.channels_last), hardware

    @torch.inference_mode()
    def areas(self, pixels: Sequence[np.ndarray]) -> list[np.ndarray]:
        """For each frame and class, its boxes' shares of the frame, each times the detector's confidence."""
        batch = vision.to_tensor(pixels, self._hardware) / 2 + 0.5
        mean = batch.new_tensor(MEAN).view(3, 1, 1)
        std = batch.new_tensor(STD).view(3, 1, 1)
        output = self._model(pixel_values=(batch - mean) / std)
        # The last class is "no object". A box is its centre, width and height, as shares of the frame.
        probabilities = output.logits.float().softmax(-1)[..., :-1]
        sizes = output.pred_boxes[..., 2:].float()
        confidences = probabilities * (probabilities >= MIN_PROBABILITY)
        return list((confidences * sizes.prod(-1, keepdim=True)).sum(1).cpu().numpy())
