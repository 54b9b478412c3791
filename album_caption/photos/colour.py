"""Turning a picture's own colours into sRGB, which is what the models were trained on and what pages show."""

from functools import cache, lru_cache
from io import BytesIO
from itertools import product

import numpy as np
from PIL import Image, ImageCms

from album_caption.photos.colour_tags import ADOBE_RGB, Coding

PQ, HLG = 16, 18
WHITE_NITS = 203
"""How bright a white shirt is in an HDR picture, by ITU-R BT.2408."""
HLG_PEAK_NITS = 1000
KNEE = 0.7
"""The share of white below which tone mapping changes nothing."""
PEAK_PERCENTILE = 99.9
SRGB_TOLERANCE = 2
"""A profile that moves no colour by more than this many of 255 steps is one of the many copies of sRGB."""
ROWS_AT_ONCE = 256

_SRGB_PRIMARIES = 1
# The x and y of red, green and blue.
_PRIMARIES = {
    _SRGB_PRIMARIES: ((0.640, 0.330), (0.300, 0.600), (0.150, 0.060)),
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),  # BT.2020
    12: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),  # Display P3
    ADOBE_RGB.primaries: ((0.640, 0.330), (0.210, 0.710), (0.150, 0.060)),
}
_D65 = (0.3127, 0.3290)
_GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0}
_BT2020_LUMINANCE = np.array([0.2627, 0.6780, 0.0593], np.float32)
_LIGHT_STEPS = 16383


def to_srgb(image: Image.Image, profile: bytes | None, coding: Coding | None) -> Image.Image:
    """Return an L, RGB or CMYK image as RGB in sRGB. One that is in sRGB already is not touched."""
    is_hdr = coding is not None and coding.transfer in (PQ, HLG)
    if profile and not is_hdr and (transform := _transform(profile, image.mode)):
        return transform.apply(image)
    if image.mode != "RGB":
        image = image.convert("RGB")
    if coding and (is_hdr or (not profile and _differs_from_srgb(coding))):
        return _convert(image, coding)
    return image


def _differs_from_srgb(coding: Coding) -> bool:
    return (coding.primaries in _PRIMARIES and coding.primaries != _SRGB_PRIMARIES) or coding.transfer in _GAMMAS


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """Return the transform to sRGB, or None if the profile is sRGB, damaged, or for another mode."""
    try:
        # Without its one-pixel cache, a transform can be shared between threads.
        transform = ImageCms.buildTransform(
            BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB", flags=ImageCms.Flags.NOCACHE
        )
    except ImageCms.PyCMSError:
        return None
    colours = list(product(range(0, 256, 51), repeat=Image.getmodebands(mode)))
    probe = Image.frombytes(mode, (len(colours), 1), np.array(colours, np.uint8).tobytes())
    moved = np.asarray(transform.apply(probe), int) - np.asarray(probe.convert("RGB"), int)
    return transform if np.abs(moved).max() > SRGB_TOLERANCE else None


def _convert(image: Image.Image, coding: Coding) -> Image.Image:
    pixels = np.array(image)
    peak = 1.0
    if coding.transfer in (PQ, HLG):
        peak = float(np.percentile(_light(pixels[::4, ::4], coding).max(axis=-1), PEAK_PERCENTILE))
    for top in range(0, len(pixels), ROWS_AT_ONCE):
        light = _light(pixels[top : top + ROWS_AT_ONCE], coding)
        if peak > 1:
            light = _tone_map(light, peak)
        pixels[top : top + ROWS_AT_ONCE] = _srgb_codes()[(light.clip(0, 1) * _LIGHT_STEPS + 0.5).astype(np.uint16)]
    return Image.fromarray(pixels)


def _light(pixels: np.ndarray, coding: Coding) -> np.ndarray:
    """Return linear light in sRGB's primaries, where 1 is white."""
    light = _light_of_codes(coding.transfer)[pixels]
    if coding.transfer == HLG:
        # HLG holds the light of the scene, which a display darkens by a gamma of 1.2 (ITU-R BT.2100, table 5).
        light *= (light @ _BT2020_LUMINANCE)[..., None] ** 0.2 * (HLG_PEAK_NITS / WHITE_NITS)
    return np.asarray(light @ _to_srgb_primaries(coding.primaries).T)


def _tone_map(light: np.ndarray, peak: float) -> np.ndarray:
    """Bend what is above the knee so that the peak becomes white, by Reinhard's curve. Hues stay as they are."""
    brightest = np.maximum(light.max(axis=-1, keepdims=True), KNEE)
    over = (brightest - KNEE) / (1 - KNEE)
    peak_over = (peak - KNEE) / (1 - KNEE)
    bent = KNEE + (1 - KNEE) * np.minimum(over * (1 + over / peak_over**2) / (1 + over), 1)
    return np.asarray(light * (bent / brightest))


@cache
def _light_of_codes(transfer: int) -> np.ndarray:
    """Return the light of each of the 256 values. The constants of PQ and HLG are from ITU-R BT.2100."""
    signal = np.arange(256) / 255
    if transfer == PQ:
        power = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)
        light = nits / WHITE_NITS
    elif transfer == HLG:
        light = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    elif transfer in _GAMMAS:
        light = signal ** _GAMMAS[transfer]
    else:
        light = np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
    return light.astype(np.float32)


@cache
def _srgb_codes() -> np.ndarray:
    """Return sRGB's value for each step of light."""
    light = np.arange(_LIGHT_STEPS + 1) / _LIGHT_STEPS
    signal = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.round(255 * signal).astype(np.uint8)


@cache
def _to_srgb_primaries(primaries: int) -> np.ndarray:
    source = _to_xyz(primaries if primaries in _PRIMARIES else _SRGB_PRIMARIES)
    return np.linalg.solve(_to_xyz(_SRGB_PRIMARIES), source).astype(np.float32)


def _to_xyz(primaries: int) -> np.ndarray:
    columns = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*_PRIMARIES[primaries], _D65)]).T
    colours, white = columns[:, :3], columns[:, 3]
    return np.asarray(colours * np.linalg.solve(colours, white))
