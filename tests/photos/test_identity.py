"""Which files are one photo, and when a file has changed."""

import hashlib
import os
import shutil
import time

import numpy as np
import pytest
import tifffile
from PIL import Image

from album_caption import Session, find_events
from album_caption.api.photos import read_paths
from album_caption.photos.media import read_photo_frames
from tests.making import START, save
from tests.photos.making import read


@pytest.fixture
def jpeg(tmp_path, fake):
    noise = np.random.default_rng(0).integers(0, 255, (600, 800, 3), dtype=np.uint8)
    return save(tmp_path / "album/a.jpg", Image.fromarray(noise), taken=START)


def damaged(data):
    """Changed between the samples."""
    return data[: len(data) // 4] + bytes(100) + data[len(data) // 4 + 100 :]


def for_models(path):
    return next(read_paths(path, (), Session()))


def test_an_edit_that_keeps_the_size_and_the_time_is_noticed(tmp_path):
    path = save(tmp_path / "a.jpg", taken=START)
    status = path.stat()
    assert read(path).metadata.stamp.time.year == 2019
    time.sleep(0.02)  # The kernel's clock for files ticks every few milliseconds.
    path.write_bytes(path.read_bytes().replace(b"2019:", b"2018:"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert read(path).metadata.stamp.time.year == 2018


def test_an_ordinary_files_fingerprint_is_the_one_that_registers_hold(jpeg):
    data = jpeg.read_bytes()
    samples = b"".join(data[start : start + 32768] for start in (0, len(data) // 2, len(data) - 32768))
    stored = hashlib.sha256(str(len(data)).encode() + samples).hexdigest()[:32]
    assert for_models(jpeg).fingerprint == for_models(shutil.copy(jpeg, jpeg.with_name("b.jpg"))).fingerprint == stored


def test_a_damaged_copy_is_another_photo_and_a_true_copy_is_not(jpeg):
    jpeg.with_name("b.jpg").write_bytes(damaged(jpeg.read_bytes()))
    shutil.copy(jpeg, jpeg.with_name("c.jpg"))
    first, second = find_events(jpeg.parent).photos
    assert (first.file, first.twins, second.file) == ("a.jpg", ("c.jpg",), "b.jpg")
    assert first.fingerprint != second.fingerprint
    assert read_photo_frames(second, 64)


def test_a_file_that_is_restored_from_a_backup_shares_no_results_with_its_damaged_self(jpeg):
    good = jpeg.read_bytes()
    jpeg.write_bytes(damaged(good))
    before = for_models(jpeg).fingerprint
    time.sleep(0.02)
    jpeg.write_bytes(good)
    assert for_models(jpeg).fingerprint != before


def test_two_uncompressed_dngs_are_two_photos(tmp_path, fake):
    tags = [(50706, "B", 4, b"\1\4\0\0"), (271, "s", 0, "X"), (33421, "H", 2, (2, 2)), (33422, "B", 4, b"\0\1\1\2")]
    for row in (100, 120):
        sensor = np.zeros((600, 400), np.uint16)
        sensor[row] = 4000
        tifffile.imwrite(tmp_path / f"{row}.dng", sensor, photometric="CFA", extratags=tags)
    assert len({photo.fingerprint for photo in find_events(tmp_path).photos}) == 2
