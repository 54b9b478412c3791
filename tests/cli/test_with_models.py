"""The real program, with the real models."""

import json

import pytest

from album_caption import describe
from tests.making import FILES, imported_by, run

pytestmark = pytest.mark.models


def test_describe_prints_the_contract_and_a_second_run_loads_no_model(sample):
    (sample / "cut.jpg").write_bytes((FILES / "cat.jpg").read_bytes()[:6000])
    first = run("describe", sample, "--format", "json", "--write", "markdown", "--write", "json")
    album = json.loads(first.stdout)
    assert set(album) >= {"folder", "title", "description", "tags", "class", "events", "skipped"}
    assert set(album["events"][0]) >= set("id trip start end place class description photos key_photos".split())
    assert set(album["events"][0]["key_photos"][0]) >= {"file", "caption", "draft", "keywords", "people"}
    assert album["title"] in (sample / "album-caption.md").read_text()
    assert json.loads((sample / "album-caption.json").read_text())["events"] == album["events"]

    modules, second = imported_by("describe", sample, "--format", "json")
    assert second.stdout == first.stdout
    assert "torch" not in modules | imported_by("describe", sample, "--length", "short")[0]


def test_caption_lists_a_bad_file_and_never_touches_the_network(tmp_path):
    describe(FILES, key_photos=1, boost=0)
    (tmp_path / "bad.jpg").write_text("no")
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "sys.addaudithook(lambda event, _: event in ('socket.connect', 'socket.getaddrinfo') and os._exit(99))"
    )
    offline = {"PYTHONPATH": tmp_path, "ALBUM_CAPTION_CACHE": tmp_path / "cache"}
    result = run("caption", tmp_path / "bad.jpg", FILES / "cat.jpg", "--format", "json", **offline)
    assert (result.returncode, json.loads(result.stdout)["file"]) == (0, str(FILES / "cat.jpg"))
    assert result.stderr == f"skipped {tmp_path / 'bad.jpg'}: not a photo in a known format, or damaged\n"
    assert run("describe", FILES, "--key-photos", "1", **offline).returncode == 0
