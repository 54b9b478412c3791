import numpy as np
import pytest
import torch
from torch.nn.functional import normalize
from transformers import SiglipVisionConfig, SiglipVisionModel

from album_caption.learn.attention.content import Content, Rows, sample_evenly
from album_caption.learn.attention.layer import CoAttention
from album_caption.learn.attention.training import seeded
from album_caption.learn.tags.network import KernelRidge
from album_caption.models.device import Hardware
from album_caption.models.encoder import PhotoEncoder


def unit(count, width=16):
    return normalize(torch.randn(count, width), dim=-1)


@pytest.mark.parametrize("layers", [1, 2])
def test_an_item_gets_the_same_vectors_alone_as_padded_in_a_batch(layers):
    with seeded(0):
        table, attention = unit(9).numpy(), CoAttention(16, layers)
        for parameter in attention.parameters():
            parameter.data.normal_()
    alone = attention(Content(Rows.of(table, [[3, 4]]), Rows.of(table, [[5]])))
    batch = attention(Content(Rows.of(table, [[3, 4], [0, 1, 2, 6]]), Rows.of(table, [[5], [6, 7, 8]])))
    torch.testing.assert_close([side[:1] for side in batch], list(alone))


def test_the_text_picks_the_region_and_the_region_picks_the_word():
    whole, dog, cake, sentence = range(4)
    table = np.eye(4)
    table[sentence, dog] = 0.5
    image, text = CoAttention(4, 1)(Content(*(Rows.of(table, [[first, dog, cake]]) for first in (whole, sentence))))
    assert image[0, dog] > 10 * image[0, cake]
    assert text[0, dog] > 10 * text[0, cake] > 0


def test_leaving_one_out_equals_learning_without_it():
    with seeded(0):
        vectors, meanings, labels = unit(12), unit(3), (torch.rand(12, 3) < 0.4).float()
    rows, memory = Rows.of(vectors.numpy(), [[index] for index in range(12)]), KernelRidge(0, 3, 16)
    left_out = torch.stack(memory(vectors, rows, meanings, labels))[:, :1]
    memory(vectors[1:], rows[1:], meanings, labels[1:])
    torch.testing.assert_close(torch.stack(memory(vectors[:1], rows[:1], meanings, None)), left_out, atol=0.02, rtol=0)


def test_regions_start_with_the_embedding_and_each_pools_only_its_own_cell():
    config = SiglipVisionConfig(
        hidden_size=16, intermediate_size=32, num_hidden_layers=1, num_attention_heads=2, image_size=24, patch_size=4
    )
    with seeded(0):
        model = SiglipVisionModel(config)
    encoder = PhotoEncoder(model, Hardware(torch.device("cpu"), torch.float32))
    pixels = list(np.random.default_rng(0).integers(0, 255, (2, 24, 24, 3), dtype=np.uint8))
    regions = np.array(encoder.embed_regions(pixels))
    np.testing.assert_array_equal(regions[:, 0], encoder.embed(pixels))

    with torch.no_grad():
        patches = model(pixel_values=torch.tensor(np.array(pixels)).permute(0, 3, 1, 2) / 127.5 - 1).last_hidden_state
        head = next(module for module in model.modules() if hasattr(module, "probe"))
        top_right = normalize(head(patches.unflatten(1, (6, 6))[:, :2, 4:].flatten(1, 2)), dim=-1)
    np.testing.assert_allclose(regions[:, 3], top_right, atol=1e-5)


def test_a_sample_is_even_and_never_repeats():
    assert sample_evenly(range(100), 4) == [12, 37, 62, 87]
    assert sample_evenly(range(3), 12) == [0, 1, 2]
