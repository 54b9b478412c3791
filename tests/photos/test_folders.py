"""What a messy folder gives."""

import os
import shutil
from types import SimpleNamespace

import pytest

from album_caption import AlbumCaptionError, find_events
from album_caption.photos import media, scan
from album_caption.photos.prefetch import prefetch
from album_caption.photos.twins import count_once
from tests.making import START, photo, save


def files(album):
    return sorted(item.file for item in album.photos)


def reasons(album):
    return {item.file: item.reason for item in album.skipped}


def test_litter_and_excluded_files_are_passed_over(tmp_path):
    litter = [".a.jpg", "._a.jpg", "@eaDir/a.jpg", "#recycle/a.jpg", "SYNOFILE_THUMB_M.jpg", "$RECYCLE.BIN/a.jpg"]
    for name in ["a.jpg", "day 2/B.JPG", *litter, "scans/a.jpg", "day 2/a.png"]:
        save(tmp_path / name)
    album = find_events(tmp_path, exclude=["Scans/", "*.png"])
    assert (files(album), album.skipped) == (["a.jpg", "day 2/B.JPG"], ())


def test_bad_files_are_listed_and_stop_nothing(tmp_path):
    save(tmp_path / "good.jpg")
    save(tmp_path / os.fsdecode(b"caf\xe9.jpg"))
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "page.jpg").write_text("<html>")
    (tmp_path / ".cloud.heic.icloud").write_text("stub")
    (tmp_path / "gone.jpg").symlink_to("nowhere")
    (tmp_path / "self.jpg").symlink_to("self.jpg")
    (tmp_path / "loop").symlink_to(".")
    os.mkfifo(tmp_path / "pipe.jpg")
    album = find_events(tmp_path)
    assert files(album) == ["caf\udce9.jpg", "good.jpg"]
    assert set(reasons(album)) == {"empty.jpg", "page.jpg", "cloud.heic", "gone.jpg", "self.jpg", "pipe.jpg"}
    assert "placeholder" in reasons(album)["cloud.heic"]


@pytest.mark.parametrize("mark", [{"st_file_attributes": 0x400000}, {"st_flags": 0x40000000}])
def test_a_windows_or_macos_placeholder_is_known_by_its_status(monkeypatch, mark):
    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", lambda path: SimpleNamespace(st_mode=0o100644, st_size=9, st_mtime_ns=1, **mark))
        found = scan.find("a.jpg", "a.jpg")
    assert "placeholder" in found.reason


def test_a_link_upwards_pulls_in_no_other_album(tmp_path):
    save(tmp_path / "other/b.jpg")
    (save(tmp_path / "album/a.jpg").parent / "up").symlink_to("..")
    assert files(find_events(tmp_path / "album")) == ["a.jpg"]


def test_a_raw_files_rating_beats_its_jpegs_zero():
    assert count_once([photo("a.jpg", 0, rating=0), photo("a.cr2", 0, rating=5)])[0][0].metadata.rating == 5


def test_nesting_has_a_limit(tmp_path):
    save(tmp_path / "a.jpg")
    save(tmp_path.joinpath(*"d" * 101, "deep.jpg"))
    assert "limit of 100 folders" in find_events(tmp_path).skipped[0].reason


def test_a_folder_of_broken_files_says_why(tmp_path):
    (tmp_path / "a.jpg").touch()
    with pytest.raises(AlbumCaptionError, match=r"no readable photos .*a\.jpg: an empty file"):
        find_events(tmp_path)


def test_only_changed_files_are_opened_again(tmp_path, monkeypatch):
    save(tmp_path / "a.jpg", taken=START)
    save(tmp_path / "b.jpg")
    find_events(tmp_path)
    opened, read = [], media.read_metadata
    monkeypatch.setattr(media, "read_metadata", lambda path: opened.append(path) or read(path))
    save(tmp_path / "b.jpg", taken=START.replace(hour=10))
    assert find_events(tmp_path).events[0].end.hour == 10
    assert opened == [str(tmp_path / "b.jpg")]


def test_copies_count_once(tmp_path):
    shutil.copy(save(tmp_path / "a.jpg"), tmp_path / "a copy.jpg")
    album = find_events(tmp_path)
    assert (files(album), reasons(album)) == (["a.jpg"], {"a copy.jpg": "the same photo as a.jpg"})


@pytest.mark.parametrize(
    ("kept", "twin"),
    [
        (photo("IMG_1.JPG", 0), photo("IMG_1.CR2", 0)),
        (photo("IMG_1.HEIC", 0), photo("IMG_1.MOV", -2, is_utc=True, seconds=2.5)),
        (photo("x.heic", content_ids=("A", "B")), photo("y.mov", content_ids=("B",), seconds=2)),
        (photo("a-edited.jpg"), photo("a.jpg", 0)),
        (photo("a~2.jpg", 0), photo("a.jpg", 0)),
        (photo("a-Edit-2.tif", 0), photo("a.nef", 0)),
        (photo("IMG_E1234.JPG", 0), photo("IMG_1234.HEIC", 0)),
        (photo("PXL_1.RAW-01.COVER.jpg", 0), photo("PXL_1.RAW-02.ORIGINAL.dng", 0)),
    ],
    ids=lambda item: item.file,
)
def test_the_files_of_one_shot_count_once_and_pool_their_facts(kept, twin):
    (left,), (skipped,) = count_once([twin, kept])
    assert (left.file, skipped.file) == (kept.file, twin.file)
    assert left.metadata.stamp == (kept.metadata.stamp or twin.metadata.stamp)


@pytest.mark.parametrize(
    "pair",
    [
        (photo("IMG_1.JPG", 0), photo("IMG_1.CR2", 500)),
        (photo("IMG_1.JPG", 0), photo("IMG_1.MOV", 0, seconds=90)),
        (photo("1.jpg"), photo("1.png")),
        (photo("1.jpg", 0, camera="Canon"), photo("1.png", 0, camera="Apple")),
        (photo("a/1.jpg", 0), photo("b/1.cr2", 0)),
    ],
)
def test_a_shared_name_alone_makes_no_twins(pair):
    assert len(count_once(pair)[0]) == 2


def test_decoding_runs_only_a_bounded_way_ahead():
    started = []
    with prefetch(lambda item: started.append(item) or -item, range(1000), depth=4) as results:
        assert [next(results) for _ in range(3)] == [(0, 0), (1, -1), (2, -2)]
    assert len(started) <= 7
