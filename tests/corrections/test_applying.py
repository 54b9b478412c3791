"""What each correction does to an album, and where it holds."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from album_caption import (
    EventCorrection,
    Session,
    TripCorrection,
    correct,
    describe,
    describe_trips,
    find_events,
    search,
)
from album_caption.corrections.events import with_events
from album_caption.describing import describe_tasks, tasks_in
from album_caption.options import Options
from album_caption.pipeline import Pipeline
from tests.corrections.albums import files_of, no_key_photo, two_days, type_in, wedding
from tests.export.albums import HOSTILE, cli, published
from tests.fake_albums import names, prose, shoot
from tests.making import PARIS, START, save, xmp

pytestmark = pytest.mark.usefixtures("fake")
SEPTEMBER = START.replace(month=9)


def by_folder(root):
    results = describe_tasks(tasks_in(root, "folder", Options()), Options(), Session())
    return {album.folder.name: album for _, album in results}


def sidecar(photo, caption):
    photo.with_suffix(".xmp").write_text(xmp(f"<dc:description>{caption}</dc:description>"))


def test_no_correction_gathers_the_facts_again(tmp_path, monkeypatch):
    folder = two_days(tmp_path / "DCIM")
    other = no_key_photo(describe(folder))
    monkeypatch.delattr(Pipeline, "run")
    events = [EventCorrection("a0.jpg", "a3.jpg", "Vows", "Said twice.", "concert", "Sintra")]
    correct(folder, context="Ana's birthday", place="Porto", date="1978", cover=other, events=events)
    correct(folder, description=HOSTILE, drop_tags="Portugal", drop_highlights="bouquet", captions={"b1.jpg": "Hi"})
    album = describe(folder)
    assert album.title == "Birthday in Porto, June 2019"
    assert (album.description, album.cover, album.text.captions["b1.jpg"]) == (HOSTILE, other, "Hi")
    assert other in album.text.captions
    assert {"Porto", "birthday"} <= set(album.tags)
    assert not {"Portugal", "Lisbon"} & set(album.tags)
    first = album.events[0]
    assert (first.title, first.description, first.vote.name) == ("Vows", "Said twice.", "concert")
    assert [names(event.places) for event in album.events] == [["Sintra"], ["Porto"], ["Porto"]]


def test_corrections_survive_new_photos_renames_a_move_and_a_lost_cache(tmp_path, monkeypatch):
    folder = two_days(tmp_path / "DCIM")
    events = [EventCorrection("a6.jpg", "b1.jpg", "The night")]
    correct(folder, title="Ours", cover="a2.jpg", captions={"a1.jpg": "One"}, events=events)
    folder = folder.rename(tmp_path / "moved")
    for photo in list(folder.glob("*.jpg")):
        photo.rename(folder / f"x{photo.name}")
    save(folder / "new.jpg", taken=START + timedelta(hours=5))
    monkeypatch.setenv("ALBUM_CAPTION_CACHE", str(tmp_path / "cache"))
    album = describe(folder)
    assert (album.title, album.cover, album.text.captions["xa1.jpg"]) == ("Ours", "xa2.jpg", "One")
    assert (files_of(album)[1], album.events[1].title) == (["xa6", "xa7", "new", "xb0", "xb1"], "The night")


def test_a_typed_name_is_followed_and_a_misspelt_one_is_told(tmp_path, capsys):
    type_in(wedding(tmp_path), 'drop-tag = ["Lisbn"]\n[captions]\n"a1.jpg" = "One"\n"a22.jpg" = "Two"')
    assert cli("describe", tmp_path) == 0
    told = " ".join(capsys.readouterr().err.split())
    assert "line 4: there is no photo a22.jpg to correct; did you mean a2.jpg?" in told
    assert "no tag Lisbn to drop; did you mean Lisbon?" in told
    (tmp_path / "a1.jpg").rename(tmp_path / "z.jpg")
    assert describe(tmp_path).text.captions["z.jpg"] == "One"


def test_corrections_hold_however_the_library_is_cut(tmp_path):
    wedding(tmp_path / "one")
    wedding(tmp_path / "two", "b", SEPTEMBER, PARIS)
    correct(tmp_path, title="All", captions={"b1.jpg": "From above"}, drop_tags="wedding")
    correct(tmp_path / "one", title="First", place="Porto", captions={"a1.jpg": "From below"})
    for one, two in (
        describe_trips(tmp_path),
        by_folder(tmp_path).values(),
        map(describe, sorted(tmp_path.glob("???"))),
    ):
        assert (one.title, two.title) == ("First", "Wedding in Paris, September 2019")
        assert names(one.places) == ["Porto"]
        assert "From below" in one.text.captions.values()
        assert "From above" in two.text.captions.values()
        assert "wedding" not in one.tags + two.tags
    whole = describe(tmp_path)
    assert whole.title == "All"
    assert [names(event.places) for event in whole.events] == [["Porto"], ["Paris"]]
    assert "Lisbon" not in prose(whole) + " ".join(whole.tags)


def test_a_task_that_is_read_again_sees_a_new_correction_and_uses_the_cache(tmp_path, monkeypatch):
    wedding(wedding(tmp_path) / "below", "b", SEPTEMBER)
    task, first = next(describe_tasks(tasks_in(tmp_path, "folder", Options()), Options(), Session()))
    monkeypatch.delattr(Pipeline, "run")
    correct(task.folder, title="Mine")
    ((_, album),) = describe_tasks([replace(task, library=None)], Options(), Session())
    assert (album.title, album.photos) == ("Mine", first.photos)


def test_one_trip_of_a_folder_has_its_own_text_and_an_event_joins_trips(tmp_path):
    wedding(wedding(wedding(tmp_path), "b", SEPTEMBER, PARIS), "c", START.replace(month=12))
    correct(tmp_path, trips=[TripCorrection("c3.jpg", title="Winter")])
    assert [album.title == "Winter" for album in describe_trips(tmp_path)] == [False, False, True]
    correct(tmp_path, events=[EventCorrection("a0.jpg", "b7.jpg")])
    joined, last = describe_trips(tmp_path)
    assert (len(joined.events), len(joined.photos), last.title) == (1, 16, "Winter")
    assert names(joined.places) == ["Lisbon", "Paris"]


def test_any_spans_leave_every_photo_in_one_event_and_the_last_span_whole(tmp_path):
    album = describe(two_days(tmp_path))
    files = [photo.file for photo in album.photos]

    @given(st.lists(st.tuples(st.sampled_from(files), st.sampled_from(files)), min_size=1, max_size=4))
    def check(spans):
        events = with_events(album, [EventCorrection(*span, title=str(n)) for n, span in enumerate(spans)]).events
        assert [photo.file for event in events for photo in event.photos] == files
        assert [key for event in events for key in event.key_photos] == album.key_photos
        assert len({event.id for event in events}) == len(events)
        (last,) = [event for event in events if event.title == str(len(spans) - 1)]
        assert {last.photos[0].file, last.photos[-1].file} == set(spans[-1])

    check()


def test_an_event_keeps_its_span_when_its_last_photo_is_hidden(tmp_path):
    correct(wedding(tmp_path), events=[EventCorrection("a2.jpg", "a4.jpg")], hide="a4.jpg")
    expected = [["a0", "a1"], ["a2", "a3"], ["a5", "a6", "a7"]]
    assert files_of(describe(tmp_path)) == files_of(find_events(tmp_path)) == expected


def test_the_title_of_the_only_event_is_the_albums(tmp_path):
    assert describe(two_days(tmp_path), events=[EventCorrection("a0.jpg", "b7.jpg", "Both days")]).title == "Both days"


def test_a_date_is_for_photos_without_one(tmp_path):
    scans = wedding(tmp_path / "Scans 2019", start=None, position=None)
    assert describe(scans, date="July 1978").title.endswith(", July 1978")
    assert describe(wedding(tmp_path / "DCIM"), date="1978-07").title.endswith(", June 2019")


@pytest.mark.parametrize(
    ("typed", "title", "country"),
    [
        ("Lund, Sweden", "Wedding in Lund,", "SE"),
        ("the Netherlands", "Wedding in the Netherlands,", "NL"),
        ("Nice", "Wedding in Nice,", "FR"),
        ("München", "Wedding in München,", "DE"),
        ("Paris and Rome", "Wedding in Paris and Rome,", "FR"),
        ("Quinta do Avô", "Wedding at Quinta do Avô,", "PT"),
        ("the farm near Porto", "Wedding at the farm near Porto,", "PT"),
    ],
)
def test_a_place_rewrites_the_title(tmp_path, typed, title, country):
    album = describe(wedding(tmp_path / "Wedding Lisbon"), place=typed)
    assert album.title.startswith(title)
    assert album.places[0].country == country


def test_the_stops_of_a_tour_stay_unless_all_of_it_was_elsewhere(tmp_path):
    wedding(wedding(tmp_path), "b", START + timedelta(days=1), PARIS)
    assert [names(event.places) for event in describe(tmp_path, place="Lisbon").events] == [["Lisbon"], ["Paris"]]
    moved = describe(tmp_path, place="Lund")
    assert [names(event.places) for event in moved.events] == [["Lund"], ["Lund"]]
    assert not {"Portugal", "France"} & set(moved.tags)


def test_a_dropped_highlight_leaves_all_text(tmp_path):
    shoot(tmp_path, *["gondola, canal"] * 3, *["canal"] * 3)
    assert "gondola" in prose(describe(tmp_path)).lower()
    album = describe(tmp_path, drop_highlights="Gondola")
    assert "gondola" not in repr(album.text).lower()
    assert "canal" in repr(album.text).lower()


def test_the_owners_caption_wins_but_not_a_cameras_or_our_own(tmp_path):
    ours = describe(wedding(tmp_path))
    first, second, third = (key.file for key in ours.key_photos[:3])
    other = no_key_photo(ours)
    sidecar(tmp_path / first, "Mine")
    sidecar(tmp_path / second, "OLYMPUS DIGITAL CAMERA")
    sidecar(tmp_path / other, "Also mine")
    assert cli("describe", tmp_path, "--write", "xmp", "--write", "txt", "--caption", f"{third}=For now") == 0
    assert (tmp_path / other).with_suffix(".txt").read_text() == "Also mine\n"
    assert "For now" in (tmp_path / f"{third}.xmp").read_text()
    assert describe(tmp_path).text.captions == ours.text.captions | {first: "Mine"}
    assert describe(tmp_path, captions={first: "Typed"}).text.captions[first] == "Typed"


@pytest.mark.parametrize("kind", ["html", "markdown", "json", "hugo", "sigal"])
def test_corrections_reach_each_writer_but_a_hidden_photos_do_not(tmp_path, kind):
    folder = two_days(tmp_path / "DCIM")
    flags = ["--title", "Our day", "--caption", "a1.jpg=One=two", "--caption", "a2.jpg=Secret", "--cover", "a2.jpg"]
    assert cli("describe", folder, *flags, "--event", "a0.jpg..a4.jpg=Vows", "--remember") == 0
    assert cli("describe", folder, "--hide", "a2.jpg", "--write", kind, "--out", tmp_path / "out") == 0
    text = published(tmp_path / "out")
    assert "our day" in text
    assert "one=two" in text
    assert "secret" not in text


@pytest.mark.parametrize("place", ["Lund", "Villa Rosa", "the farm near Lund"])
def test_a_corrected_place_at_home_is_not_published(tmp_path, place):
    folder = wedding(tmp_path / "DCIM", position=(55.70, 13.19) if place == "Villa Rosa" else PARIS)
    correct(folder, place=place, events=[EventCorrection("a0.jpg", "a3.jpg", place=place)])
    assert cli("describe", folder, "--home", "Lund", "--write", "html", "--out", tmp_path / "out") == 0
    assert place.lower() not in published(tmp_path / "out")


def test_search_finds_a_corrected_caption_and_title(tmp_path):
    correct(wedding(tmp_path / "one"), captions={"a3.jpg": "Mormor's saffron buns"})
    correct(wedding(tmp_path / "two", "b"), title="Midsommar")
    assert search("saffron bun", tmp_path).matches[0].file.endswith("one/a3.jpg")
    assert search("mormor", tmp_path, find="albums").matches[0].file.endswith("one")
    assert search("midsommar", tmp_path, find="albums").matches[0].file.endswith("two")


def test_the_users_own_settings_hold_under_an_albums(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("ALBUM_CAPTION_CONFIG", str(tmp_path / "config"))
    folder = wedding(tmp_path / "DCIM")
    assert cli("describe", folder, "--home", "Nowhereville", "--remember") == 2
    assert cli("describe", folder, "--home", "Lund", "--remember") == 0
    assert cli("describe", folder, "--write", "markdown", "--out", tmp_path / "out") == 0
    assert "lisbon" in published(tmp_path / "out")
    with (tmp_path / "config/settings.toml").open("a") as file:
        file.write('tags = 1\ndrop-tag = "wedding"\n')
    capsys.readouterr()
    assert cli("describe", folder, "--format", "json") == 0
    assert json.loads(capsys.readouterr().out)["tags"] == ["Lisbon"]
    correct(folder, tags=2)
    assert describe(folder).tags == ("Lisbon", "Portugal")
