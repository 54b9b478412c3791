"""The device to run on, and the number types that it is really fast at."""

from collections.abc import Callable
from dataclasses import dataclass

import torch

from album_caption.errors import AlbumCaptionError


@dataclass(frozen=True, slots=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype
    int8_bits: int | None = None
    """Bits per activation in int8 layers, or None where layers stay in `dtype`."""

    @property
    def is_cpu(self) -> bool:
        return self.device.type == "cpu"

    @property
    def is_cuda(self) -> bool:
        return self.device.type == "cuda"


def choose_hardware(device: str, *, precise: bool = False) -> Hardware:
    """Resolve `auto`, `cpu`, `cuda` or `mps`. `precise` asks for float32 throughout."""
    present: dict[str, Callable[[], bool]] = {
        "cuda": torch.cuda.is_available,
        "mps": torch.backends.mps.is_available,
        "cpu": lambda: True,
    }
    if device == "auto":
        device = next(name for name, is_present in present.items() if is_present())
    elif not present[device]():
        raise AlbumCaptionError(f"--device {device} was given, but PyTorch finds no such GPU; use --device cpu")
    if precise or device == "mps":
        return Hardware(torch.device(device), torch.float32)
    if device == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return Hardware(torch.device(device), torch.bfloat16 if native else torch.float16)
    return cpu_hardware(dict(torch.cpu.get_capabilities()))


def cpu_hardware(capabilities: dict[str, object]) -> Hardware:
    def has(*flags: str) -> bool:
        return any(capabilities.get(flag) for flag in flags)

    # Emulated bfloat16 is several times slower than float32.
    dtype = torch.bfloat16 if has("avx512_bf16", "amx_bf16") else torch.float32
    if not (has("avx2") and torch.backends.mkldnn.is_available()):
        return Hardware(torch.device("cpu"), dtype)
    # Without VNNI, products are summed in pairs in 16 bits, which 8-bit activations overflow.
    return Hardware(torch.device("cpu"), dtype, 8 if has("avx512_vnni", "avx_vnni") else 7)
