"""The real program in a process of its own, with the fake models."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from album_caption.cache import Cache
from tests.making import START, command, run, save

pytestmark = pytest.mark.usefixtures("fake_program")


def test_explain_shows_the_reasons_and_remember_keeps_the_options(sample):
    printed = run("describe", sample, "--explain", "--tags", "2", "--remember").stdout
    for reason in ("end an event here", "votes:", "picked: typical", "keywords:"):
        assert reason in printed
    assert len(json.loads(run("describe", sample, "--format", "json").stdout)["tags"]) == 2


def test_by_folder_makes_an_album_of_each(sample):
    (sample / "cafe").mkdir()
    (sample / "IMG_0011.jpg").rename(sample / "cafe/IMG_0011.jpg")
    lines = run("describe", sample, "--by", "folder", "--format", "json", "--key-photos", "1").stdout.splitlines()
    sizes = {album["folder"]: sum(len(e["photos"]) for e in album["events"]) for album in map(json.loads, lines)}
    assert sizes == {str(sample): 11, str(sample / "cafe"): 1}


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_resumes_to_the_same_result(sample, tmp_path, stop, code):
    arguments = ("describe", sample, "--format", "json")
    stalling = os.environ | {"STALL_AT_CAPTIONS": str(tmp_path / "stalled")}
    with subprocess.Popen(command(*arguments), env=stalling, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (tmp_path / "stalled").exists():
            time.sleep(0.05)
        process.send_signal(stop)
        assert (process.stderr.read(), process.wait()) == (b"", code)
    assert Cache().counts()["embedding"] == 12
    assert json.loads(run(*arguments).stdout) == json.loads(
        run(*arguments, ALBUM_CAPTION_CACHE=tmp_path / "new").stdout
    )


def test_names_come_from_stdin_and_one_that_is_missing_stops_no_other(tmp_path):
    folders = [tmp_path / "a cat\n", tmp_path / "missing", tmp_path / "a dog\n"]
    for folder in folders[::2]:
        save(folder / "1.jpg", taken=START)
    program, names = command("describe", "-", "-0", "--format", "json"), "\0".join(map(str, folders))
    result = subprocess.run(program, input=names, capture_output=True, text=True)
    assert [Path(json.loads(line)["folder"]) for line in result.stdout.splitlines()] == folders[::2]
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)


def test_a_list_from_windows_is_read_and_one_from_print0_is_explained(tmp_path):
    def errors(data):
        return subprocess.run(command("describe", "-"), input=data, capture_output=True, cwd=tmp_path).stderr.decode()

    assert errors('\ufeffone\r\n\r\n"two é"'.encode()) == "error: no such folder: one\nerror: no such folder: two é\n"
    assert "add -0" in errors(b"one\0two\0")


@pytest.mark.parametrize("name", ["events", "describe"])
def test_a_cache_that_cannot_be_used_costs_one_note(sample, tmp_path, name):
    (tmp_path / "file").touch()
    arguments = (name, sample, save(tmp_path / "other/1.jpg").parent, "--format", "json")
    result = run(*arguments, ALBUM_CAPTION_CACHE=tmp_path / "file/cache")
    assert (result.returncode, result.stdout) == (0, run(*arguments).stdout)
    assert [line.partition(":")[0] for line in result.stderr.splitlines()] == ["results are not kept"]
