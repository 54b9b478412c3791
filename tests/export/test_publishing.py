"""Names and the home town stay out of html, hugo and sigal."""

import re
import shutil
from dataclasses import replace
from datetime import timedelta

import pytest

from album_caption import Session, describe
from album_caption.progress import Progress
from album_caption.publishing import Writer
from tests.export.albums import cli, contents, described, exiftool, published, shoot, write
from tests.making import BERLIN, LISBON, PARIS, START, regions, save

pytestmark = pytest.mark.usefixtures("zone")
every_format = pytest.mark.parametrize("kind", ["html", "hugo", "sigal"])


@every_format
def test_one_album_taken_at_home_does_not_name_the_town(tmp_path, kind):
    folder = shoot(tmp_path / "2019_Lisboa-lisbonParty", "a.jpg", "b.jpg", position=LISBON)
    album = described(folder, title="Lisboa birthday")
    writer = Writer([kind], tmp_path / "out")
    writer.write(album)
    writer.write(described(shoot(tmp_path / "other", "a.jpg")))
    writer.finish()
    assert "lisbo" not in published(tmp_path / "out")
    assert "from a day out on 15 june 2019" in published(tmp_path / "out")


@every_format
def test_the_town_is_published_if_asked_and_withdrawn_by_a_plain_rerun(tmp_path, kind):
    album = described(shoot(tmp_path / "Lisbon party", "a.jpg", position=LISBON), title="Birthday in Lisbon")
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
    album = described(shoot(tmp_path / "x", "a.jpg", position=PARIS), kind=kind, title="Paris")
    write(album, "hugo", home=home, out=tmp_path / "out")
    assert ("paris" in published(tmp_path / "out")) == is_named


def test_a_library_shows_where_home_is_and_the_index_does_not_link_to_its_name(tmp_path):
    library = tmp_path / "library"
    for week in range(12):
        folder, position = ("Lisbon days", LISBON) if week < 7 else ("before", BERLIN)
        save(library / folder / f"{week or 'a'}.jpg", taken=START - timedelta(weeks=week), position=position)
    shoot(library / "trip", "a.jpg", position=PARIS)
    writer = Writer(["html"], by="folder")
    for name, town in (("Lisbon days", "Lisbon"), ("before", "Berlin"), ("trip", "Paris")):
        writer.write(album := described(library / name, title=town), library)
    write(album, "hugo", library=[*library.iterdir(), library / "missing"], out=tmp_path / "out")
    assert "paris" in published(tmp_path / "out")
    index = writer.finish()[-1].path.read_text()
    assert [town in index for town in ("Lisbon", "Berlin", "Paris")] == [False, False, True]
    assert [(library / link).is_file() for link in re.findall(r'<a href="(.*)"', index)] == [True] * 3


def named_album(folder, name="Anabel"):
    shoot(folder, "a.jpg", "b.jpg", shows="a woman with a cake")
    for photo in folder.glob("*.jpg"):
        photo.with_suffix(".xmp").write_text(regions((name, 0.5, 0.5)))
    return describe(folder)


@every_format
def test_people_are_named_only_if_asked(tmp_path, kind, fake):
    album = named_album(tmp_path / "Anabel at 5")
    write(album, kind, out=tmp_path / "out", publish=["names"])
    assert "anabel" in published(tmp_path / "out")
    write(album, kind, out=tmp_path / "out")
    assert "anabel" not in published(tmp_path / "out")


def test_a_name_in_the_metadata_reaches_the_sidecar(tmp_path, fake):
    album = named_album(tmp_path)
    write(album, "xmp")
    assert "Anabel" in exiftool((tmp_path / album.cover).with_suffix(".xmp"))["XMP-dc:Subject"]
    assert describe(tmp_path) == album


@pytest.mark.parametrize(("title", "is_used"), [("Cake, <at> last", True), ("Cake with Anabel", False)])
def test_the_callers_text_is_used_as_typed_or_dropped_whole_with_a_note(tmp_path, fake, title, is_used):
    notes, progress = [], Progress()
    progress.note = notes.append
    album = replace(named_album(tmp_path / "x"), title=title)
    write(album, "sigal", out=tmp_path / "out", session=Session(progress))
    assert (title.lower()[:9] in published(tmp_path / "out")) == is_used
    assert any("your own text" in note for note in notes) != is_used


@pytest.mark.parametrize("home", ["Lisbon", "38.71,-9.14"])
def test_a_named_home_is_left_out_of_an_album_without_positions(tmp_path, home):
    write(described(shoot(tmp_path / "x", "a.jpg"), title="Lisboa party"), "html", out=tmp_path / "out", home=home)
    assert "lisbo" not in published(tmp_path / "out")


@every_format
def test_no_name_of_a_folder_or_a_photo_gives_away_a_person_or_the_home_town(tmp_path, fake, kind):
    named_album(tmp_path / "library" / "dated")
    save(tmp_path / "library/dated/Anabel.jpg", taken=START)
    save(tmp_path / "library/Anabel in Lisbon/scan.jpg", shows="a mountain")
    arguments = ["--by=trip", f"--write={kind}", "--home=Lisbon", "--explain", "--out", tmp_path / "out"]
    assert cli("describe", tmp_path / "library", *arguments) == 0
    assert "undated" in published(tmp_path / "out")
    assert not re.search("anabel|lisbon", published(tmp_path / "out"))


@pytest.mark.parametrize("kind", ["sigal", "xmp", "txt"])
def test_a_photo_hidden_later_loses_our_caption(tmp_path, kind, fake):
    folder, out = shoot(tmp_path / "x", "a.jpg"), tmp_path / "out"
    save(folder / "b.jpg", taken=START + timedelta(days=90), shows="a secret")
    save(folder / "c.jpg", taken=START + timedelta(days=90, minutes=1))
    arguments = ["describe", folder, "--by=trip", f"--write={kind}", "--all-captions", "--out", out]
    assert (cli(*arguments), "secret" in published(out)) == (0, True)
    assert (cli(*arguments, "--hide=b.jpg"), "secret" in published(out)) == (0, False)


@pytest.mark.parametrize("hidden", ["b.jpg", "b.cr2", "."])
def test_a_hidden_photo_keeps_nothing_of_ours_in_the_sidecar_of_its_paired_file(tmp_path, fake, hidden):
    shutil.copy(shoot(tmp_path, "a.jpg", "b.jpg") / "b.jpg", tmp_path / "b.cr2")
    cli("describe", tmp_path, "--write=xmp", "--all-captions")
    (tmp_path / "b.cr2.xmp").rename(tmp_path / "B.CR2.XMP")
    cli("describe", tmp_path, "--write=xmp", "--hide", hidden)
    assert sorted(name for name in contents(tmp_path) if name[0] in "bB") == ["b.cr2", "b.jpg"]


def test_an_album_that_is_a_link_out_of_the_library_is_not_written_into(tmp_path):
    (tmp_path / "library").mkdir()
    (tmp_path / "library/linked").symlink_to(shoot(tmp_path / "elsewhere", "a.jpg"))
    Writer(["xmp"], by="folder").write(described(tmp_path / "library/linked"), tmp_path / "library")
    assert list(contents(tmp_path / "elsewhere")) == ["a.jpg"]
