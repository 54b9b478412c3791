"""What the commands for a whole library print, with the fake models."""

import json

import pytest

from tests.learn.learning import posts_file
from tests.making import START, run, save

pytestmark = pytest.mark.usefixtures("fake_program")


def test_interests_are_printed_as_bars_and_as_json(tmp_path):
    for number in range(6):
        save(tmp_path / f"June/{number}.jpg", taken=START.replace(minute=number), shows="a wedding")
    overall, year = map(json.loads, run("interests", tmp_path, "--format", "json").stdout.splitlines())
    assert (overall["year"], year["year"], overall["classes"][0]["name"]) == (None, 2019, "wedding")
    title, bar, example, *_ = run("interests", tmp_path).stdout.splitlines()
    assert (title, example) == (f"{tmp_path}: 1 event", "  as in June 2019-06-15")
    assert bar.startswith("wedding \N{FULL BLOCK}")


def test_tags_are_learned_and_printed_as_hashtags(tmp_path):
    tags = {"dog": "long walk", "cake": "treat"}
    posts = [(f"{thing}_{number}.jpg", [tag]) for thing, tag in tags.items() for number in range(4)]
    learned = run("tags", "learn", posts_file(tmp_path / "posts.jsonl", posts), "-o", tmp_path / "tagger")
    assert learned.stdout.startswith("2 tag(s) from 8 photos: ")
    suggest = ("tags", "suggest", tmp_path / "dog_0.jpg", "--tagger", tmp_path / "tagger", "--top", 1, "--hashtags")
    printed = json.loads(run(*suggest, "--format", "json").stdout)
    assert (printed["hashtags"], set(printed["tags"][0])) == ("#LongWalk", {"tag", "score"})
