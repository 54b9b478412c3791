"""`LocalModels` with tiny networks of the real architectures, whose seeded weights are the same on any machine."""

import tempfile
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import torch
from transformers import DetrConfig, DetrForObjectDetection, ResNetConfig, SiglipConfig, SiglipModel

from album_caption.models.captioner import Captioner
from album_caption.models.detector import Detector
from album_caption.models.device import Hardware
from album_caption.models.download import loading
from album_caption.models.encoder import PhotoEncoder, TextEncoder
from album_caption.models.local import LocalModels
from album_caption.models.query import HEADS, LAYERS, QueryEncoder
from album_caption.models.specs import DEFAULT_CAPTIONER
from album_caption.options import MachineOptions
from album_caption.progress import Progress
from benchmarks import random_model

FLOAT32 = Hardware(torch.device("cpu"), torch.float32)


def tiny_models(hardware=FLOAT32):
    with loading("tiny", Progress()):
        return _load(hardware)


def _load(hardware):
    models = LocalModels(MachineOptions(device="cpu"), Progress())
    networks, folder = models.networks, Path(_encoder_folder().name)
    networks.hardware = hardware
    networks.photo_encoder = PhotoEncoder.load(folder, hardware)
    networks.text_encoder = TextEncoder(folder, hardware)
    networks.query_encoder = QueryEncoder(folder)
    networks.detector = Detector(_detr().to(hardware.dtype), hardware)
    smolvlm = _seeded(random_model.model(random_model.TINY)).to(hardware.dtype)
    networks.captioner = Captioner(smolvlm, _tokenizer(), hardware, DEFAULT_CAPTIONER)
    return models


def _tokenizer():
    return random_model.tokenizer(random_model.TINY["vocabulary"])


@cache
def _encoder_folder():
    tower = {"hidden_size": 48, "intermediate_size": 64, "num_attention_heads": HEADS}
    tokens = {"vocab_size": random_model.TINY["vocabulary"], "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
    config = SiglipConfig(
        text_config=tower | tokens | {"num_hidden_layers": LAYERS}, vision_config=tower | {"num_hidden_layers": 2}
    )
    folder = tempfile.TemporaryDirectory()
    _seeded(SiglipModel(config)).save_pretrained(folder.name)
    _tokenizer().save(f"{folder.name}/tokenizer.json")
    return folder


def _detr():
    backbone = ResNetConfig(embedding_size=8, hidden_sizes=[8] * 4, depths=[1] * 4, out_features=["stage4"])
    sizes = {"d_model": 32, "encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 32, "decoder_ffn_dim": 32}
    model = _seeded(DetrForObjectDetection(DetrConfig(backbone_config=backbone, num_queries=8, num_labels=91, **sizes)))
    with torch.no_grad():
        model.class_labels_classifier.weight *= 10  # So that it is sure of some objects.
    return model


@torch.no_grad()
def _seeded(model):
    """Set each weight from its name, since the way transformers draws them changes between releases."""
    for name, weight in model.named_parameters():
        noise = np.random.default_rng(zlib.crc32(name.encode())).normal(size=weight.shape)
        if weight.ndim > 1:
            weight.copy_(torch.from_numpy(1.5 * noise / weight[0].numel() ** 0.5))
        else:
            weight.copy_(torch.from_numpy(0.1 * noise + name.endswith("weight")))
    return model.eval()
