"""The folders of photos that speed.py times. Each photo is distinct, so no cache or burst rule flatters us."""

import io
import random
import shutil
from datetime import datetime, timedelta

import numpy as np
from PIL import Image, ImageOps
from PIL.ExifTags import IFD, Base

CAMERA_SIZE = (4096, 3072)
PHOTOS_PER_DAY = 60


def sources(data):
    """Album photos in their albums' order, and then the corpus's."""
    return [*sorted(data.glob("albums/*/*.jpg")), *sorted(data.glob("corpus/*/*.jpg"))]


def exif(number):
    """A day's shooting is 60 photos, a few minutes apart."""
    day, shot = divmod(number, PHOTOS_PER_DAY)
    time = datetime(2024, 5, 1, 10) + timedelta(days=day, seconds=240 * shot + random.Random(number).randrange(200))
    tags = Image.Exif()
    tags[IFD.Exif] = {Base.DateTimeOriginal: f"{time:%Y:%m:%d %H:%M:%S}"}
    return tags


def camera_set(data, folder, count):
    """The real camera files, and then other photos enlarged, with noise, to the same pixels and file size."""
    folder.mkdir(parents=True, exist_ok=True)
    real, others = sorted(data.glob("camera/*.jpg")), sources(data)
    target, strength = np.mean([path.stat().st_size for path in real]), 3.0
    grain = np.random.default_rng(0).normal(size=(CAMERA_SIZE[1] + 64, CAMERA_SIZE[0] + 64, 1)).astype(np.float32)
    for number in range(count):
        path = folder / f"{number:05}.jpg"
        if path.exists():
            continue
        if number < len(real):
            shutil.copyfile(real[number], path)
            continue
        source = Image.open(others[number % len(others)]).convert("RGB")
        source = ImageOps.mirror(source) if number >= len(others) else source
        top, left = number % 64, number // 64 % 64
        noise = grain[top : top + CAMERA_SIZE[1], left : left + CAMERA_SIZE[0]] * strength
        pixels = np.asarray(source.resize(CAMERA_SIZE, Image.Resampling.BILINEAR)) + noise.round().astype(np.int16)
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(path, quality=90, exif=exif(number))
        strength *= (target / path.stat().st_size) ** 0.5
    return folder


def first(source, folder, count):
    """Some of another set's files, without copying them."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in sorted(source.glob("*.jpg"))[:count]:
        if not (folder / path.name).exists():
            (folder / path.name).hardlink_to(path)
    return folder


def small_set(data, folder, count):
    folder.mkdir(parents=True, exist_ok=True)
    for number, source in enumerate(sources(data)[:count]):
        Image.open(source).save(folder / f"{number:05}.jpg", quality=90, exif=exif(number))
    return folder


def metadata_set(data, folder, count):
    """Tiny photos that carry real cameras' whole EXIF blocks, each with a time of its own."""
    names = ("iphone_4_gps", "nikon_p6000_gps", "galaxy_s_gps_zero_rotated", "canon_r5_offset_progressive")
    templates = []
    for name in names:
        original, buffer = Image.open(data / "formats/files" / f"{name}.jpg"), io.BytesIO()
        original.resize((64, 48)).save(buffer, "JPEG", exif=original.info["exif"])
        templates.append((buffer.getvalue(), original.getexif().get_ifd(IFD.Exif)[Base.DateTimeOriginal].encode()))
    for number in range(count):
        path = folder / f"{number // 1000:03}" / f"{number:06}.jpg"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            # Three days of shooting in every ten, each spell with one camera.
            day, shot = divmod(number, PHOTOS_PER_DAY)
            time = datetime(2010, 1, 1, 9) + timedelta(days=day // 3 * 10 + day % 3, seconds=shot**2 * 9)
            content, old_time = templates[day // 3 % len(templates)]
            path.write_bytes(content.replace(old_time, f"{time:%Y:%m:%d %H:%M:%S}".encode()))
    return folder
