"""Names and the home town stay out of html, hugo and sigal."""

import re
import time
from dataclasses import replace
from datetime import timedelta

import pytest

from album_caption import AlbumCaptionError, Skipped, describe
from album_caption.api import publishing
from album_caption.export.public import Secrets
from album_caption.progress import Progress
from album_caption.publishing import Writer
from tests.export.albums import contents, described, exiftool, shoot, write
from tests.making import BERLIN, LISBON, PARIS, START, save, xmp

every_format = pytest.mark.parametrize("kind", ["html", "hugo", "sigal"])


@pytest.fixture(autouse=True)
def zone():
    """Sets the machine's time zone, which is UTC until then."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("ALBUM_CAPTION_HOME", raising=False)

        def set_zone(name):
            patch.setenv("TZ", name)
            time.tzset()

        set_zone("UTC")
        yield set_zone
    time.tzset()


def published(out):
    """All names and text, without the pictures."""
    files = contents(out)
    return re.sub(r"[\w+/=]{200,}", "", " ".join([*files, *(data.decode() for data in files.values() if data)])).lower()


@every_format
def test_one_album_taken_at_home_does_not_name_the_town(tmp_path, kind):
    folder = shoot(tmp_path / "2019_Lisboa-lisbonParty", "a.jpg", "b.jpg", position=LISBON)
    album = described(folder, {"a.jpg": "A sign for Lisbon."}, title="Lisboa birthday")
    writer = Writer([kind], tmp_path / "out")
    writer.write(album)
    writer.write(described(shoot(tmp_path / "other", "a.jpg")))
    writer.finish()
    assert "lisbo" not in published(tmp_path / "out")
    assert "from a day on 15 june 2019" in published(tmp_path / "out")


@every_format
def test_the_town_is_published_if_asked_and_withdrawn_by_a_plain_rerun(tmp_path, kind):
    album = described(shoot(tmp_path / "Lisbon party", "a.jpg", position=LISBON))
    write(album, kind, out=tmp_path / "out", publish=["home"])
    assert "birthday in lisbon" in published(tmp_path / "out")
    write(album, kind, out=tmp_path / "out")
    assert "lisbon" not in published(tmp_path / "out")


@pytest.mark.parametrize(
    ("home", "machine", "kind", "is_named"),
    [
        ("Lisbon", "UTC", "birthday", True),
        ("münchen", "UTC", "birthday", True),
        ("38.7, -9.1", "UTC", "birthday", True),
        ("Versailles", "America/New_York", "city_trip", False),
        ((), "UTC", "city_trip", False),
        ((), "Europe/Berlin", "city_trip", False),
        ((), "America/New_York", "city_trip", True),
        ((), "America/New_York", "birthday", False),
    ],
)
def test_a_place_is_named_only_on_evidence_that_it_is_not_home(tmp_path, zone, home, machine, kind, is_named):
    zone(machine)
    write(described(shoot(tmp_path, "a.jpg", position=PARIS), kind=kind), "hugo", home=home)
    assert ("Paris" in (tmp_path / "index.md").read_text()) == is_named


def test_a_library_shows_where_home_is_and_the_index_does_not_link_to_its_name(tmp_path):
    library = tmp_path / "library"
    for week in range(12):
        folder, position = ("Lisbon days", LISBON) if week < 7 else ("before", BERLIN)
        save(library / folder / f"{week or 'a'}.jpg", taken=START - timedelta(weeks=week), position=position)
    shoot(library / "trip", "a.jpg", position=PARIS)
    writer = Writer(["html"], by="folder")
    for name in ("Lisbon days", "before", "trip"):
        writer.write(described(library / name), library)
    write(described(library / "trip"), "hugo", library=[*library.iterdir(), library / "missing"])
    assert "Paris" in (library / "trip/index.md").read_text()
    index = writer.finish()[-1].path.read_text()
    assert [town in index for town in ("Lisbon", "Berlin", "Paris")] == [False, False, True]
    assert [(library / link).is_file() for link in re.findall(r'<a href="(.*)"', index)] == [True] * 3


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("A birthday near São Paulo on 1 May.", "A birthday on 1 May."),
        ("Early on, in Reading, we see a woman reading.", "Early on, we see a woman reading."),
        ("A trip in Reading and Bath, 2018 to 2021", "A trip in Bath, 2018 to 2021"),
        ("A day in Frankfurt (Oder) and la Nucia.", "A day."),
        ("A trip in York and New York City.", "A trip in New York City."),
        ("A trip in Bath and Reading.", "A trip in Bath."),
        ("A trip in Sao Paulo and Reading.", "A trip."),
        ("These photos were taken in Reading. They show a dog.", "They show a dog."),
    ],
)
def test_a_sentence_still_reads_well_without_its_town(text, left):
    names = frozenset({"Reading", "São Paulo", "York", "Frankfurt (Oder)", "la Nucia"})
    assert Secrets(names, spared=frozenset({"New York City"})).scrub(text, is_prose=True) == left


@every_format
def test_people_are_named_only_if_asked(tmp_path, kind, monkeypatch):
    folder = shoot(tmp_path / "Anabel at 5", "a.jpg")
    named = described(folder, {"a.jpg": "Anabel Lima with a cake."}, title="Anabel", people=("Anabel Lima",))
    plain = described(folder)
    monkeypatch.setattr(publishing, "albums_of", lambda folder, given, *rest: [named if given["names"] else plain])
    write(named, kind, out=tmp_path / "out", publish=["names"])
    assert "anabel lima with" in published(tmp_path / "out")
    write(named, kind, out=tmp_path / "out")
    assert "anabel" not in published(tmp_path / "out")
    with pytest.raises(AlbumCaptionError, match="other options"):
        write(replace(described(folder, {}), people=named.people), kind)


@pytest.mark.models
def test_a_name_in_the_metadata_reaches_the_sidecar_but_not_the_page(sample, tmp_path):
    folder = sample.rename(tmp_path / "Weekend with Anabel")
    shown = "<e:PersonInImage xmlns:e='http://iptc.org/std/Iptc4xmpExt/2008-02-29/'><rdf:Bag><rdf:li>Anabel</rdf:li>"
    for photo in folder.glob("*.jpg"):
        photo.with_suffix(".xmp").write_text(xmp(f"{shown}</rdf:Bag></e:PersonInImage>"))
    album = describe(folder)
    assert "Anabel" in album.description
    write(album, "html", "hugo", out=tmp_path / "out")
    assert "anabel" not in published(tmp_path / "out")
    write(album, "xmp")
    assert "Anabel" in exiftool((folder / album.cover).with_suffix(".xmp"))["XMP-dc:Subject"]
    assert describe(folder) == album


@pytest.mark.parametrize("home", ["Lisbon", "38.71,-9.14"])
def test_a_named_home_is_left_out_of_an_album_without_positions(tmp_path, home):
    write(described(shoot(tmp_path / "x", "a.jpg"), title="Lisboa party"), "html", out=tmp_path / "out", home=home)
    assert "lisbo" not in published(tmp_path / "out")


@pytest.mark.parametrize("kind", ["sigal", "xmp", "txt"])
def test_a_photo_hidden_later_loses_our_caption(tmp_path, kind, monkeypatch):
    monkeypatch.setattr(Writer, "_plain_captions", lambda *_: {})
    album = described(shoot(tmp_path, "a.jpg", "b.jpg"), {"a.jpg": "A cake.", "b.jpg": "A secret."})
    write(album, kind)
    assert any(b"A secret" in (data or b"") for data in contents(tmp_path).values())
    event = replace(album.events[0], photos=album.photos[:1], key_photos=album.key_photos[:1])
    write(replace(album, events=(event,), skipped=(Skipped("b.jpg", "hidden", True),)), kind)
    assert not any(b"A secret" in (data or b"") for data in contents(tmp_path).values())


def test_a_trip_whose_start_moved_keeps_one_page(tmp_path):
    for name, hour in (("a.jpg", 9), ("b.jpg", 8)):
        writer = Writer(["html"], tmp_path / "out", by="trip")
        writer.write(described(shoot(tmp_path / "x", name, taken=START.replace(hour=hour))))
        writer.finish()
    assert [page.name[-11:] for page in (tmp_path / "out").iterdir()] == ["080000.html"]


def test_an_album_that_is_a_link_out_of_the_library_is_not_written_into(tmp_path):
    (tmp_path / "library").mkdir()
    (tmp_path / "library/linked").symlink_to(shoot(tmp_path / "elsewhere", "a.jpg"))
    Writer(["xmp"], by="folder").write(described(tmp_path / "library/linked"), tmp_path / "library")
    assert list(contents(tmp_path / "elsewhere")) == ["a.jpg"]


@pytest.mark.parametrize("name", ["Anas wedding", "anawedding", "weddingAna"])
def test_a_name_is_found_however_the_folder_joins_it(name):
    assert "ana" not in Secrets(frozenset({"Ana"})).scrub(name).lower()


def test_the_copy_of_a_page_goes_when_the_index_no_longer_links_it(tmp_path):
    def copies(*folders):
        writer = Writer(["html"], by="folder")
        for folder in folders:
            writer.write(described(folder), tmp_path)
        writer.finish()
        return [page.name.rpartition("-")[0] for page in tmp_path.glob("*.html") if "index" not in page.name]

    home, other = shoot(tmp_path / "Lisbon days", "a.jpg", position=LISBON), shoot(tmp_path / "other", "a.jpg")
    assert copies(home, other) == ["days"]
    assert copies(home.rename(tmp_path / "Lisbon nights"), other) == ["nights"]


def test_a_gallery_that_would_publish_a_hidden_photo_says_so(tmp_path, monkeypatch):
    notes = []
    monkeypatch.setattr(Progress, "note", lambda _, text: notes.append(text))
    write(replace(described(shoot(tmp_path, "a.jpg")), skipped=(Skipped("b.jpg", "hidden", True),)), "sigal")
    assert any("publishes every photo" in note and "b.jpg" in note for note in notes)
