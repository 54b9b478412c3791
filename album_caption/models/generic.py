"""Any other image-to-text model, through transformers' `generate` with the same steering."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor, LogitsProcessorList, StoppingCriteriaList

from album_caption.models.device import Hardware
from album_caption.models.requests import Request, Rules, Sentence
from album_caption.models.steering import Steering


class GenericCaptioner:
    @classmethod
    def load(cls, name: str, hardware: Hardware, *, offline: bool) -> "GenericCaptioner":
        # Nothing but weights is taken from a model's files: no pickle, and none of its code.
        safe = {"local_files_only": offline, "trust_remote_code": False}
        # The processor comes first: it may need a package that is missing, and the weights are a long download.
        processor = AutoProcessor.from_pretrained(name, **safe)
        model = AutoModelForImageTextToText.from_pretrained(name, dtype=hardware.dtype, use_safetensors=True, **safe)
        return cls(model, processor, hardware)

    def __init__(self, model: Any, processor: Any, hardware: Hardware) -> None:
        self._model, self._processor = model.to(hardware.device).eval(), processor
        self.hardware = hardware
        processor.tokenizer.padding_side = "left"
        if hasattr(processor.image_processor, "do_image_splitting"):
            processor.image_processor.do_image_splitting = False
        end = model.generation_config.eos_token_id or processor.tokenizer.sep_token_id
        size = model.config.get_text_config().vocab_size
        ends = end if isinstance(end, list) else [end]
        tokenizer = processor.tokenizer.backend_tokenizer
        self._steering = cache(lambda rules: Steering(tokenizer, size, ends, rules, hardware.device))

    def encode(self, pixels: Sequence[np.ndarray]) -> list[Any]:
        """Only wrap the pixels, since `generate` encodes the photo itself."""
        return [Image.fromarray(photo) for photo in pixels]

    @torch.inference_mode()
    def generate(self, encoded: Sequence[Any], requests: Sequence[Sequence[Request]], rules: Rules) -> list[Sentence]:
        images: list[Image.Image] = []
        rows: list[Request] = []
        for image, of_photo in zip(encoded, requests, strict=True):
            images += [image] * len(of_photo)
            rows += of_photo
        inputs = self._inputs(images, rows)
        steering = self._steering(rules)
        state = steering.begin([request.boosts for request in rows])
        self._model.generate(
            **inputs.to(self.hardware.device, self.hardware.dtype),
            logits_processor=LogitsProcessorList([lambda tokens, logits: steering.extend(state, logits)]),
            stopping_criteria=StoppingCriteriaList([lambda tokens, logits, **_: state.ended]),
            max_new_tokens=rules.max_tokens,
            do_sample=False,
            num_beams=1,
        )
        return steering.sentences(state)

    def _inputs(self, images: list[Image.Image], requests: list[Request]) -> Any:
        """The processor's tensors. A model with no chat template takes no prompt."""
        if not self._processor.chat_template:
            return self._processor(images=images, return_tensors="pt")
        prompts = [self._chat(request.prompt) for request in requests]
        start = self._processor.tokenizer.bos_token
        has_start = bool(start and prompts[0].startswith(start))
        return self._processor(
            images=[[image] for image in images],
            text=prompts,
            return_tensors="pt",
            padding=True,
            add_special_tokens=not has_start,
        )

    def _chat(self, prompt: str) -> str:
        turn = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": prompt}]}
        return str(self._processor.apply_chat_template([turn], add_generation_prompt=True))
