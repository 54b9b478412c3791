"""An approved album keeps its text and key photos."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from album_caption import EventCorrection, approve, correct, describe, describe_trips, unapprove
from album_caption.language.english import wording
from tests.corrections.albums import no_key_photo, stored_text, two_days, type_in, wedding
from tests.export.albums import cli, published
from tests.fake_albums import add_sidecars, shoot
from tests.making import PARIS, START, save

pytestmark = pytest.mark.usefixtures("fake")


@pytest.fixture
def new_release(monkeypatch):
    """Call it, and every title is worded otherwise."""
    render = wording.render
    return lambda: monkeypatch.setattr(wording, "render", lambda *given: replace(render(*given), title="Reworded"))


def test_it_holds_through_new_photos_a_new_release_and_a_lost_cache(tmp_path, monkeypatch, new_release):
    folder = two_days(tmp_path / "DCIM")
    first = describe(folder)
    approve(first)
    new_release()
    monkeypatch.setenv("ALBUM_CAPTION_CACHE", str(tmp_path / "cache"))
    shoot(folder, *["gondola, canal"] * 5, start=START + timedelta(minutes=75), minutes=1)
    album = describe(folder, gap="3d", key_photos=1)
    assert (album.is_approved, album.new_photos) == (True, 5)
    assert (album.text, album.cover) == (first.text, first.cover)
    assert [len(event.photos) for event in album.events] == [13, 8]
    unapprove(album)
    assert describe(folder).title == "Reworded"


def test_a_renamed_or_retouched_photo_is_not_new(tmp_path):
    approve(describe(wedding(tmp_path)))
    (tmp_path / "a1.jpg").rename(tmp_path / "z.jpg")
    save(tmp_path / "a0.jpg", taken=START, shows="a lake")
    album = describe(tmp_path)
    assert (album.is_approved, album.new_photos) == (True, 0)


def test_it_lapses_while_a_photo_is_hidden_or_a_fact_is_corrected(tmp_path):
    shoot(tmp_path, *["canal"] * 4)
    shoot(tmp_path / "later", *["gondola"] * 3, start=START + timedelta(hours=1))
    approve(describe(tmp_path))
    assert "gondola" in repr(describe(tmp_path).text).lower()
    hidden = describe(tmp_path, hide="later")
    assert not hidden.is_approved
    assert "gondola" not in repr(hidden.text).lower()
    assert "Venice" in describe(tmp_path, place="Venice").title
    assert describe(tmp_path).is_approved


def test_later_sentences_pins_and_drops_apply_on_top_and_earlier_ones_can_be_taken_back(tmp_path):
    ours = describe(wedding(tmp_path))
    correct(tmp_path, title="Mine")
    approve(describe(tmp_path))
    correct(tmp_path, title="", description="Later", drop_tags="Lisbon", pin=no_key_photo(ours))
    album = describe(tmp_path)
    assert (album.is_approved, album.title, album.description) == (True, ours.title, "Later")
    assert "Lisbon" not in album.tags
    assert set(album.text.captions) == {*ours.text.captions, no_key_photo(ours)}


def test_a_trips_approval_is_not_the_folders(tmp_path):
    wedding(wedding(tmp_path), "b", START.replace(month=9), PARIS)
    approve(next(describe_trips(tmp_path)))
    assert not describe(tmp_path).is_approved
    approve(describe(tmp_path))
    assert [album.is_approved for album in describe_trips(tmp_path)] == [True, False]


def test_approved_text_is_redacted_although_the_facts_have_changed(tmp_path):
    folder = wedding(tmp_path / "DCIM", position=(55.70, 13.19))
    add_sidecars(folder, "<dc:subject>Bobo</dc:subject>")
    approve(replace(describe(folder), description="With Zelda."))
    type_in(folder, stored_text(folder).replace("places = ", 'people = ["Zelda"], places = '))
    for sidecar in folder.glob("*.xmp"):
        sidecar.unlink()
    told = repr(describe(folder).text).lower()
    assert cli("describe", folder, "--home", "Lund", "--write", "html", "--out", tmp_path / "out") == 0
    for secret in ("lund", "bobo", "zelda"):
        assert secret in told
        assert secret not in published(tmp_path / "out")


def test_the_command_approves_each_folder_and_says_what_is_new(tmp_path, capsys):
    wedding(tmp_path / "one")
    wedding(tmp_path / "two", "b")
    assert cli("describe", tmp_path, "--by", "folder", "--place", "Porto", "--approve") == 0
    save(tmp_path / "one/new.jpg", taken=START)
    capsys.readouterr()
    assert cli("describe", tmp_path / "one") == 0
    assert "approved · 1 photo new since" in " ".join(capsys.readouterr().out.split())
    assert cli("describe", tmp_path, "--by", "folder", "--unapprove", "--format", "json") == 0
    assert [json.loads(line)["approved"] for line in capsys.readouterr().out.splitlines()] == [False, False]


def test_only_a_drop_or_span_that_changes_the_album_ends_it(tmp_path):
    approve(describe(two_days(tmp_path)))
    save(tmp_path / "early.jpg", taken=START - timedelta(minutes=5))
    named = describe(tmp_path, drop_highlights="gondola", events=[EventCorrection("a0.jpg", "a7.jpg", "Vows")])
    assert (named.is_approved, named.events[1].title) == (True, "Vows")
    assert not describe(tmp_path, drop_highlights="bouquet").is_approved
    assert not describe(tmp_path, events=[EventCorrection("a0.jpg", "b7.jpg")]).is_approved
    assert not describe(tmp_path, events=[EventCorrection("a0.jpg", "a3.jpg")]).is_approved
