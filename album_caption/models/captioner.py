"""SmolVLM on the fast path: a photo is encoded once, and every caption of it starts from there."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import Idefics3ForConditionalGeneration

from album_caption.models import vision
from album_caption.models.decoding import Decoder
from album_caption.models.device import Hardware
from album_caption.models.llama import LanguageModel
from album_caption.models.requests import Request, Rules, Sentence
from album_caption.models.specs import CaptionerSpec
from album_caption.models.steering import Steering

GRAPH_POSITIONS = 32
"""On a GPU a cache's length is rounded up to this, so that few graphs are ever recorded."""
CPU_PREFILL_TOKENS = 512
"""How many tokens go through the layers together on a CPU; more would fall out of its cache."""


class Captioner:
    @classmethod
    def load(cls, folder: Path, hardware: Hardware, spec: CaptionerSpec) -> "Captioner":
        model = Idefics3ForConditionalGeneration.from_pretrained(folder, dtype=hardware.dtype)
        return cls(model, Tokenizer.from_file(str(folder / "tokenizer.json")), hardware, spec)

    @torch.inference_mode()
    def __init__(self, model: Any, tokenizer: Tokenizer, hardware: Hardware, spec: CaptionerSpec) -> None:
        model = model.to(hardware.device).eval().requires_grad_(False)
        self.hardware, self._tokenizer, self._spec = hardware, tokenizer, spec
        self._tower, self._connector = model.model.vision_model, model.model.connector
        vision.tune(self._tower.encoder, hardware)
        self.language = LanguageModel(model.model.text_model, model.lm_head, hardware)
        self._vocabulary_size, self._end_token = model.lm_head.out_features, model.generation_config.eos_token_id
        self._decoders: dict[Rules, Decoder] = {}

        opening = self.language.embed(self._tokens(spec.before_photo).to(hardware.device))[None]
        self._opening = self.language.new_cache(1, opening.shape[1])
        self._prefill(opening, 0, self._opening)

    def decoder(self, rules: Rules) -> Decoder:
        """The decode loop under these rules, made once."""
        if rules not in self._decoders:
            steering = Steering(self._tokenizer, self._vocabulary_size, [self._end_token], rules, self.hardware.device)
            self._decoders[rules] = Decoder(self.language, steering, graphs=self.hardware.is_cuda)
        return self._decoders[rules]

    def free_graphs(self) -> None:
        for decoder in self._decoders.values():
            decoder.graphs.clear()

    @torch.inference_mode()
    def encode(self, pixels: Sequence[np.ndarray]) -> list[Tensor]:
        """Each square photo as the tokens that the language model reads."""
        hidden = self._tower.encoder(self._patches(vision.to_tensor(pixels, self.hardware))).last_hidden_state
        return list(self._connector(self._tower.post_layernorm(hidden)))

    def _patches(self, batch: Tensor) -> Tensor:
        """Embed the patches, with the position embeddings resized to their grid."""
        embeddings = self._tower.embeddings
        patches = embeddings.patch_embedding(batch)
        side = embeddings.num_patches_per_side
        grid = embeddings.position_embedding.weight.T.reshape(1, -1, side, side)
        # For a smaller input transformers takes the nearest positions, which captions worse than this.
        grid = torch.nn.functional.interpolate(grid, patches.shape[2:], mode="bilinear")
        return (patches + grid).flatten(2).mT.contiguous()

    @torch.inference_mode()
    def generate(self, images: Sequence[Tensor], requests: Sequence[Sequence[Request]], rules: Rules) -> list[Sentence]:
        """Generate one sentence for each request of each photo, in order, all decoded together."""
        device, decoder = self.hardware.device, self.decoder(rules)
        rows = [request for of_photo in requests for request in of_photo]
        prompts = [self._tokens(self._spec.after_photo.format(prompt=request.prompt)) for request in rows]
        lengths = torch.tensor([len(prompt) for prompt in prompts]).to(device)
        # Padding comes after a prompt, where it is never attended to and is later overwritten.
        embedded = self.language.embed(pad_sequence(prompts, batch_first=True).to(device))

        photo_start = self._opening.shape[4]
        prompt_start = photo_start + len(images[0])
        length = prompt_start + embedded.shape[1] + rules.max_tokens
        if self.hardware.is_cuda:
            length += -length % GRAPH_POSITIONS
        cache = self.language.new_cache(len(images), length)
        cache[..., :photo_start, :] = self._opening
        photos = torch.stack(list(images))
        if all(len(of_photo) == 1 for of_photo in requests):
            hidden = self._prefill(torch.cat([photos, embedded], 1), photo_start, cache)[:, photos.shape[1] :]
        else:
            # Each photo is read once, and its cache is copied to the rows of its requests.
            self._prefill(photos, photo_start, cache)
            photo_of_row = [photo for photo, of_photo in enumerate(requests) for _ in of_photo]
            cache = cache[photo_of_row]
            hidden = self._prefill(embedded, prompt_start, cache)

        logits = self.language.logits(hidden[torch.arange(len(rows), device=device), lengths - 1])
        state = decoder.steering.begin([request.boosts for request in rows])
        state = decoder.decode(state, logits, cache, prompt_start + lengths)
        return decoder.steering.sentences(state)

    def _prefill(self, embedded: Tensor, start: int, cache: Tensor) -> Tensor:
        """Run embedded tokens from position `start`, filling the cache, and return their hidden states."""
        rows, tokens, _ = embedded.shape
        end = start + tokens
        positions = torch.arange(start, end, device=cache.device).expand(rows, -1)
        size = max(1, CPU_PREFILL_TOKENS // tokens) if cache.is_cpu else rows
        parts = zip(embedded.split(size), positions.split(size), cache[..., :end, :].split(size), strict=True)
        return torch.cat([self.language.forward(*part) for part in parts])

    def _tokens(self, text: str) -> Tensor:
        return torch.tensor(self._tokenizer.encode(text, add_special_tokens=False).ids)
