"""Pixels as their owner sees them: turned, in the right colours and in the right shape."""

import shutil
import struct
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image, ImageCms
from PIL.ExifTags import IFD, Base, Interop

from album_caption import find_events
from album_caption.errors import UnreadableError
from album_caption.photos import decoding
from album_caption.photos.media import read_frames, read_photo_frames
from album_caption.photos.memory import MemoryBudget
from tests.making import FILES, marked, red_corner, save, xmp
from tests.photos.making import NAMESPACES, png_chunk, read, write_jpeg, write_video
from tests.photos.test_formats import STORED

SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
PQ, HLG = 16, 18


def turn_in_sidecar(path, orientation, more=""):
    path.write_text(xmp(attributes=f'{NAMESPACES} tiff:Orientation="{orientation}" {more}'))


def middle(path):
    (image,) = read_frames(path, 8)
    return image.getpixel((image.width // 2, image.height // 2))


@pytest.mark.parametrize("saved", STORED)
@pytest.mark.parametrize("own", [None, 2, 6])
def test_a_sidecars_orientation_takes_the_place_of_the_files(tmp_path, own, saved):
    path = save(tmp_path / "a.jpg", marked() if saved == 1 else marked().transpose(STORED[saved]), orientation=own)
    before = read(path)
    turn_in_sidecar(tmp_path / "a.jpg.xmp", saved)
    photo = read(path)
    (image,) = read_photo_frames(photo, 64)
    assert (red_corner(image), image.size, photo.metadata.size) == ("top left", (96, 64), (96, 64))
    assert (photo.fingerprint == before.fingerprint) == (saved == (own or 1))
    assert photo.content_id == before.content_id


def test_a_sidecar_that_repeats_a_heics_orientation_turns_nothing(tmp_path):
    turn_in_sidecar(tmp_path / "a.xmp", 6)
    photo = read(shutil.copy(FILES / "rotated.heic", tmp_path / "a.heic"))
    assert red_corner(read_photo_frames(photo, 64)[0]) == "top left"


@pytest.mark.parametrize("sign", ['photoshop:SidecarForExtension="NEF"', 'tiff:ImageWidth="40" tiff:ImageLength="60"'])
def test_a_raw_files_sidecar_does_not_turn_the_upright_export(tmp_path, sign):
    turn_in_sidecar(tmp_path / "a.xmp", 6, sign)
    assert read(save(tmp_path / "a.jpg", marked())).metadata.size == (96, 64)


def test_a_copy_is_a_copy_however_it_is_turned(tmp_path):
    shutil.copy(save(tmp_path / "a.jpg"), tmp_path / "b.jpg")
    turn_in_sidecar(tmp_path / "b.xmp", 6)
    assert len(find_events(tmp_path).photos) == 1


@pytest.mark.parametrize(("name", "mode"), [("a.jpg", "RGB"), ("a.png", "RGBA"), ("a.tif", "RGB"), ("a.webp", "RGB")])
def test_a_colour_profile_applies(tmp_path, name, mode):
    swapped = SRGB.replace(b"rXYZ", b"????").replace(b"gXYZ", b"rXYZ").replace(b"????", b"gXYZ")
    Image.new(mode, (16, 16), (200, 40, 40)).save(tmp_path / name, icc_profile=swapped)
    assert middle(tmp_path / name) == pytest.approx((40, 200, 40), abs=4)


@pytest.mark.parametrize("profile", [SRGB, b"damaged" * 30, SRGB[:200]])
def test_an_srgb_or_damaged_profile_changes_nothing(tmp_path, profile):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (16, 16, 3), dtype=np.uint8))
    noise.save(tmp_path / "a.png", icc_profile=profile)
    assert read_frames(tmp_path / "a.png", 16)[0].tobytes() == noise.tobytes()


def test_a_cameras_adobe_rgb_applies_without_a_profile(tmp_path):
    tags = {IFD.Exif: {Base.ColorSpace: 0xFFFF, IFD.Interop: {Interop.InteropIndex: "R03"}}}
    # This is sRGB's pure green in Adobe RGB.
    path = write_jpeg(tmp_path / "a.jpg", tags, image=Image.new("RGB", (16, 16), (144, 255, 60)), quality=100)
    assert middle(path) == pytest.approx((0, 255, 0), abs=16)


# ITU-R BT.2408 puts a grey card at 38% of the signal in both, and white at 58% in PQ and 75% in HLG.
@pytest.mark.parametrize(("transfer", "white"), [(PQ, 0.58), (HLG, 0.75)])
@pytest.mark.parametrize("kind", ["avif", "png"])
def test_hdr_is_tone_mapped(tmp_path, kind, transfer, white):
    path = tmp_path / f"a.{kind}"
    signal = np.repeat([0, 0.38, white, 0.85, 1], 16) * np.ones((16, 1))
    Image.fromarray(np.round(255 * signal).astype(np.uint8)).convert("RGB").save(path, quality=100)
    data = path.read_bytes()
    if kind == "png":
        path.write_bytes(data[:33] + png_chunk(b"cICP", bytes([9, transfer, 0, 1])) + data[33:])
    else:
        at = data.index(b"colrnclx") + 8
        path.write_bytes(data[:at] + struct.pack(">HH", 9, transfer) + data[at + 4 :])
    black, grey, paper, bright, sun = np.asarray(read_frames(path, 16)[0])[8, 8::16, 1]
    assert (black, grey, sun) == pytest.approx((0, 101, 255), abs=3)
    assert 230 < paper < bright <= sun


def test_an_hdr_video_is_tone_mapped(tmp_path):
    white = Image.new("RGB", (96, 64), (148, 148, 148))
    path = write_video(tmp_path / "a.mp4", picture=white, codec={"color_primaries": 9, "color_trc": PQ})
    assert min(middle(path)) > 240


def test_a_video_whose_pixels_are_not_square_keeps_its_shape(tmp_path):
    path = write_video(tmp_path / "a.mp4", codec={"sample_aspect_ratio": Fraction(4, 3)})
    assert read(path).metadata.size == read_frames(path, 64)[0].size == (128, 64)


def test_samsungs_irregular_jpegs_are_read_but_half_a_jpeg_is_not(tmp_path):
    data = write_jpeg(tmp_path / "a.jpg", image=marked(960, 640)).read_bytes()
    at = data.rindex(b"\xff\xda") + 11
    no_end, with_trailer, bad_scan = (
        data[:-2],
        data[:-2] + b"\xff\xd8\xff\xc0SEFT",
        data[:at] + bytes(3) + data[at + 3 :],
    )
    for irregular in (no_end, with_trailer, bad_scan):
        (tmp_path / "a.jpg").write_bytes(irregular)
        assert red_corner(read_frames(tmp_path / "a.jpg", 64)[0]) == "top left"
    (tmp_path / "a.jpg").write_bytes(data[: len(data) // 2])
    with pytest.raises(UnreadableError, match="truncated"):
        read_frames(tmp_path / "a.jpg", 64)


def test_converting_in_strips_gives_the_pixels_of_converting_at_once(tmp_path, monkeypatch):
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (203, 301, 4), dtype=np.uint8)).save(tmp_path / "a.png")
    (whole,) = read_frames(tmp_path / "a.png", 32)
    monkeypatch.setattr(decoding, "STRIP_PIXELS", 5000)
    assert read_frames(tmp_path / "a.png", 32)[0].tobytes() == whole.tobytes()


def test_threads_share_the_budget_and_a_huge_picture_has_it_alone():
    budget, lock, held, seen = MemoryBudget(100), threading.Lock(), [], []

    def decode(size):
        with budget.reserve(size), budget.reserve(size):
            with lock:
                held.append(size)
                seen.append(list(held))
            time.sleep(0.01)
            with lock:
                held.remove(size)

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(decode, [30, 30, 500, 60] * 6))
    assert all(sum(sizes) <= 100 or sizes == [500] for sizes in seen)
    assert max(map(len, seen)) > 1
