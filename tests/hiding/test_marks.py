"""A hide holds from every folder, for every file of the shot, and through renaming."""

import os
import shutil
import subprocess
import sys
from datetime import timedelta

import pytest

from album_caption import AlbumCaptionError, Options, Session, describe, find_events
from album_caption.describing import describe_tasks, tasks_in
from album_caption.errors import AlbumError, AllHiddenError, UsageError
from album_caption.hiding.marks import Marks
from album_caption.hiding.remembering import remember
from album_caption.photos.read import read_photos
from album_caption.photos.scan import scan
from album_caption.progress import NoteKeeper, Progress
from album_caption.settings import SETTINGS_FILE, read_settings
from tests.making import START, exif, save, xmp

pytestmark = pytest.mark.usefixtures("fake")
SECRET = START + timedelta(minutes=5)
"""When the photo that gets hidden was taken."""
REJECTED = xmp(attributes='xmp:Rating="-1"')


@pytest.fixture
def lib(tmp_path):
    for day, folder in enumerate(["trip/day1", "trip/day2", "other"]):
        for number in range(2):
            save(tmp_path / f"lib/{folder}/{day}{number}.jpg", taken=START + timedelta(days=day, minutes=number))
    save(tmp_path / "lib/trip/day1/X.jpg", taken=SECRET)
    return tmp_path / "lib"


def results(root, by="album", **options):
    chosen = Options(**options)
    return [result for _, result in describe_tasks(tasks_in(root, by, chosen), chosen, Session())]


def shown(root, by="album", **options):
    return {photo.path.name for album in results(root, by, **options) for photo in album.photos}


def hidden(root, by="album", **options):
    return {os.path.basename(file) for album in results(root, by, **options) for file in album.hidden}  # noqa: PTH119


def lose_the_cache_and_the_users_data(monkeypatch, tmp_path):
    monkeypatch.setenv("ALBUM_CAPTION_CACHE", str(tmp_path / "new cache"))
    monkeypatch.setenv("ALBUM_CAPTION_DATA", str(tmp_path / "new data"))


def edit_metadata(path, **tags):
    """Replace a JPEG's EXIF and leave its pixels, as exiftool does."""
    data, new = path.read_bytes(), exif(**tags)
    start = data.index(b"\xff\xe1") + 2
    end = start + int.from_bytes(data[start : start + 2])
    path.write_bytes(data[:start] + (len(new) + 2).to_bytes(2) + new + data[end:])


@pytest.mark.parametrize("where", ["", "trip", "trip/day1"])
def test_a_hide_holds_from_any_folder_above_or_below_and_in_a_cached_album(lib, where):
    calls = [(lib / folder, by) for folder in ("", "trip", "trip/day1") for by in ("album", "trip", "folder")]
    assert all("X.jpg" in shown(*call) for call in calls)
    remember(lib / where, Options(hide=lib / "trip/day1/X.jpg"))
    for call in calls:
        assert ("X.jpg" in shown(*call), hidden(*call)) == (False, {"X.jpg"})
    assert find_events(lib).hidden == ("trip/day1/X.jpg",)
    assert "trip/day1/X.jpg" not in [photo.file for photo in find_events(lib).photos]
    (lib / where / SETTINGS_FILE).unlink()
    assert all("X.jpg" in shown(*call) for call in calls)


@pytest.mark.parametrize("typed", ["X.jpg", "x.JPG", "./DAY1/x.jpg", "day1\\X.jpg"])
def test_a_name_may_be_typed_in_any_way(lib, typed):
    assert hidden(lib / "trip", "folder", hide=typed) == {"X.jpg"}
    (lib / "trip" / SETTINGS_FILE).write_text(f"hide = '{typed}'")
    assert hidden(lib) == hidden(lib / "trip/day1") == {"X.jpg"}


def test_a_name_that_means_nothing_or_two_photos_is_an_error_when_given_and_fails_safe_when_stored(lib):
    save(lib / "other/X.jpg", taken=START)
    for typed, message in (("Y.jpg", "no photo Y.jpg"), ("X.jpg", "could be other/X.jpg or trip/day1/X.jpg")):
        with pytest.raises(AlbumCaptionError, match=message):
            describe(lib, hide=typed)
    (lib / SETTINGS_FILE).write_text('hide = ["X.jpg", "Y.jpg"]')
    listener = NoteKeeper(Progress())
    assert len(describe(lib, session=Session(listener)).hidden) == 2
    assert listener.notes == [f"{lib / SETTINGS_FILE}, line 1: there is no photo Y.jpg to hide; did you mean X.jpg?"]


def test_a_hide_holds_through_links(lib, tmp_path):
    remember(lib / "trip", Options(hide="day1/X.jpg"))
    (tmp_path / "link").symlink_to(lib / "trip/day1")
    save(tmp_path / "folders/a.jpg").with_name("day").symlink_to(lib / "trip/day1")
    save(tmp_path / "files/a.jpg").with_name("best.jpg").symlink_to(lib / "trip/day1/X.jpg")
    assert hidden(tmp_path / "link") == hidden(tmp_path / "folders", "folder") == {"X.jpg"}
    assert hidden(tmp_path / "files") == {"best.jpg"}
    remember(tmp_path / "folders", Options(hide="day/00.jpg"))
    assert hidden(tmp_path / "folders/day") == {"X.jpg", "00.jpg"}


def test_a_hide_holds_for_every_file_of_the_shot_and_for_copies(lib):
    edited = save(lib / "trip/day1/X-edited.jpg", taken=SECRET)
    (lib / "trip/day1/X.nef").write_bytes(b"cannot be read")
    shutil.copy(edited, lib / "other/copy.jpg")
    remember(lib / "trip/day1", Options(hide="X.nef"))
    remember(lib / "trip/day1", Options(hide="X.jpg"))
    assert hidden(lib) == hidden(lib, "folder") == {"X.jpg", "X-edited.jpg", "X.nef", "copy.jpg"}
    photos = {item.file: item.fingerprint for item in read_photos(scan(lib, ["*.nef"]), Session().cache, Progress())}
    expected = {"trip/day1/X.jpg", "trip/day1/X-edited.jpg", "other/copy.jpg"}
    assert set(Marks(lib, photos, Options(), Session().cache, Progress()).match(lib, photos)[1]) == expected


@pytest.mark.parametrize("new", ["trip/day1/Y.jpg", "trip/day2/Y.jpg", "other/Y.jpg"])
def test_a_hide_follows_its_photo_with_nothing_but_the_settings(lib, new, monkeypatch, tmp_path):
    remember(lib / "trip", Options(hide="day1/X.jpg"))
    (lib / "trip/day1/X.jpg").rename(lib / new)
    lib = lib.rename(tmp_path / "moved")
    lose_the_cache_and_the_users_data(monkeypatch, tmp_path)
    assert hidden(lib) == hidden(lib, "folder") == {"Y.jpg"}


def test_a_folder_whose_photos_were_all_moved_out_still_hides_them(lib):
    remember(lib / "trip/day1", Options(hide="X.jpg"))
    for path in (lib / "trip/day1").glob("*.jpg"):
        path.rename(lib / "other" / path.name)
    assert hidden(lib, "folder") == {"X.jpg"}


def test_a_hide_typed_into_the_file_follows_its_photo_once_it_was_seen(lib, monkeypatch, tmp_path):
    settings = lib / "trip" / SETTINGS_FILE
    settings.write_text('hide = ["day1/X.jpg"]\n')
    describe(lib)
    (lib / "trip/day1/X.jpg").rename(lib / "trip/day2/Y.jpg")
    monkeypatch.setenv("ALBUM_CAPTION_CACHE", str(tmp_path / "another cache"))
    assert (hidden(lib), settings.read_text()) == ({"Y.jpg"}, 'hide = ["day1/X.jpg"]\n')
    remember(lib / "trip", Options(tags=3))
    lose_the_cache_and_the_users_data(monkeypatch, tmp_path)
    assert hidden(lib) == {"Y.jpg"}


@pytest.mark.parametrize("new", ["X.jpg", "1999.jpg"])
def test_a_hide_outlasts_an_edit_of_the_metadata(lib, new, monkeypatch, tmp_path):
    day = lib / "trip/day1"
    remember(lib, Options(hide="X.jpg"))
    edit_metadata(day / "X.jpg", taken=START.replace(year=1999), orientation=6)
    (day / "X.jpg").rename(day / new)
    lose_the_cache_and_the_users_data(monkeypatch, tmp_path)
    assert hidden(day) == {new}
    (day / new).rename(lib / "other/Z.jpg")
    assert hidden(lib / "other") == {"Z.jpg"}


def test_another_photo_that_takes_the_name_is_shown_but_a_retouched_one_is_not(lib):
    day = lib / "trip/day1"
    remember(day, Options(hide="X.jpg"))
    (day / "X.jpg").rename(day / "Y.jpg")
    (day / "00.jpg").rename(day / "X.jpg")
    assert hidden(day) == {"Y.jpg"}
    save(lib / "retouched.jpg", taken=SECRET).replace(day / "X.jpg")
    assert hidden(day) == {"X.jpg", "Y.jpg"}


def test_a_hidden_folder_stays_hidden_under_another_name_and_with_new_photos(lib):
    remember(lib, Options(hide="trip/day1"))
    save((lib / "trip/day1").rename(lib / "trip/first") / "new.jpg", taken=START)
    assert hidden(lib) == {"00.jpg", "01.jpg", "X.jpg", "new.jpg"}
    with pytest.raises(AllHiddenError) as raised:
        describe(lib / "trip/first")
    assert sorted(raised.value.files) == ["00.jpg", "01.jpg", "X.jpg", "new.jpg"]


def test_photos_moved_up_from_a_hidden_folder_do_not_hide_their_album(lib):
    remember(lib / "trip", Options(hide="day1"))
    save(lib / "trip/mine.jpg", taken=START)
    for path in (lib / "trip/day1").iterdir():
        path.rename(lib / "trip" / path.name)
    (lib / "trip/day1").rmdir()
    assert hidden(lib / "trip") == {"00.jpg", "01.jpg", "X.jpg"}


def test_only_marks_are_inherited_from_above(lib):
    (lib / "trip/day1/X.xmp").write_text(REJECTED)
    (lib / SETTINGS_FILE).write_text('tags = 0\nexclude = "0*"\npin = "trip/day1/X.jpg"')
    album = describe(lib / "trip/day1")
    assert ("X.jpg" in [key.file for key in album.key_photos], len(album.photos), album.options.tags) == (True, 3, 10)


def test_a_pin_follows_its_photo_but_does_not_bring_back_a_rejected_copy(lib):
    shutil.copy(lib / "trip/day1/X.jpg", lib / "other/copy.jpg")
    (lib / "other/copy.xmp").write_text(REJECTED)
    remember(lib, Options(pin="trip/day1/X.jpg"))
    (lib / "trip/day1/X.jpg").rename(lib / "trip/day1/Y.jpg")
    assert (describe(lib / "trip").options.pin, hidden(lib / "other")) == (("day1/Y.jpg",), {"copy.jpg"})


def test_a_stored_hide_outranks_a_stored_pin_until_a_pin_is_remembered(lib):
    remember(lib, Options(pin="X.jpg"))
    remember(lib / "trip/day1", Options(hide="X.jpg"))
    assert (hidden(lib), hidden(lib, pin="X.jpg")) == ({"X.jpg"}, set())
    remember(lib, Options(pin="X.jpg"))
    assert hidden(lib) == hidden(lib / "trip/day1") == set()
    remember(lib, Options(hide="trip/day1/X.jpg"))
    assert (hidden(lib), read_settings(lib).options.pin) == ({"X.jpg"}, ())


def test_a_pin_inside_a_hidden_folder_is_not_remembered_in_vain(lib):
    remember(lib, Options(hide="trip/day1"))
    with pytest.raises(AlbumError, match="hides all of trip/day1"):
        remember(lib, Options(pin="X.jpg"))


@pytest.mark.parametrize("hide", ["X.jpg", "trip/day1/x.jpg", "trip"])
def test_to_pin_and_hide_one_photo_is_an_error(lib, hide):
    for call in (describe, remember):
        with pytest.raises(UsageError, match="both pinned and hidden"):
            call(lib, Options(pin="X.jpg", hide=hide))


def test_a_broken_file_above_stops_the_albums_that_it_may_hide_photos_of(lib):
    describe(lib / "trip/day1")
    (lib / "trip" / SETTINGS_FILE).write_text("hide = [day1/X.jpg]")
    with pytest.raises(AlbumError, match=f"trip/{SETTINGS_FILE} is not valid TOML.*may hide photos"):
        describe(lib / "trip/day1")
    assert [isinstance(result, AlbumError) for result in results(lib, "folder")] == [False, True, True]


def test_a_line_added_at_the_end_of_a_remembered_file_counts(lib):
    remember(lib, Options(pin="20.jpg"))
    with (lib / SETTINGS_FILE).open("a") as file:
        file.write('hide = ["X.jpg"]\n')
    assert hidden(lib) == {"X.jpg"}


def test_a_photo_whose_sidecar_cannot_be_read_is_withheld_unless_pinned(lib):
    (lib / "trip/day1/X.xmp").write_text(REJECTED[:-30])
    album = describe(lib / "trip/day1")
    (reason,) = [item.reason for item in album.skipped if item.is_withheld]
    assert (album.hidden, "X.xmp" in reason) == (("X.jpg",), True)
    assert "X.jpg" in shown(lib, pin="X.jpg")


def test_parallel_calls_lose_no_hide_and_leave_no_litter(tmp_path):
    names = [save(tmp_path / f"{number}.jpg").name for number in range(12)]
    program = (
        "import sys, pathlib, album_caption as a; from album_caption.hiding.remembering import remember\n"
        "for name in sys.argv[2:]: remember(pathlib.Path(sys.argv[1]), a.Options(hide=name))"
    )
    calls = [subprocess.Popen([sys.executable, "-c", program, tmp_path, *names[start::4]]) for start in range(4)]
    assert [call.wait() for call in calls] == [0] * 4
    assert sorted(read_settings(tmp_path).options.hide) == sorted(names)
    assert {path.name for path in tmp_path.iterdir()} == {*names, SETTINGS_FILE}


def test_a_librarys_settings_are_read_as_often_for_many_albums_as_for_few(tmp_path, monkeypatch):
    from album_caption import settings

    reads, read_text = [], settings.read_text
    monkeypatch.setattr(settings, "read_text", lambda path: reads.append(path) or read_text(path))
    counts = []
    for size in (2, 6):
        root = tmp_path / str(size)
        files = [save(root / f"{album}/{name}.jpg", taken=START) for album in range(size) for name in "ab"]
        remember(root, Options(hide=files[::2]))
        reads.clear()
        assert shown(root, "folder") == {"b.jpg"}
        counts.append(len(reads))
    assert counts[0] == counts[1]


def test_another_programs_library_is_no_album_but_is_mentioned(lib):
    save(lib / "Photos Library.photoslibrary/originals/a.jpg")
    (lib / "downloads").mkdir()
    shutil.make_archive(lib / "downloads/takeout", "zip", lib / "other")
    listener = NoteKeeper(Progress())
    tasks = tasks_in(lib, "folder", Options(), Session(listener))
    assert [task.folder.name for task in tasks] == ["other", "day1", "day2"]
    assert len(listener.notes) == 2


def test_a_photo_moved_out_of_the_folder_that_hides_it_stays_hidden_until_it_is_pinned(lib):
    remember(lib / "trip/day1", Options(hide="X.jpg"))
    (lib / "trip/day1/X.jpg").rename(lib / "other/Y.jpg")
    assert hidden(lib / "other") == {"Y.jpg"}
    remember(lib / "other", Options(pin="Y.jpg"))
    assert hidden(lib / "other") == hidden(lib) == set()


def test_a_name_means_the_albums_photo_before_one_in_the_working_folder(lib, monkeypatch):
    monkeypatch.chdir(save(lib / "other/X.jpg").parent)
    assert hidden(lib / "trip", hide="X.jpg") == {"X.jpg"}


def test_a_photo_that_takes_the_name_of_a_moved_one_is_hidden_only_until_it_is_pinned_or_renamed(lib):
    day = lib / "trip/day1"
    remember(lib, Options(hide="X.jpg"))
    (day / "X.jpg").rename(lib / "other/Y.jpg")
    (day / "00.jpg").rename(day / "X.jpg")
    assert hidden(lib) == {"X.jpg", "Y.jpg"}
    (day / "X.jpg").rename(day / "00.jpg")
    assert hidden(lib) == {"Y.jpg"}
    (day / "00.jpg").rename(day / "X.jpg")
    for mark in ("hide", "pin"):
        remember(lib, Options(**{mark: "X.jpg"}))
    assert hidden(lib) == {"Y.jpg"}


def test_a_photo_taken_out_of_a_hidden_folder_is_hidden_until_it_is_pinned(lib):
    (lib / SETTINGS_FILE).write_text('hide = "trip/day1"')
    describe(lib)
    (lib / "trip/day1/X.jpg").rename(lib / "other/X.jpg")
    assert hidden(lib / "other") == {"X.jpg"}
    remember(lib, Options(pin="X.jpg"))
    assert hidden(lib) == {"00.jpg", "01.jpg"}
