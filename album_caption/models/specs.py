"""The table of pretrained models. Another SmolVLM captioner is one more row of `CAPTIONERS`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from album_caption.options import Speed


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """A model's files on Hugging Face."""

    name: str
    revision: str
    files: tuple[str, ...]
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}"


@dataclass(frozen=True, slots=True)
class CaptionerSpec:
    """A captioner that runs on our own decode loop. Any other runs through transformers' `generate`."""

    checkpoint: Checkpoint
    sides: Mapping[Speed, int]
    """The side of its square input in pixels, by speed."""
    rough_side: int = 320
    """The side for drafts that only suggest keywords, each of which is then checked against the key photo."""
    before_photo: str = "<|im_start|>User:<fake_token_around_image><global-img>"
    after_photo: str = "<fake_token_around_image>{prompt}<end_of_utterance>\nAssistant:"
    """Its chat template around one untiled image."""


_SMOLVLM_FILES = ("config.json", "generation_config.json", "model.safetensors", "tokenizer.json")

DEFAULT_CAPTIONER = CaptionerSpec(
    Checkpoint("HuggingFaceTB/SmolVLM-500M-Instruct", "753c1752602b5e739af7a7fa6947a635051897a3", _SMOLVLM_FILES, 1.0),
    {"precise": 512, "default": 448, "fast": 384},
)
CAPTIONERS = (
    DEFAULT_CAPTIONER,
    CaptionerSpec(
        Checkpoint(
            "HuggingFaceTB/SmolVLM-256M-Instruct", "d039ab0d4b9311b617e8ffec1d06c8464364aeb3", _SMOLVLM_FILES, 0.5
        ),
        {"precise": 512, "default": 448, "fast": 384},
    ),
)
ENCODER = Checkpoint(
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    ("config.json", "model.safetensors", "tokenizer.json"),
    1.5,
)
DETECTOR = Checkpoint(
    "facebook/detr-resnet-50",
    "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b",
    ("config.json", "model.safetensors"),
    0.2,
)


def captioner_spec(model: str | None) -> CaptionerSpec | None:
    """The row for the value of `--model`, or None if the table has no such model."""
    if model is None:
        return DEFAULT_CAPTIONER
    return next((spec for spec in CAPTIONERS if spec.checkpoint.name == model), None)


def captioner_identity(model: str | None) -> str:
    """What tells this captioner from any other, found without loading it."""
    if spec := captioner_spec(model):
        return repr(spec)
    folder = Path(str(model))
    if folder.is_dir():
        return repr(sorted((str(path), path.stat().st_mtime_ns) for path in folder.resolve().iterdir()))
    return str(model)
