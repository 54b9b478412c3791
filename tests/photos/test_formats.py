"""Every kind of file gives its facts and upright pixels that look right."""

import struct
import sys
import zlib
from datetime import datetime

import numpy as np
import pillow_jxl  # noqa: F401  Lets Pillow save JPEG XL.
import pytest
import tifffile
from PIL import Image

from album_caption.errors import UnreadableError
from album_caption.photos.media import read_frames, read_metadata
from tests.making import FILES, LISBON, START, exif, marked, red_corner, run, save
from tests.photos.making import write_video

STORED = {
    1: None,
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def metadata(path):
    return read_metadata(str(path))[1]


def assert_upright(path, size=(96, 64)):
    (image,) = read_frames(path, 64)
    assert (image.mode, red_corner(image), metadata(path).size) == ("RGB", "top left", size)
    assert image.width > image.height


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize("kind", ["JPG", "png", "webp", "tiff", "avif"])
def test_pixels_and_size_are_upright(tmp_path, kind, orientation):
    stored = marked() if orientation == 1 else marked().transpose(STORED[orientation])
    assert_upright(save(tmp_path / f"a.{kind}", stored, orientation=orientation))


@pytest.mark.parametrize("kind", ["jpeg", "png", "webp", "tif", "avif", "jxl"])
def test_time_offset_and_position_are_read(tmp_path, kind):
    path = save(tmp_path / f"a.{kind}", marked(), taken=START, offset="-03:30", position=LISBON)
    found = metadata(path)
    assert (found.stamp.time, found.stamp.offset, found.stamp.source) == (START, -12600, "exif")
    assert found.position == pytest.approx(LISBON)
    assert_upright(path)


@pytest.mark.parametrize("name", ["rotated.heic", "ten_bit.heic"])
def test_heic_is_turned_once(name):
    assert_upright(FILES / name)
    assert metadata(FILES / name).stamp.time == START


@pytest.mark.parametrize("kind", ["gif", "mpo"])
def test_the_first_of_several_frames_is_the_photo(tmp_path, kind):
    marked().save(tmp_path / f"a.{kind}", save_all=True, append_images=[marked().rotate(180)])
    assert_upright(tmp_path / f"a.{kind}")


def transparent_palette():
    image = Image.new("P", (8, 8))
    image.info["transparency"] = 0
    return image


@pytest.mark.parametrize(
    ("name", "image", "colour"),
    [
        ("a.png", Image.new("RGBA", (8, 8), (0, 0, 0, 0)), (255, 255, 255)),
        ("a.png", Image.new("LA", (8, 8), (0, 0)), (255, 255, 255)),
        ("a.png", transparent_palette(), (255, 255, 255)),
        ("a.png", Image.new("I;16", (8, 8), 0x8000), (127, 127, 127)),
        ("a.tif", Image.new("I;16B", (8, 8), 0x4040), (64, 64, 64)),
        ("a.tif", Image.new("F", (8, 8), 0.5), (127, 127, 127)),
        ("a.tif", Image.new("1", (8, 8), 1), (255, 255, 255)),
        ("a.jpg", Image.new("CMYK", (8, 8), (0, 255, 255, 0)), (255, 0, 0)),
    ],
)
def test_colours_survive_every_mode(tmp_path, name, image, colour):
    image.save(tmp_path / name)
    assert read_frames(tmp_path / name, 8)[0].getpixel((4, 4)) == pytest.approx(colour, abs=3)


def test_a_wrong_extension_does_not_matter(tmp_path):
    for name in ("a.heic", "a.dng", "a.mov"):
        marked().save(tmp_path / name, "JPEG")
        assert_upright(tmp_path / name)


@pytest.mark.parametrize("size", [(16320, 12240), (40000, 1500)])
def test_a_huge_photo_is_decoded_small(tmp_path, size):
    Image.new("L", size, 128).save(tmp_path / "a.jpg", quality=30)
    (image,) = read_frames(tmp_path / "a.jpg", 224)
    assert metadata(tmp_path / "a.jpg").size == size
    assert 224 <= image.height < 4 * 224


@pytest.mark.parametrize("side", [18_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    marked().save(tmp_path / "a.png")
    data = (tmp_path / "a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    (tmp_path / "a.png").write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(UnreadableError, match="limit of 300 megapixels"):
        metadata(tmp_path / "a.png")


def test_a_damaged_tiff_makes_no_noise_on_stderr(tmp_path):
    tifffile.imwrite(
        tmp_path / "a.tif", np.zeros((4, 4, 200), np.uint8), photometric="minisblack", planarconfig="contig"
    )
    assert [line.split()[0] for line in run("inspect", tmp_path).stderr.splitlines()] == ["skipped"]


@pytest.mark.parametrize("name", ["a.jpg", "a.png"])
@pytest.mark.parametrize("block", [exif(START)[:18] + b"\xff" * 40, b"Exif\0\0garbagegarbage"], ids=["cut", "garbage"])
def test_damaged_exif_does_not_cost_the_photo(tmp_path, name, block):
    marked().save(tmp_path / name, exif=block)
    assert metadata(tmp_path / name).stamp is None
    assert_upright(tmp_path / name)


def test_exif_after_a_pngs_pixels_is_found_without_decoding_them(tmp_path):
    marked().save(tmp_path / "a.png")
    data, chunk = (tmp_path / "a.png").read_bytes(), b"eXIf" + exif(START)[6:]
    trailing = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    (tmp_path / "a.png").write_bytes(data[:45] + bytes(20) + data[65:-12] + trailing + data[-12:])
    assert metadata(tmp_path / "a.png").stamp.time == START


def test_raw_is_read_by_its_preview_and_sized_by_its_sensor(tmp_path):
    tags = [(50706, "B", 4, b"\1\4\0\0"), (274, "H", 1, 6), (36867, "s", 0, "2019:06:15 09:00:00"), (271, "s", 0, "X")]
    with tifffile.TiffWriter(tmp_path / "a.DNG") as dng:
        dng.write(np.asarray(marked().transpose(STORED[6])), subfiletype=1, subifds=1, extratags=tags)
        mosaic = [(33421, "H", 2, (2, 2)), (33422, "B", 4, b"\0\1\1\2")]
        dng.write(np.zeros((600, 400), np.uint16), photometric="CFA", extratags=mosaic)
    assert_upright(tmp_path / "a.DNG", (600, 400))
    assert metadata(tmp_path / "a.DNG").stamp.time == START


def test_a_video_gives_keyframes_from_along_its_length(tmp_path):
    path = write_video(tmp_path / "a.MP4", creation_time="2019-06-15T08:00:00Z", location="+38.7100-009.1400/")
    assert [red_corner(frame) for frame in read_frames(path, 64, 3)] == ["top left", "top left", "bottom right"]
    found = metadata(path)
    assert (found.stamp.time, found.stamp.is_utc, found.position) == (datetime(2019, 6, 15, 8), True, LISBON)


def test_apples_zoned_date_beats_the_video_header(tmp_path):
    tags = {"creation_time": "2019-06-15T07:00:30Z", "com.apple.quicktime.creationdate": "2019-06-15T09:00:00+0200"}
    stamp = metadata(write_video(tmp_path / "a.mov", **tags)).stamp
    assert (stamp.time, stamp.offset) == (START, 7200)


@pytest.mark.parametrize("comment", ["café au lait".encode(), "café olé, olé".encode("cp1252")])
def test_a_videos_caption_is_read_in_either_encoding(tmp_path, comment):
    path = write_video(tmp_path / "a.mp4", comment="x" * len(comment))
    path.write_bytes(path.read_bytes().replace(b"x" * len(comment), comment))
    assert metadata(path).captions[0].startswith("café ")


def test_a_playlist_named_as_a_video_is_not_followed(tmp_path):
    write_video(tmp_path / "real.mp4")
    (tmp_path / "a.mp4").write_text("ffconcat version 1.0\nfile real.mp4\n")
    with pytest.raises(UnreadableError, match="not a video"):
        metadata(tmp_path / "a.mp4")


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    path = write_video(tmp_path / "a.mp4")
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(UnreadableError, match=r"pip install '\.\[video\]'"):
        metadata(path)
