"""The real program, with the real models."""

import json
import os
import signal
import subprocess
import time

import pytest

from album_caption import describe
from album_caption.cache import Cache
from tests.making import FILES, command, imported_by, run

pytestmark = pytest.mark.models


def test_describe_prints_the_contract_and_a_second_run_loads_no_model(sample):
    (sample / "cut.jpg").write_bytes((FILES / "cat.jpg").read_bytes()[:6000])
    first = run("describe", sample, "--format", "json", "--write", "markdown", "--write", "json")
    album = json.loads(first.stdout)
    assert set(album) >= {"folder", "title", "description", "tags", "class", "events", "skipped"}
    assert set(album["events"][0]) == set("id trip start end place class description photos key_photos".split())
    assert set(album["events"][0]["key_photos"][0]) >= {"file", "caption", "draft", "keywords", "people"}
    assert album["title"] in (sample / "album-caption.md").read_text()
    assert json.loads((sample / "album-caption.json").read_text())["events"] == album["events"]

    modules, second = imported_by("describe", sample, "--format", "json")
    assert second.stdout == first.stdout
    assert "torch" not in modules | imported_by("describe", sample, "--length", "short")[0]


def test_explain_shows_the_reasons_and_remember_keeps_the_options(sample):
    printed = run("describe", sample, "--explain", "--tags", "2", "--remember").stdout
    for reason in ("end an event here", "votes: nature_trip", "picked: typical", "keywords:", "lost"):
        assert reason in printed
    assert len(describe(sample).tags) == 2


def test_by_folder_makes_an_album_of_each(sample):
    (sample / "cafe").mkdir()
    (sample / "IMG_0011.jpg").rename(sample / "cafe/IMG_0011.jpg")
    lines = run("describe", sample, "--by", "folder", "--format", "json", "--key-photos", "1").stdout.splitlines()
    sizes = {album["folder"]: sum(len(e["photos"]) for e in album["events"]) for album in map(json.loads, lines)}
    assert sizes == {str(sample): 11, str(sample / "cafe"): 1}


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


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_resumes_to_the_same_result(sample, tmp_path, stop, code):
    arguments = ("describe", sample, "--format", "json", "--no-faces")
    environment = os.environ | {"ALBUM_CAPTION_CACHE": str(tmp_path / "stopped")}
    with subprocess.Popen(
        command(*arguments),
        env=environment,
        stderr=subprocess.PIPE,
    ) as process:
        while process.poll() is None and "caption" not in Cache(tmp_path / "stopped").counts():
            time.sleep(0.05)
        process.send_signal(stop)
        assert (process.stderr.read(), process.wait()) == (b"", code)
    resumed = run(*arguments, ALBUM_CAPTION_CACHE=tmp_path / "stopped")
    assert json.loads(resumed.stdout) == json.loads(run(*arguments, ALBUM_CAPTION_CACHE=tmp_path / "whole").stdout)
