import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from album_caption import AlbumCaptionError
from album_caption.models.device import Hardware, choose_hardware, cpu_hardware
from album_caption.models.linear import Int8Linear, _peak, _rotate, quantise_activations, quantise_weights
from album_caption.models.networks import Networks
from album_caption.models.thread_pool import run_in_threads
from album_caption.models.vision import _attend_by_heads
from album_caption.options import MachineOptions
from album_caption.progress import Progress

needs_int8 = pytest.mark.skipif(not choose_hardware("cpu").int8_bits, reason="needs an x86 processor with AVX2")


@needs_int8
@pytest.mark.parametrize(
    ("flags", "dtype", "bits"),
    [
        ("avx2 avx512_bf16 avx512_vnni", torch.bfloat16, 8),
        ("avx2 avx_vnni", torch.float32, 8),
        ("avx2", torch.float32, 7),
        ("neon", torch.float32, None),
    ],
)
def test_number_types_follow_the_processor(flags, dtype, bits):
    assert cpu_hardware(dict.fromkeys(flags.split(), True)) == Hardware(torch.device("cpu"), dtype, bits)


def layer_and_input():
    """One channel of the input is 60 times the size of the others, as in the real models, and counts for nothing."""
    torch.manual_seed(0)
    layer, x = torch.nn.Linear(256, 96).requires_grad_(False), torch.randn(2, 9, 256)
    x[..., 3], layer.weight[:, 3] = 60, 0
    return layer, x


def in_exact_integers(layer, x, bits):
    """What `Int8Linear` should give, with the products summed in 64 bits, where none saturates."""
    weights, scales = quantise_weights(layer.weight)
    activations, step = quantise_activations(x, bits)
    sums = (activations.long() - 2 ** (bits - 1)) @ weights.long().T
    return sums * scales * step + layer.bias


@pytest.mark.parametrize(("bits", "bound"), [(7, 0.06), (8, 0.04)])
def test_int8_stays_close_despite_an_outlying_channel(bits, bound):
    """Each bound is the expected error and a tenth more. Rounding to a step adds an error of step / sqrt(12).

    The rotation spreads the outlier as 60 / 8 over its block, so a token peaks at about 10 (and not 60). Its step is
    10 / 62 with 7 bits and 10 / 126 with 8: errors of 0.047 and 0.023. A weight's step is 3 / 127 of its usual size,
    and meets inputs that the outlier makes 3.9 times as large: 0.027. Together they are 0.054 and 0.036.
    """
    layer, x = layer_and_input()
    assert (in_exact_integers(layer, x, bits) - layer(x)).norm() / layer(x).norm() < bound


def test_two_products_of_7_bit_activations_fit_in_16_bits():
    """Without VNNI they are summed so, and 8-bit ones would saturate."""
    layer, x = layer_and_input()
    largest_weight = int(quantise_weights(layer.weight)[0].abs().max())
    largest = {bits: int(quantise_activations(x, bits)[0].max()) for bits in (7, 8)}
    assert 2 * largest[7] * largest_weight < 2**15 < 2 * largest[8] * largest_weight


@needs_int8
@pytest.mark.parametrize("bits", [7, 8])
def test_the_kernel_gives_the_exact_integer_product(bits):
    layer, x = layer_and_input()
    if bits > choose_hardware("cpu").int8_bits:
        # Only every other weight is left after the rotation, so no pair of products can saturate.
        weight = _rotate(layer.weight)
        weight[:, ::2] = 0
        layer.weight.copy_(_rotate(weight))
    got = Int8Linear(layer.weight, layer.bias, bits)(x)
    torch.testing.assert_close(got, in_exact_integers(layer, x, bits), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32])
def test_the_peak_by_bits_is_the_largest_size(dtype):
    rows = (torch.randn(50, 70, generator=torch.Generator().manual_seed(0)) * torch.logspace(-4, 4, 50)[:, None]).to(
        dtype
    )
    assert torch.equal(_peak(rows), rows.abs().amax(-1, keepdim=True))


@pytest.mark.parametrize(("parts", "each"), [(1, 4), (2, 2), (8, 1)])
def test_passes_run_at_once_share_the_threads_and_give_them_back(parts, each):
    together, before = threading.Barrier(4 // each, timeout=30), torch.get_num_threads()

    def run(part):
        together.wait()
        return part, torch.get_num_threads()

    torch.set_num_threads(4)
    try:
        assert list(run_in_threads(run, range(parts))) == [(part, each) for part in range(parts)]
        with ThreadPoolExecutor(1) as later:
            assert (torch.get_num_threads(), later.submit(torch.get_num_threads).result()) == (4, 4)
    finally:
        torch.set_num_threads(before)


def test_attention_by_heads_is_attention():
    query, key, value = torch.randn(3, 2, 5, 700, 8, generator=torch.Generator().manual_seed(0))
    expected = torch.nn.functional.scaled_dot_product_attention(query, key, value)
    torch.testing.assert_close(_attend_by_heads(query, key, value), expected)


def test_running_out_of_memory_halves_the_batch_and_goes_on():
    tried = []

    def run(batch, room=3):
        tried.append(len(batch))
        if len(batch) > room:
            raise torch.OutOfMemoryError
        return list(batch)

    networks = Networks(MachineOptions(), Progress())
    assert networks.in_batches("job", run, range(10)) == list(range(10))
    assert tried == [10, 5, 2, 2, 2, 2, 2]
    with pytest.raises(AlbumCaptionError, match="--device cpu"):
        networks.in_batches("job", lambda batch: run(batch, 0), range(2))
