import errno
import json
import os
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from album_caption import Album, AlbumCaptionError, Event
from album_caption.export.write import write_album
from tests.making import key, photo

pytestmark = pytest.mark.parametrize("kind", ["markdown", "json"])

HOSTILE = "<script>x</script> [a](b) *c* # `d` &amp; {{ e }}"


def album(folder, title="Title"):
    one = photo("a (1) caf\udce9.jpg", 0)
    return Album(folder, (Event("e", 1, (one,), key_photos=(key(one, "A dog."),)),), title=title, description="Text.")


def test_our_own_file_is_replaced_and_keeps_its_permissions(tmp_path, kind):
    path = write_album(album(tmp_path), kind)
    path.chmod(0o640)
    before = path.stat().st_ino
    assert write_album(album(tmp_path), kind).stat().st_ino == before
    write_album(album(tmp_path, "Newer"), kind)
    assert "Newer" in path.read_text()
    assert (path.stat().st_mode & 0o777, list(tmp_path.iterdir())) == (0o640, [path])


@pytest.mark.parametrize("edit", [lambda text: text.replace("Text.", "Mine."), lambda text: "Mine.", lambda text: ""])
def test_what_a_person_wrote_is_kept(tmp_path, kind, edit):
    path = write_album(album(tmp_path), kind)
    path.write_text(theirs := edit(path.read_text()))
    with pytest.raises(AlbumCaptionError, match="kept"):
        write_album(album(tmp_path, "Newer"), kind)
    assert path.read_text() == theirs


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, kind, monkeypatch):
    path = write_album(album(tmp_path), kind)
    before = path.read_text()

    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(AlbumCaptionError, match="No space left"):
        write_album(album(tmp_path, "Newer"), kind)
    assert (path.read_text(), list(tmp_path.iterdir())) == (before, [path])


def test_albums_of_one_name_do_not_collide_under_out(tmp_path, kind):
    first = album(tmp_path / "2019/trip")
    paths = {write_album(a, kind, tmp_path / "out") for a in (first, replace(first, folder=tmp_path / "2020/trip"))}
    assert len(paths) == 2
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]


def test_text_stays_text(tmp_path, kind):
    text = write_album(album(tmp_path, HOSTILE), kind).read_text()
    if kind == "json":
        assert json.loads(text)["title"] == HOSTILE
    else:
        heading = MarkdownIt().parse(text)[1].children
        assert [(token.type, token.content) for token in heading] == [("text", HOSTILE)]
        assert "(a%20%281%29%20caf%E9.jpg)" in text
