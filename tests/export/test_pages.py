"""The formats that are one file of ours: markdown, json and html."""

import errno
import json
import os
from dataclasses import replace
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from markdown_it import MarkdownIt

from album_caption import AlbumCaptionError
from album_caption.api.undo import undo
from album_caption.export.json_format import album_json
from album_caption.publishing import Writer
from tests.export.albums import HOSTILE, described, shoot, write
from tests.making import LISBON, save

SCHEMA = json.loads((Path(__file__).parents[2] / "docs/album.schema.json").read_text())
RELEASED_MD = """# Old

Text.

<!-- Written by album-caption, which will not replace it once you edit it. album-caption:65661c25d85f0f9a -->
"""
RELEASED_JSON = """{
  "folder": ".",
  "title": "Old",
  "description": "Text.",
  "tags": [],
  "class": {
    "name": "unknown",
    "confidence": 0.0
  },
  "place": null,
  "events": [],
  "skipped": [],
  "checksum": "album-caption:9b182b47860bc821"
}
"""
every_page = pytest.mark.parametrize("kind", ["markdown", "json", "html"])


@pytest.fixture
def album(tmp_path):
    name = "a (1) caf\udce9.jpg"
    return described(shoot(tmp_path / "trip", name), {name: "A dog."}, description="Text.")


def page(album, kind, out=None, **changes):
    return Writer([kind], out).write(replace(album, **changes))[0].path


@every_page
def test_our_own_file_is_replaced_and_keeps_its_permissions(album, kind):
    path = page(album, kind)
    path.chmod(0o640)
    before = path.stat().st_ino
    assert page(album, kind).stat().st_ino == before
    page(album, kind, title="Newer")
    assert "Newer" in path.read_text()
    assert (path.stat().st_mode & 0o777, len(list(album.folder.iterdir()))) == (0o640, 2)


@every_page
@pytest.mark.parametrize("edit", [lambda text: text.replace("Text.", "Mine."), lambda text: "Mine.", lambda text: ""])
def test_what_a_person_wrote_is_kept(album, kind, edit):
    path = page(album, kind)
    path.write_text(theirs := edit(path.read_text()))
    with pytest.raises(AlbumCaptionError, match="kept"):
        page(album, kind, title="Newer")
    undo(album.folder)
    assert path.read_text() == theirs


@every_page
def test_a_full_disk_leaves_the_old_file_and_nothing_else(album, kind, monkeypatch):
    path = page(album, kind)
    before = path.read_text()

    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(AlbumCaptionError, match="No space left"):
        page(album, kind, title="Newer")
    assert (path.read_text(), len(list(album.folder.iterdir()))) == (before, 2)


@pytest.mark.parametrize(
    ("kind", "name", "text"),
    [
        ("markdown", "album-caption.md", RELEASED_MD),
        ("json", "album-caption.json", RELEASED_JSON),
    ],
)
def test_files_of_the_first_release_are_replaced_and_undone(album, kind, name, text):
    (album.folder / name).write_text(text)
    assert write(album, kind) == {name: "updated"}
    (album.folder / name).write_text(text, newline="\r\n")
    assert [outcome.action for outcome in undo(album.folder)] == ["removed"]


def test_text_stays_text(album):
    assert json.loads(page(album, "json", title=HOSTILE).read_text())["title"] == HOSTILE
    text = page(album, "markdown", title=HOSTILE).read_text()
    assert [(token.type, token.content) for token in MarkdownIt().parse(text)[1].children] == [("text", HOSTILE)]
    assert "(a%20%281%29%20caf%E9.jpg)" in text


def closed(schema):
    """So that a field which the schema does not document fails too."""
    if not isinstance(schema, dict):
        return schema
    return {name: closed(part) for name, part in schema.items()} | (
        {"additionalProperties": False} if "properties" in schema else {}
    )


@pytest.mark.parametrize("explain", [False, True])
def test_json_follows_the_published_schema(tmp_path, explain):
    Draft202012Validator.check_schema(SCHEMA)
    save(shoot(tmp_path, "a.jpg", position=LISBON) / "undated.jpg")
    (tmp_path / "bad.jpg").write_text("no")
    album, validator = described(tmp_path, people=("Ana",)), Draft202012Validator(closed(SCHEMA))
    write(album, "json", explain=explain)
    written = json.loads((tmp_path / "album-caption.json").read_text())
    validator.validate(written)
    validator.validate(json.loads(json.dumps(album_json(album, explain=explain))))
    assert (written["cover"], written["people"]) == ("a.jpg", ["Ana"])
    assert not validator.is_valid(written | {"tags": "cake"})
