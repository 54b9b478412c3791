"""The peer: stock transformers with our caption model at its best. `python peer.py FOLDER` prints JSON lines.

Batched, tiling off, in the hardware's best float type, 20 new tokens.
"""

import json
import re
import sys
from pathlib import Path

import torch
from PIL import Image, ImageOps
from transformers import AutoModelForImageTextToText, AutoProcessor

from album_caption.models.device import choose_hardware
from album_caption.models.specs import DEFAULT_CAPTIONER

CHECKPOINT = DEFAULT_CAPTIONER.checkpoint
PROMPT = "Provide a one-sentence caption for the provided image."
NEW_TOKENS = 20
CPU_BATCH, GPU_BATCH = 16, 32


class Peer:
    def __init__(self, model=None, processor=None):
        self.hardware = choose_hardware("auto")
        source = {"pretrained_model_name_or_path": CHECKPOINT.name, "revision": CHECKPOINT.revision}
        self.processor = processor or AutoProcessor.from_pretrained(**source)
        self.processor.image_processor.do_image_splitting = False
        model = model or AutoModelForImageTextToText.from_pretrained(**source)
        self.model = model.to(self.hardware.device, self.hardware.dtype).eval()
        turn = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": PROMPT}]}
        self.prompt = self.processor.apply_chat_template([turn], add_generation_prompt=True)

    def prepare(self, paths):
        images = [[ImageOps.exif_transpose(Image.open(path)).convert("RGB")] for path in paths]
        inputs = self.processor(text=[self.prompt] * len(images), images=images, return_tensors="pt")
        return inputs.to(self.hardware.device, self.hardware.dtype)

    @torch.inference_mode()
    def generate(self, inputs, **settings):
        tokens = self.model.generate(**inputs, max_new_tokens=NEW_TOKENS, do_sample=False, **settings)
        return self.processor.batch_decode(tokens[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True)

    def caption(self, paths, **settings):
        """The first sentence of each answer."""
        size = CPU_BATCH if self.hardware.is_cpu else GPU_BATCH
        for start in range(0, len(paths), size):
            for text in self.generate(self.prepare(paths[start : start + size]), **settings):
                yield re.split(r"(?<=\.)\s", text.strip())[0]


if __name__ == "__main__":
    files = sorted(Path(sys.argv[1]).glob("*.jpg"))
    for file, caption in zip(files, Peer().caption(files), strict=True):
        print(json.dumps({"file": str(file), "caption": caption}))
