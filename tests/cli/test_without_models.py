"""The real program, where it needs no model."""

import json
import os
import re
import socket

import pytest
import torch

from tests.making import LISBON, START, imported_by, run, save


def assert_one_line(result, code, text):
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (code, "", 1)
    assert text in result.stderr


@pytest.mark.parametrize("arguments", [["--help"], ["describe", "--help"], ["events", "SAMPLE"], ["inspect", "SAMPLE"]])
def test_light_commands_import_no_model_library(arguments, sample):
    modules, result = imported_by(*(sample if word == "SAMPLE" else word for word in arguments))
    assert result.returncode == 0
    assert "typer" in modules
    assert not modules & {"torch", "transformers"}


def test_a_missing_or_empty_folder_is_one_line(tmp_path):
    assert_one_line(run("describe", tmp_path / "none"), 1, "no such folder")
    assert_one_line(run("describe", tmp_path), 1, "no photos in")
    assert_one_line(run("caption", tmp_path / "none.jpg"), 1, "no such file")


@pytest.mark.parametrize("option", [["--gap", "soon"], ["--key-photos", "0"], ["--fast", "--precise"], ["--out", "x"]])
def test_wrong_usage_exits_with_2(sample, option):
    assert_one_line(run("describe", sample, *option), 2, option[0].lstrip("-"))


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_cuda_without_a_gpu_is_one_line(sample):
    assert_one_line(run("describe", sample, "--device", "cuda"), 1, "no such GPU")


def test_a_model_that_cannot_be_downloaded_is_one_line(sample, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}", "HF_HUB_CACHE": tmp_path / "hub"}
        result = run("describe", sample, ALBUM_CAPTION_CACHE=tmp_path / "cache", no_proxy="127.0.0.1", **hub)
    assert_one_line(result, 1, "cannot download the model google/siglip2")


@pytest.mark.parametrize(
    ("content", "text"), [("[]", "not a file from"), ('{"format": "album-caption weights", "version": 99}', "upgrade")]
)
def test_wrong_weights_are_one_line(sample, tmp_path, content, text):
    (tmp_path / "w.json").write_text(content)
    assert_one_line(run("describe", sample, "--weights", tmp_path / "w.json"), 1, text)


def test_events_prints_the_contract_and_goes_on_past_a_bad_folder(sample, tmp_path):
    result = run("events", tmp_path / "none", sample, "--format", "json")
    album = json.loads(result.stdout)
    assert (result.returncode, list(album)) == (1, ["folder", "events", "skipped"])
    assert album["events"][1] | {"id": "", "end": ""} == {
        "id": "",
        "trip": 1,
        "start": album["events"][1]["start"],
        "end": "",
        "precision": "time",
        "place": "Santa Cruz",
        "country": "US",
        "photos": ["IMG_0007.jpg", "IMG_0008.jpg", "IMG_0009.jpg"],
    }
    assert album["events"][1]["start"].startswith("2019-06-15T19:48")


def test_inspect_prints_the_contract(tmp_path):
    path = save(tmp_path / "a.jpg", taken=START, offset="+01:00", position=LISBON, orientation=6)
    facts = json.loads(run("inspect", path, "--format", "json").stdout)
    expected = [str(path), "2019-06-15T09:00:00", "exif", "+01:00", 38.71, -9.14, 24, 32]
    assert [facts[name] for name in "file taken taken_from utc_offset lat lon width height".split()] == expected


def test_an_event_known_by_its_day_gets_no_time(tmp_path):
    save(tmp_path / "IMG-20201018-WA0007.jpg")
    assert json.loads(run("events", tmp_path, "--format", "json").stdout)["events"][0]["start"] == "2020-10-18"


def test_odd_names_print_as_text(tmp_path):
    for name in ("[red]x.jpg", "z\x1b[2J.jpg", os.fsdecode(b"z\xff.jpg")):
        save(tmp_path / name)
    for command in ("events", "inspect"):
        printed = run(command, tmp_path).stdout
        assert "[red]x.jpg" in printed
        assert "\x1b" not in printed


def test_the_cache_can_be_seen_and_emptied(sample, tmp_path):
    def entries(*arguments):
        return json.loads(run(*arguments, "--format", "json", ALBUM_CAPTION_CACHE=tmp_path / "c").stdout).get("entries")

    entries("events", sample)
    assert (entries("cache", "prune"), entries("cache", "prune", "--all")) == ({"file": 12}, {})
    assert entries("cache", "info") == {}


@pytest.mark.parametrize(
    "arguments", [("undo", ""), ("describe", ""), ("describe", "x", "--write", "xmp", "--out", "")]
)
def test_an_empty_argument_is_not_the_working_folder(arguments):
    result = run(*arguments, "--dry-run")
    assert (result.returncode, "it is empty" in result.stderr) == (2, True)


@pytest.mark.parametrize("command", ["", "describe", "search", "people list"])
def test_the_help_shows_no_python_types(command):
    printed = run(*command.split(), "--help").stdout
    assert "--help" in printed
    assert not re.search(r"<bool>|<list\[", printed)


def test_the_help_leads_with_what_most_people_use():
    panels = [re.findall(r"^. ([a-z][\w-]+)  ", panel, re.MULTILINE) for panel in run("--help").stdout.split("╭")]
    assert (panels[2][0], panels[-1]) == ("describe", ["crawl", "build-weights", "tags", "taste", "recommend"])
    assert re.search(r"--[\w-]+", run("describe", "--help").stdout)[0] == "--write"


def test_a_folder_in_place_of_a_command_points_to_describe(sample):
    assert_one_line(run(sample, "--write", "html"), 2, f"album-caption describe {sample} --write html")
