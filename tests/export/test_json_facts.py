"""The facts in the JSON and in the terminal. test_pages.py checks that the schema lacks no field."""

import json
from datetime import timedelta
from pathlib import Path

from jsonschema import validate

from album_caption.cli.app import run
from tests.fake_albums import shoot
from tests.making import BERLIN, PARIS, START

SCHEMA = json.loads((Path(__file__).parents[2] / "docs/album.schema.json").read_text())


def printed(capsys, *arguments):
    assert run(list(map(str, arguments))) == 0
    return capsys.readouterr().out


def as_json(capsys, *arguments):
    return json.loads(printed(capsys, *arguments, "--format", "json"))


def test_the_album_and_its_events_have_their_facts(albums, capsys):
    shoot(albums, *["tram"] * 4, position=PARIS)
    shoot(albums, *["concert", "pizza"] * 2, start=START + timedelta(days=1), position=BERLIN)
    album = as_json(capsys, "describe", albums)
    validate(album, SCHEMA)
    assert (album["place"], album["country"], "facts" in album) == ("Paris and Berlin", None, False)
    assert {"tram", "pizza"} <= set(album["highlights"])
    assert [(event["country"], "tram" in event["highlights"]) for event in album["events"]] == [
        ("FR", True),
        ("DE", False),
    ]
    assert all(event["title"] and event["landmarks"] == [] for event in album["events"])
    assert [event["country"] for event in as_json(capsys, "events", albums)["events"]] == ["FR", "DE"]


def test_explain_gives_each_facts_source_confidence_and_photos(albums, capsys):
    folder = shoot(albums / "funeral", "church", "cemetery", "cemetery", position=BERLIN, prefix="p")
    album = as_json(capsys, "describe", folder, "--explain")
    validate(album, SCHEMA)
    facts = {fact["value"]: fact for fact in album["facts"]}
    assert [facts[value]["source"] for value in ("funeral", "Berlin", "cemetery")] == ["owner", "metadata", "pixels"]
    assert sorted(facts["cemetery"]["photos"]) == ["p-01.jpg", "p-02.jpg"]
    text = printed(capsys, "describe", folder, "--explain")
    assert all(line in text for line in ("occasion: funeral (owner, 100%)", "place: Berlin (metadata, 100%: p-00.jpg"))


def test_a_year_alone_is_marked_in_the_json_and_printed_as_a_year(albums, capsys):
    folder = shoot(albums / "1978", "cat", "cat", start=None)
    album = as_json(capsys, "describe", folder)
    validate(album, SCHEMA)
    assert (album["events"][0]["start"], album["events"][0]["precision"]) == ("1978-01-01", "year")
    assert "1978-01" not in printed(capsys, "describe", folder)
