"""The whole method and every writer, with the fake models."""

import os
import re
import shutil
from dataclasses import replace
from datetime import timedelta

import pytest

from album_caption import Album, Options, Session, Skipped, Writer, describe, describe_all, describe_trips, find_events
from album_caption.hiding.remembering import remember
from album_caption.progress import NoteKeeper, Progress
from album_caption.settings import SETTINGS_FILE
from tests.making import LISBON, PARIS, START, regions, save, xmp

pytestmark = pytest.mark.usefixtures("fake")
SARAJEVO, MOSTAR, BANJA_LUKA, TUZLA = (43.86, 18.41), (43.34, 17.81), (44.77, 17.19), (44.54, 18.67)


def wedding(folder, start=START, position=LISBON):
    for number, shows in enumerate(["a wedding", "a bride and groom", "a wedding ceremony", "a bouquet"] * 2):
        taken = start + timedelta(minutes=10 * number)
        save(folder / f"{start:%m%d}-{number}.jpg", taken=taken, position=position, shows=shows)
    return folder


def all_written(folder):
    """The names and the text of all files, without pictures."""
    files = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".jpg"]
    return re.sub(r"[\w+/=]{200,}", "", " ".join(f"{p.relative_to(folder)} {p.read_text()}" for p in files))


def test_an_album_gets_its_class_place_date_and_captions(tmp_path):
    album = describe(wedding(tmp_path / "DCIM"))
    assert all(words in album.title for words in ("Wedding", "Lisbon", "June 2019"))
    assert album.tags[:2] == ("wedding", "Lisbon")
    assert album.cover in [key.file for key in album.key_photos]
    assert all(key.caption.endswith(".") for key in album.key_photos)


def test_a_second_run_and_a_moved_folder_need_no_model(tmp_path, fake):
    first = describe(wedding(tmp_path / "DCIM"))
    fake.computed.clear()
    assert describe(first.folder) == first
    assert describe(first.folder.rename(tmp_path / "100CANON")).events == first.events
    assert not +fake.computed


def test_each_trip_comes_as_soon_as_it_is_ready_and_a_stopped_run_goes_on(tmp_path, fake):
    wedding(wedding(tmp_path), START.replace(month=9), PARIS)
    first = next(describe_trips(tmp_path))
    captioned = fake.computed["caption"]
    assert [album.title for album in describe_trips(tmp_path)] == [first.title, "Wedding in Paris, September 2019"]
    assert fake.computed["caption"] > captioned


def test_a_new_photo_is_the_only_one_that_is_embedded(tmp_path, fake):
    describe(wedding(tmp_path))
    fake.computed.clear()
    save(tmp_path / "new.jpg", taken=START)
    describe(tmp_path)
    assert fake.computed["embed_photos"] == 1


def test_a_dump_has_the_same_events_whether_it_is_described_by_trip_or_only_split(tmp_path):
    first, second = describe_trips(wedding(wedding(tmp_path), START.replace(month=9), PARIS))
    assert [event.id for event in first.events + second.events] == [event.id for event in find_events(tmp_path).events]
    assert (first.events[0].trip, second.events[0].trip) == (1, 2)


def test_a_photo_that_vanishes_before_it_is_captioned_is_skipped(tmp_path, fake, monkeypatch):
    caption = fake.caption

    def lose_then_caption(jobs, settings):
        (tmp_path / "0615-0.jpg").unlink(missing_ok=True)
        return caption(jobs, settings)

    monkeypatch.setattr(fake, "caption", lose_then_caption)
    album = describe(wedding(tmp_path), pin="0615-0.jpg")
    assert ([item.file for item in album.skipped], len(album.photos)) == (["0615-0.jpg"], 7)


def test_rejected_photos_and_those_hidden_in_a_subfolder_leave_no_trace_in_the_text(tmp_path):
    usual = describe(wedding(tmp_path))
    for number in range(20):
        path = save(tmp_path / f"paris/{number}.jpg", taken=START.replace(month=8, minute=number), position=PARIS)
        path.with_suffix(".xmp").write_text(xmp(attributes=f'xmp:Rating="{-(number % 2)}"'))
    (tmp_path / "paris" / SETTINGS_FILE).write_text(f"hide = {[f'{n}.jpg' for n in range(0, 20, 2)]}")
    album = describe(tmp_path)
    assert (album.text, len(album.skipped)) == (usual.text, 20)


def test_a_changed_album_replaces_its_entry_in_the_cache(tmp_path):
    describe(wedding(tmp_path))
    entries = Session().cache.counts()["album"]
    save(tmp_path / "new.jpg", taken=START)
    assert len(describe(tmp_path).photos) == 9
    assert Session().cache.counts()["album"] == entries


def test_two_files_that_swap_names_during_a_run_do_not_get_each_others_results(tmp_path, fake, monkeypatch):
    dog, cake = save(tmp_path / "a.jpg", shows="dogs"), save(tmp_path / "b.jpg", shows="a cake")
    save(tmp_path / "c.jpg", shows="a beach")
    embed = fake.embed_photos

    def swap_then_embed(photos):
        dog.rename(tmp_path / "held")
        cake.rename(dog)
        (tmp_path / "held").rename(cake)
        return embed(photos)

    with monkeypatch.context() as patch:
        patch.setattr(fake, "embed_photos", swap_then_embed)
        assert [item.file for item in describe(tmp_path).skipped] == ["a.jpg", "b.jpg"]
    drafts = {key.file: key.draft for key in describe(tmp_path, key_photos=3).key_photos}
    assert ("cake" in drafts["a.jpg"], "Dogs" in drafts["b.jpg"]) == (True, True)


@pytest.mark.parametrize("kind", ["html", "xmp", "hugo", "sigal", "markdown", "json", "txt"])
def test_every_writer_writes_the_captions(tmp_path, kind):
    album = describe(wedding(tmp_path / "DCIM"))
    Writer([kind], tmp_path / "out").write(album)
    assert album.key_photos[0].caption in all_written(tmp_path / "out")


@pytest.mark.parametrize("kind", ["html", "hugo", "sigal"])
def test_publishing_drops_names_and_the_home_town_without_describing_again(tmp_path, kind, fake):
    folder = wedding(tmp_path / "Anabel in Lisboa")
    for photo in folder.glob("*.jpg"):
        photo.with_suffix(".xmp").write_text(regions(("Anabel Lima", 0.5, 0.5)))
    album = describe(folder, key_photos=2)
    assert "Anabel" in album.title
    fake.computed.clear()
    Writer([kind], tmp_path / "out", home="Lisbon").write(album)
    assert "Wedding, June 2019" in all_written(tmp_path / "out")
    assert not re.search("(?i)anabel|lisbo", all_written(tmp_path / "out"))
    assert not fake.computed


def test_a_title_changed_in_python_reaches_the_page_although_a_photo_has_a_keyword(tmp_path):
    keyword = xmp("<dc:subject><rdf:Bag><rdf:li>cake</rdf:li></rdf:Bag></dc:subject>")
    (wedding(tmp_path / "DCIM") / "0615-0.xmp").write_text(keyword)
    Writer(["html"], tmp_path / "out").write(replace(describe(tmp_path / "DCIM"), title="Our big day"))
    assert "Our big day</h1>" in all_written(tmp_path / "out")


def test_an_album_whose_tagger_is_missing_does_not_stop_the_next(tmp_path):
    (wedding(tmp_path / "a") / SETTINGS_FILE).write_text('tagger = "gone.safetensors"')
    failed, described = describe_all([tmp_path / "a", wedding(tmp_path / "b")])
    assert (type(failed), "gone.safetensors" in failed.reason, type(described)) == (Skipped, True, Album)


def test_an_option_at_its_default_overrides_the_settings(tmp_path):
    (wedding(tmp_path) / SETTINGS_FILE).write_text("tags = 1")
    assert len(describe(tmp_path).tags) == 1
    assert len(describe(tmp_path, Options(tags=10)).tags) > 1


def test_warnings_are_given_once_on_a_first_and_on_a_cached_run(tmp_path):
    wedding(tmp_path)
    for _ in range(2):
        listener = NoteKeeper(Progress())
        describe(tmp_path, shift="Leica=+1h", session=Session(listener))
        assert ["no camera is called leica" in note for note in listener.notes] == [True]


@pytest.mark.parametrize(("name", "start"), [("test_drive", "Test drive"), ("tmp_housing", "TMP housing")])
def test_a_folder_that_only_starts_like_a_temporary_one_keeps_its_title(tmp_path, name, start):
    assert describe(wedding(tmp_path / name)).title.startswith(start)


def test_a_country_with_and_in_its_name_is_one_tag(tmp_path):
    for number, position in enumerate([SARAJEVO, MOSTAR, BANJA_LUKA, TUZLA] * 2):
        save(tmp_path / f"DCIM/{number}.jpg", taken=START + timedelta(hours=3 * number), position=position)
    assert "Bosnia and Herzegovina" in describe(tmp_path / "DCIM").tags


def test_remembered_templates_move_with_the_album(tmp_path):
    folder = wedding(tmp_path / "a")
    (folder / "mine.toml").write_text('title = "Mine"')
    remember(folder, Options(templates=os.path.abspath(folder / "mine.toml")))  # noqa: PTH100
    assert describe(shutil.move(folder, tmp_path / "b")).title == "Mine"
