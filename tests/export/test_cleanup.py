"""Pages and galleries never outlive their photos."""

import re
import shutil
from datetime import timedelta
from urllib.parse import unquote

import pytest

from album_caption import Writer, describe
from album_caption.export import ledger
from album_caption.files import data_folder
from tests.export.albums import cli, contents, published
from tests.fake_models import subjects
from tests.making import START, save

pytestmark = pytest.mark.usefixtures("fake")
SHOWS = {"party": "a secret", "walk": "a lake", "zoo": subjects("lion")}
HIDE = ("--hide", "a.jpg")


@pytest.fixture
def library(tmp_path):
    """Three albums. All that is said of party/a.jpg has the word "secret"."""
    for number, (name, shows) in enumerate(SHOWS.items()):
        start = START + timedelta(days=60 * number)
        save(tmp_path / "library" / name / "a.jpg", taken=start, shows=shows)
    return tmp_path / "library"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def add_photo(library):
    save(library / "party/b.jpg", taken=START + timedelta(minutes=5), shows="a cake")


def links(index):
    found = [unquote(link) for link in re.findall(r'<a href="\./(.*)"', index.read_text())]
    assert all((index.parent / link).is_file() for link in found)
    return sorted(re.match("[a-z]+", link.removeprefix("../"))[0] for link in found)


def pictures(folder):
    return {picture for page in folder.rglob("*.html") for picture in re.findall(r"[\w+/=]{200,}", page.read_text())}


@pytest.mark.parametrize("kind", ["html", "hugo", "sigal", "markdown", "json"])
def test_an_album_that_is_all_hidden_loses_its_output(library, out, kind):
    arguments = [f"--write={kind}", "--out", out]
    assert cli("describe", library, "--by=folder", *arguments) == 0
    assert cli("describe", library / "party", *HIDE, *arguments) == 1
    assert ("party" in published(out), "walk" in published(out)) == (False, True)


def test_hiding_the_last_photo_is_remembered(library):
    assert cli("describe", library / "party", *HIDE, "--remember") == 1
    assert "a.jpg" in (library / "party/album-caption.toml").read_text()


@pytest.mark.parametrize("has_out", [False, True])
def test_the_index_shrinks_to_one_page_and_then_goes(library, out, has_out):
    arguments = ["describe", library, "--by=folder", "--write=html", *(["--out", out] if has_out else [])]
    index = out / "index.html" if has_out else library / "album-caption-index.html"
    cli(*arguments)
    shutil.rmtree(library / "zoo")
    cli(*arguments, "--hide", "party")
    assert links(index) == ["walk"]
    cli(*arguments, "--hide", "party", "--hide", "walk")
    assert not list(library.parent.rglob("*.html"))


@pytest.mark.parametrize("kind", ["html", "hugo", "sigal"])
def test_a_renamed_or_deleted_album_loses_its_output_when_the_site_is_next_written(library, out, kind):
    cli("describe", library, "--by=folder", f"--write={kind}", "--out", out)
    shutil.rmtree(library / "zoo")
    cli("describe", (library / "party").rename(library / "feast"), f"--write={kind}", "--out", out)
    assert sorted(path.name.partition("-")[0] for path in out.glob("*-*")) == ["feast", "walk"]
    assert not re.search("party-|zoo-", published(out))


def test_a_renamed_album_is_known_without_the_ledger_too(library, out):
    cli("describe", library, "--by=folder", "--write=html", "--out", out)
    (data_folder() / ledger.FILE_NAME).unlink()
    cli("describe", (library / "party").rename(library / "feast"), "--write=html", "--out", out)
    assert links(out / "index.html") == ["feast", "walk", "zoo"]


def test_an_album_on_an_unplugged_drive_keeps_its_page(library, out, monkeypatch):
    drive = library / "zoo"
    monkeypatch.setattr(ledger.os.path, "ismount", lambda path: str(path) == "/" or (path == drive and drive.exists()))
    cli("describe", library, "--by=folder", "--write=html", "--out", out)
    shutil.rmtree(drive)
    cli("describe", library / "walk", "--write=html", "--out", out)
    assert links(out / "index.html") == ["party", "walk", "zoo"]


@pytest.mark.parametrize(
    ("first_call", "index"),
    [("library --by=folder", "library"), ("library/walk library/party library/zoo", "library/walk")],
)
@pytest.mark.parametrize("home", ["Oslo", "Lisbon"], ids=["linked", "copied"])
def test_hiding_through_one_album_reaches_the_index_and_the_copy_of_its_page(
    library, monkeypatch, first_call, index, home
):
    monkeypatch.chdir(library.parent)
    album = (library / "party").rename(library / "party in Lisbon")
    folders = [word.replace("party", album.name) for word in first_call.split()]
    cli("describe", album, "--write=html")
    hidden_pictures = pictures(library)
    cli("describe", *folders, "--write=html", "--home", home)
    save(album / "b.jpg", taken=START, shows="a cake")
    assert cli("describe", album, *HIDE, "--write=html", "--home", home) == 0
    assert "secret" not in published(library)
    assert hidden_pictures.isdisjoint(pictures(library))
    assert len(links(library.parent / index / "album-caption-index.html")) == 3


@pytest.mark.parametrize("kind", ["html", "hugo", "sigal"])
@pytest.mark.parametrize("by", ["album", "trip", "folder"])
def test_a_remembered_hide_takes_down_what_any_call_published_and_a_passing_one_does_not(library, out, kind, by):
    add_photo(library)
    arguments = ["describe", library, f"--by={by}", "--pin=party/a.jpg", f"--write={kind}", "--out", out]
    cli(*arguments)
    before = contents(out)
    assert "secret" in published(out)
    cli("describe", library / "party", *HIDE, "--write=html", "--out", out.with_name("other"))
    cli("describe", library / "party", *HIDE, "--remember", "--write=html", "--dry-run")
    assert contents(out) == before
    assert cli("describe", library / "party", *HIDE, "--remember") == 0
    assert "secret" not in published(out)
    assert ("lion" in published(out)) == (by != "album")


def test_a_page_of_the_whole_library_goes_when_one_of_its_photos_is_hidden_below(library):
    add_photo(library)
    cli("describe", library, "--pin=party/a.jpg", "--write=html")
    cli("describe", library / "party", *HIDE, "--write=html")
    assert [page.parent.name for page in library.rglob("*.html")] == ["party"]


@pytest.mark.parametrize("kind", ["html", "hugo", "sigal", "json"])
def test_a_trip_whose_start_moved_keeps_one_output(tmp_path, out, kind):
    for name, hour in (("a.jpg", 9), ("b.jpg", 8)):
        save(tmp_path / "x" / name, taken=START.replace(hour=hour))
        cli("describe", tmp_path / "x", "--by=trip", f"--write={kind}", "--out", out)
    assert [path.stem[-6:] for path in out.iterdir()] == ["080000"]


def test_the_copy_of_a_page_goes_when_the_index_no_longer_links_it(library):
    album = library / "party"
    for name in ("Lisbon days", "Lisbon nights"):
        album = album.rename(library / name)
        cli("describe", library, "--by=folder", "--write=html", "--home=Lisbon")
        assert len(list(library.glob("*.html"))) == 2


def test_an_edited_page_is_kept_and_leaves_the_index(library, out, capsys):
    cli("describe", library, "--by=folder", "--write=html", "--out", out)
    (page,) = out.glob("party*")
    page.write_text(page.read_text().replace("</h1>", ", edited</h1>"))
    cli("describe", library / "party", *HIDE, "--remember")
    assert (page.exists(), links(out / "index.html")) == (True, ["walk", "zoo"])
    assert f"kept {page}: it was edited since" in capsys.readouterr().err


def test_pages_are_written_without_a_usable_ledger(library, out):
    (data_folder() / ledger.FILE_NAME).write_text("Damaged")
    writer = Writer(["html"], out)
    for name in SHOWS:
        writer.write(describe(library / name))
    writer.finish()
    assert links(out / "index.html") == list(SHOWS)
