"""The pretrained models, on a few photos."""

import numpy as np
import pytest
import torch
from PIL import Image, ImageFile, ImageFilter
from transformers import AutoModel, AutoModelForImageTextToText, AutoProcessor

import album_caption
from album_caption import Session
from album_caption.captions.generation import DRAFT, RULES
from album_caption.language.english.lexicon import inflections
from album_caption.models import faces
from album_caption.models.embeddings import sharpness
from album_caption.models.generic import GenericCaptioner
from album_caption.models.networks import Networks
from album_caption.models.requests import Boost, CaptionJob, DecodeSettings, Request
from album_caption.models.specs import DEFAULT_CAPTIONER, ENCODER
from album_caption.options import MachineOptions
from album_caption.progress import Progress
from album_caption.session import SHARED
from tests.making import FILES, WEIGHTS

pytestmark = pytest.mark.models

PHOTOS = [FILES / name for name in ("astronaut.jpg", "cat.jpg", "coffee.jpg")]


def test_captions_name_what_is_there():
    astronaut, cat, coffee = (result.caption for result in album_caption.caption(PHOTOS))
    assert "woman" in astronaut or "astronaut" in astronaut
    assert "cat" in cat
    assert "coffee" in coffee or "espresso" in coffee


def test_in_full_precision_the_loop_writes_what_generate_writes():
    networks = Networks(MachineOptions(speed="precise", device="cpu"), Progress())
    checkpoint = DEFAULT_CAPTIONER.checkpoint
    source = {"pretrained_model_name_or_path": checkpoint.name, "revision": checkpoint.revision}
    model = AutoModelForImageTextToText.from_pretrained(**source, dtype=torch.float32)
    processor = AutoProcessor.from_pretrained(**source, do_resize=False)
    stock = GenericCaptioner(model, processor, networks.hardware)
    pixels = [np.asarray(Image.open(FILES / "coffee.jpg").resize((512, 512)))]
    requests = [[DRAFT, Request("Describe this photo in one sentence.", (Boost(("espresso",), 3.0),))]]
    ours, theirs = (each.generate(each.encode(pixels), requests, RULES) for each in (networks.captioner, stock))
    assert [sentence.text for sentence in ours] == [sentence.text for sentence in theirs]
    assert [s.likelihood for s in ours] == pytest.approx([s.likelihood for s in theirs], abs=0.01)


def test_embeddings_agree_with_stock_siglip():
    model = AutoModel.from_pretrained(ENCODER.name, revision=ENCODER.revision)
    processor = AutoProcessor.from_pretrained(ENCODER.name, revision=ENCODER.revision)
    prompt = WEIGHTS.classes["meal"].prompts[0]
    images = [Image.open(path) for path in PHOTOS]
    with torch.inference_mode():
        stock = model(
            **processor(text=[prompt], images=images, padding="max_length", max_length=64, return_tensors="pt")
        )
    embeddings = SHARED.models(MachineOptions()).embed_photos(list(album_caption.inspect(PHOTOS)))
    assert (np.array([each.vector for each in embeddings]) * stock.image_embeds.numpy()).sum(1).min() > 0.98
    assert WEIGHTS.vectors[prompt] @ stock.text_embeds[0].numpy() > 0.99


def test_the_boost_brings_in_a_word_once():
    (cat,) = album_caption.inspect(FILES / "cat.jpg")
    kitten = Request(DRAFT.prompt, (Boost(inflections("kitten"), 9.0),))
    jobs = [CaptionJob(cat, DRAFT), CaptionJob(cat, kitten)]
    plain, boosted = SHARED.models(MachineOptions()).caption(jobs, DecodeSettings(RULES))
    assert "cat" in plain.text
    assert (plain.text.count("kitten"), boosted.text.count("kitten")) == (0, 1)
    assert boosted.likelihood < plain.likelihood


def test_blur_lowers_sharpness():
    image = Image.open(FILES / "cat.jpg")
    assert sharpness(image.filter(ImageFilter.GaussianBlur(2))) < sharpness(image) / 2


@pytest.mark.skipif(not faces.is_installed(), reason="needs the faces extra")
def test_faces_are_found_and_pillow_stays_strict():
    found = SHARED.models(MachineOptions()).find_faces(list(album_caption.inspect(PHOTOS)), faces.RECOGNISABLE)
    assert list(map(len, found)) == [1, 0, 0]
    assert not ImageFile.LOAD_TRUNCATED_IMAGES


@pytest.mark.gpu
def test_the_gpu_describes_the_sample_as_the_cpu_does(sample):
    on_cpu, on_gpu = (album_caption.describe(sample, device=name, session=Session()) for name in ("cpu", "cuda"))
    assert on_gpu.title == on_cpu.title
    assert all(key.caption.endswith(".") for key in on_gpu.key_photos)
