"""The whole method with the real models. All that does not depend on what they see is tested with the fakes."""

import shutil

import pytest

from album_caption import describe
from album_caption.models import faces
from tests.making import FILES

pytestmark = pytest.mark.models


def test_the_sample_album_is_described_and_left_untouched(sample):
    before = {path: path.read_bytes() for path in sample.iterdir()}
    album = describe(sample, key_photos=3)
    assert all(words in album.title for words in ("Santa Cruz", "June 2019"))
    assert [(len(event.photos), event.vote.name) for event in album.events][:2] == [(6, "nature_trip"), (3, "beach")]
    assert album.description.endswith(".")
    assert all(event.title and event.key_photos[0].caption.endswith(".") for event in album.events)
    assert "IMG_0005.jpg" not in [key.file for key in album.key_photos]
    assert {"pier", "Santa Cruz"} <= set(album.tags)
    assert {path: path.read_bytes() for path in sample.iterdir()} == before


def test_a_wrong_class_brings_no_cake_and_a_keyword_goes_to_the_photo_that_shows_it(sample):
    album = describe(sample, class_name="Birthday", keywords=["Ana", "espresso"], pin="IMG_0011.jpg", key_photos=2)
    assert album.title.startswith("Birthday")
    assert not any(word in key.caption.lower() for key in album.key_photos for word in ("cake", "birthday", "ana "))
    assert [key.file for key in album.key_photos if "espresso" in [k.word for k in key.keywords]] == ["IMG_0011.jpg"]


def test_an_undated_album_with_a_broken_file_works(tmp_path):
    folder = tmp_path / "Documents/Pictures/DCIM"
    folder.mkdir(parents=True)
    for name in ("astronaut.jpg", "cat.jpg"):
        shutil.copy(FILES / name, folder)
    (folder / "cut.jpg").write_bytes((FILES / "cat.jpg").read_bytes()[:6000])
    album = describe(folder, key_photos=2, boost=0)
    assert (album.events[0].start, "cat" in album.key_photos[1].caption) == (None, True)
    assert [(item.file, "truncated" in item.reason) for item in album.skipped] == [("cut.jpg", True)]
    assert [key.faces for key in album.key_photos] == ([1, 0] if faces.is_installed() else [None] * 2)
