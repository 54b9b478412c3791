import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from album_caption.models.loader import Loader

from album_caption import AlbumCaptionError, Options
from album_caption.models.device import Hardware, choose_hardware, cpu_hardware
from album_caption.models.linear import Int8Linear, _peak
from album_caption.models.thread_pool import side_by_side
from album_caption.models.vision import _attend_by_heads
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


@needs_int8
def test_int8_stays_close_despite_an_outlying_channel():
    torch.manual_seed(0)
    layer, x = torch.nn.Linear(256, 96).requires_grad_(False), torch.randn(2, 9, 256)
    x[..., 3], layer.weight[:, 3] = 60, 0
    got = Int8Linear(layer.weight, layer.bias, choose_hardware("cpu").int8_bits)(x)
    assert (got - layer(x)).norm() / layer(x).norm() < 0.05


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
        assert list(side_by_side(run, range(parts))) == [(part, each) for part in range(parts)]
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

    loader = Loader(Options(), Progress())
    assert loader.in_batches("job", run, range(10)) == list(range(10))
    assert tried == [10, 5, 2, 2, 2, 2, 2]
    with pytest.raises(AlbumCaptionError, match="--device cpu"):
        loader.in_batches("job", lambda batch: run(batch, 0), range(2))
