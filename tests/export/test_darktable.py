"""No sidecar is touched whose reading would erase edits that are only in darktable's library."""

import base64
import os
import sqlite3
import zlib
from contextlib import closing

import pytest

from album_caption import undo
from tests.export.albums import described, shoot, write
from tests.making import xmp

EXPOSURE, CROP = ("exposure", b"\x01\x02"), ("crop", b"\x03" * 200)


@pytest.fixture
def folder(tmp_path):
    return shoot(tmp_path / "film roll", "a.jpg", "b.jpg")


@pytest.fixture(autouse=True)
def settings(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    (tmp_path / "config/darktable").mkdir(parents=True)
    return tmp_path / "config/darktable"


def library(settings, folder, *history):
    """Both photos are imported, and a.jpg has this history."""
    with closing(sqlite3.connect(settings / "library.db")) as database, database:
        database.executescript(
            """CREATE TABLE film_rolls (id, folder); CREATE TABLE images (id, film_id, filename, version);
            CREATE TABLE history (imgid, num, operation, op_params, blendop_params);
            INSERT INTO images VALUES (1, 1, 'a.jpg', 0), (2, 1, 'b.jpg', 0);"""
        )
        database.execute("INSERT INTO film_rolls VALUES (1, ?)", [str(folder)])
        database.executemany("INSERT INTO history VALUES (1, ?, ?, ?, NULL)", [(n, *s) for n, s in enumerate(history)])


def sidecar(folder, *history):
    items = ""
    for operation, data in history:
        text = data.hex() if len(data) < 100 else "gz12" + base64.b64encode(zlib.compress(data)).decode()
        items += f'<rdf:li darktable:operation="{operation}" darktable:params="{text}"/>'
    body = f"<darktable:history><rdf:Seq>{items}</rdf:Seq></darktable:history>"
    (folder / "a.jpg.xmp").write_text(xmp(body, 'xmlns:darktable="http://darktable.sf.net/"'))


def actions(folder):
    outcomes = write(described(folder, {"a.jpg": "A cake.", "b.jpg": "A candle."}), "xmp")
    return outcomes["a.jpg.xmp"], outcomes["b.jpg.xmp"]


@pytest.mark.parametrize(
    ("in_sidecar", "action"),
    [(None, "kept"), ([EXPOSURE], "kept"), ([("exposure", b"\x09"), CROP], "kept"), ([EXPOSURE, CROP], "updated")],
)
def test_a_sidecar_is_written_only_if_it_holds_the_librarys_edits(settings, folder, in_sidecar, action):
    library(settings, folder, EXPOSURE, CROP)
    if in_sidecar:
        sidecar(folder, *in_sidecar)
    assert actions(folder) == (action, "created")
    assert (folder / "a.jpg.xmp").exists() == bool(in_sidecar)


@pytest.mark.parametrize("mode", ["never", "FALSE"])
def test_nothing_is_written_where_darktable_would_let_it_fall_behind(settings, folder, mode):
    library(settings, folder)
    (settings / "darktablerc").write_text(f"ui_last/view=0\nwrite_sidecar_files={mode}\n")
    assert actions(folder) == ("kept", "kept")


def test_a_folder_that_darktable_never_imported_is_written(settings, folder):
    library(settings, folder.with_name("another"), EXPOSURE)
    assert actions(folder) == ("created", "created")


@pytest.mark.parametrize("evidence", ["sidecar", "darktablerc", "library.db"])
def test_without_a_library_to_read_only_darktables_own_sidecars_are_written(settings, folder, evidence):
    if evidence == "sidecar":
        sidecar(folder, EXPOSURE)
    else:
        (settings / evidence).touch()
    assert actions(folder) == ("updated" if evidence == "sidecar" else "kept", "kept")


def test_our_earlier_sidecar_goes_once_it_could_erase_edits(settings, folder):
    actions(folder)
    library(settings, folder, EXPOSURE)
    assert actions(folder) == ("removed", "unchanged")


def test_undo_does_not_make_darktables_sidecar_look_new(folder):
    sidecar(folder, EXPOSURE)
    actions(folder)
    os.utime(folder / "a.jpg.xmp", (1000, 1000))
    assert [outcome.action for outcome in undo(folder)] == ["updated"]
    assert (folder / "a.jpg.xmp").stat().st_mtime == 1000
