"""Which files are photos, and which library opens each kind."""

from importlib import import_module
from types import ModuleType

from album_caption.errors import UnreadableError, missing_extra

STILL = frozenset("jpg jpeg jpe jfif mpo heic heif hif avif webp png tif tiff gif bmp jxl".split())
RAW = frozenset(
    "3fr ari arw bay cap cr2 cr3 crw dcr dng eip erf fff gpr iiq k25 kdc mdc mef mos mrw nef "
    "nrw orf ori pef raf raw rw2 rwl sr2 srf srw x3f".split()
)
VIDEO = frozenset("mp4 mov m4v avi mkv webm 3gp 3g2 mts m2ts mpg mpeg wmv mp".split())
MEDIA = STILL | RAW | VIDEO

MAX_PIXELS = 300_000_000
PIXELS_VERSION = 2
"""Raise it when a file comes to be decoded to other pixels. It is part of the key of all that is computed from them."""


def extension(name: str) -> str:
    stem, _, ending = name.rpartition(".")
    return ending.lower() if stem else ""


def from_extra(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise UnreadableError(missing_extra(extra)) from error


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadableError(f"{width} x {height} pixels is over the limit of {MAX_PIXELS // 10**6} megapixels")
