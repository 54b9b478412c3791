"""The server without a browser: its guards, and what it does with odd albums and crossing changes."""

import io
import os
import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from PIL import Image
from werkzeug.test import Client

from album_caption import Options, describe, people
from album_caption.corrections.store import read_corrections
from album_caption.hiding.remembering import remember
from album_caption.models import faces
from album_caption.photo import Box
from album_caption.review.app import make_app
from album_caption.review.guards import Guard
from album_caption.review.opened import key_of
from album_caption.review.preview import Publishing
from album_caption.story.wordings import other_captions
from tests.export.albums import cli, contents, published
from tests.making import START, encoding, imported_by, key, photo, save, xmp

ORIGIN = "http://localhost"


class Site:
    """Asks as the page of one album does."""

    def __init__(self, shelf, folder, **publishing):
        self.shelf, self.entry = shelf, shelf.entries[key_of(folder)]
        self.guard = Guard(make_app(shelf, Publishing(**publishing)))
        self.client = Client(self.guard)
        self.address = f"/{self.guard.token}/albums/{self.entry.key}/"

    def get(self, path="", **options):
        return self.client.get(self.address + path, buffered=True, **options)

    def post(self, path, origin=ORIGIN, **options):
        return self.client.post(self.address + path, headers={"Origin": origin} if origin else {}, **options)

    def change(self, what, file=None, **values):
        return self.post("changes", json={"what": what, "photo": file and key_of(file), **values})

    def undo(self, response):
        return self.post(f"undo/{response.json['undo']}")

    def page(self):
        self.shelf.refresh(self.entry)
        self.shelf.wait_for(self.entry)
        return self.get("?poll").text

    @property
    def opened(self):
        return self.shelf.opened(self.entry, is_fresh=True)


@pytest.fixture
def site(library, make_shelf):
    return Site(make_shelf(library), library / "trip")


def test_nothing_is_served_without_the_token(site):
    for path in ("", "static/page.js", f"albums/{site.entry.key}/photos/{key_of('0.jpg')}/small"):
        assert site.client.get(f"/{site.guard.token}/{path}", buffered=True).status_code == 200
        for start in ("/", "/wrong/", "/é/", f"/{site.guard.token[:-1]}/"):
            refusal = site.client.get(start + path)
            assert refusal.status_code == 403
            assert site.guard.token not in refusal.text


@pytest.mark.parametrize("host", ["example.org", "localhost.example.org", "127.0.0.1.example.org:80", ""])
def test_another_host_is_refused(site, host):
    assert site.get(environ_overrides={"HTTP_HOST": host}).status_code == 403


@pytest.mark.parametrize("origin", ["http://example.org", "http://localhost:81", "null", None])
def test_another_origin_changes_nothing(site, library, origin):
    before = contents(library)
    assert site.post("changes", origin, json={"what": "title", "text": "Theirs"}).status_code == 403
    assert site.post("write", origin).status_code == 403
    assert contents(library) == before


def test_the_address_that_the_browser_is_started_with_works_once(site):
    assert site.client.get(f"/{site.guard.ticket}").location == f"/{site.guard.token}/"
    assert site.client.get(f"/{site.guard.ticket}").status_code == 403


def test_only_photos_under_the_folder_are_served_and_without_metadata(library, make_shelf, tmp_path):
    (library / "trip/link.jpg").symlink_to(save(tmp_path / "outside.jpg", taken=START))
    site = Site(make_shelf(library), library / "trip")
    assert not Image.open(io.BytesIO(site.get(f"photos/{key_of('0.jpg')}/large").data)).getexif()
    for name in (key_of("link.jpg"), key_of("../../outside.jpg"), "0.jpg", "..%2F..%2Foutside.jpg"):
        assert site.get(f"photos/{name}/small").status_code == 404
    assert site.client.get(f"/{site.guard.token}/static/../templates/base.html").status_code == 404


@pytest.mark.parametrize(
    "body", [[], {}, {"what": "explode"}, {"what": "title", "text": 5}, {"what": "title", "x": ""}]
)
def test_a_malformed_change_is_refused(site, body):
    assert site.post("changes", json=body).status_code == 400


def test_a_date_that_is_none_is_explained_and_not_saved(site):
    response = site.change("date", text="last summer")
    assert (response.status_code, "1978-07" in response.text) == (409, True)
    assert read_corrections(site.entry.folder).date is None


def test_changes_at_the_same_time_are_all_kept(site):
    site.page()
    with ThreadPoolExecutor(4) as pool:
        command = pool.submit(remember, site.entry.folder, Options(hide=("7.jpg",)))
        saved = list(pool.map(lambda number: site.change("caption", f"{number}.jpg", text=f"No. {number}"), range(6)))
        command.result()
    site.undo(saved[0])
    stored = read_corrections(site.entry.folder)
    assert stored.captions == {f"{number}.jpg": f"No. {number}" for number in range(1, 6)}
    assert stored.hide == ("7.jpg",)


def test_a_text_that_was_changed_elsewhere_is_neither_typed_over_nor_undone(site):
    ours = site.opened.album.title
    first = site.change("title", text="First", was=ours)
    assert "First" in site.change("title", text="Second", was=ours).text
    assert site.opened.album.title == "First"
    site.change("title", text="Second")
    assert site.undo(first).status_code == 409
    assert site.opened.album.title == "Second"


def test_only_text_that_was_seen_is_approved(site):
    seen = site.opened.version
    site.change("title", text="From another tab")
    assert site.change("approve", version=seen).status_code == 409
    approval = site.change("approve", version=site.opened.version)
    assert site.opened.album.is_approved
    site.undo(approval)
    assert not site.opened.album.is_approved


def test_new_photos_bring_an_approved_album_back(site):
    site.change("approve", version=site.opened.version)
    site.page()
    assert not site.entry.is_to_review
    save(site.entry.folder / "new.jpg", taken=START)
    assert "1 new photo since" in site.page()
    assert site.entry.is_to_review


def test_a_hide_by_a_command_in_the_library_shows_and_can_be_taken_back(site, library):
    site.page()
    remember(library, Options(hide=("trip/2.jpg",)))
    assert site.opened.album.hidden == ("2.jpg",)
    site.change("show", "2.jpg")
    assert site.opened.album.hidden == ()


def test_hiding_a_photo_that_corrections_name_keeps_the_others(site):
    site.change("split", "2.jpg")
    site.change("event-title", "2.jpg", text="Later")
    site.change("cover", "2.jpg")
    hiding = site.change("hide", "2.jpg")
    album = site.opened.album
    assert [len(event.photos) for event in album.events] == [2, 1, 4]
    assert (album.events[1].title, album.cover in [key.file for key in album.key_photos]) == ("Later", True)
    assert site.change("pin", "2.jpg").status_code == 409
    site.change("event-title", "3.jpg", text="Later still")
    site.undo(hiding)
    album = site.opened.album
    assert (album.events[1].title, album.cover) == ("Later still", "2.jpg")


def test_other_wordings_differ_from_the_text_and_from_each_other(site):
    album = site.opened.album
    for part, present in (("title", album.title), ("description", album.description), ("class", album.occasion.tag)):
        others = site.get(f"wordings?of={part}").json
        assert len({present, *others}) == 1 + len(others) > 1


def test_a_caption_with_a_fault_is_not_offered():
    first = key(photo("a.jpg"), "A cake.")
    (best,) = first.candidates
    others = (replace(best, text="A tart."), replace(best, text="A hat.", doubts=("hat",)))
    assert other_captions(replace(first, candidates=(best, *others, replace(best, text="A a.", fault="?")))) == [
        "A tart."
    ]


def test_a_hidden_photo_keeps_its_place(site):
    def tiles():
        return re.findall(r'<button id="p\w+"[^>]* aria-label="([^"]+)"', site.page())

    save(site.entry.folder / "0b.jpg", shows="a beach")
    before = tiles()
    for file in ("1.jpg", "2.jpg", "4.jpg"):
        site.change("hide", file)
    assert (len(before), tiles()) == (9, before)


def test_a_rejected_photo_is_shown_by_a_pin(site):
    (site.entry.folder / "2.jpg.xmp").write_text(xmp(attributes='xmp:Rating="-1"'))
    assert site.opened.album.hidden == ("2.jpg",)
    site.change("show", "2.jpg")
    assert "2.jpg" in [key.file for key in site.opened.album.key_photos]


def test_an_album_that_is_all_hidden_can_be_shown_again(library, make_shelf):
    site = Site(make_shelf(library), library / "misc")
    for number in range(3):
        site.change("hide", f"{number}.jpg")
    assert site.page().count('class="photo hidden"') == 3
    site.change("show", "1.jpg")
    assert [photo.file for photo in site.opened.album.photos] == ["1.jpg"]


def test_broken_settings_are_explained_until_they_are_mended(site):
    settings = site.entry.folder / "album-caption.toml"
    settings.write_text('titel = "Mine"\n')
    assert "did you mean title" in site.page()
    assert site.change("title", text="Other").status_code == 409
    assert settings.read_text() == 'titel = "Mine"\n'
    settings.write_text('title = "Mine"\n')
    assert ">Mine<" in site.page()


def test_names_that_are_not_utf8_are_shown(library, make_shelf):
    folder = save(library / "caf\udce9/\udcff.jpg").parent
    site = Site(make_shelf(library), folder)
    (picture,) = re.findall(r'src="(photos/\w+/small)', site.page())
    assert site.get(picture).mimetype == "image/jpeg"


def test_a_read_only_folder_says_so_and_offers_no_editing(site, monkeypatch):
    # Root may write anywhere, whatever the folder's mode.
    monkeypatch.setattr(os, "access", lambda path, mode, **_: mode != os.W_OK)
    page = site.page()
    assert "read-only" in page
    assert "contenteditable" not in page
    assert "read-only" in site.change("title", text="Mine").text


def test_cached_albums_are_listed_while_a_model_works_on_another(library, make_shelf, fake, monkeypatch):
    cli("describe", library, "--by", "folder")
    save(library / "a new one/0.jpg")
    is_working, may_go_on = threading.Event(), threading.Event()
    embed = fake.embed_photos
    monkeypatch.setattr(fake, "embed_photos", lambda photos: (is_working.set(), may_go_on.wait(30)) and embed(photos))
    site = Site(make_shelf(library), library / "trip")
    site.shelf.start()
    assert is_working.wait(30)
    assert [(entry.name, entry.is_waiting) for entry in site.shelf.in_order()] == [
        ("misc", False),
        ("trip", False),
        ("a new one", True),
    ]
    site.change("title", text="Meanwhile")
    assert ">Meanwhile<" in site.page()
    may_go_on.set()
    site.shelf.wait_until_full()
    assert all(entry.card for entry in site.shelf.in_order())


def test_the_preview_withholds_what_writing_does(library, make_shelf, tmp_path):
    site = Site(make_shelf(library), library / "trip", out=tmp_path / "site", home=["Lisbon"])
    assert "Lisbon" in site.page()
    assert "Would create" in site.get("preview").text
    assert not (tmp_path / "site").exists()
    assert "Lisbon" in site.get("preview/page?publish=home").text
    previewed = site.get("preview/page").text
    site.post("write")
    assert "lisbon" not in published(tmp_path / "site")
    (page,) = (tmp_path / "site").glob("*.html")
    assert page.read_text().startswith(previewed[: previewed.index("</html>")])


def test_only_albums_that_are_still_approved_are_written_together(library, make_shelf):
    shelf = make_shelf(library)
    trip, misc = Site(shelf, library / "trip"), Site(shelf, library / "misc")
    for site in (trip, misc):
        site.change("approve", version=site.opened.version)
        site.page()
    (library / "misc/album-caption.toml").unlink()
    assert "no longer approved" in trip.post("write", data={"format": "markdown", "albums": "approved"}).text
    assert list(library.glob("*/*.md")) == [library / "trip/album-caption.md"]


def test_a_copy_of_a_photo_that_is_hidden_in_another_album_is_not_written(library, make_shelf):
    shutil.copy(library / "trip/0.jpg", library / "misc/copy.jpg")
    shelf = make_shelf(library)
    trip, misc = Site(shelf, library / "trip"), Site(shelf, library / "misc")
    misc.page()
    trip.change("hide", "0.jpg")
    misc.post("write", data={"format": "txt"})
    assert sorted(path.name for path in (library / "misc").glob("*.txt")) == ["0.txt", "1.txt", "2.txt"]


@pytest.mark.skipif(not faces.is_installed(), reason="needs the faces extra")
def test_undoing_a_name_parts_the_people_that_it_joined(site, fake):
    for number in range(4):
        fake.faces[f"{number}.jpg"] = (faces.Face(Box(0.5, 0.5, 0.4, 0.4), 200, tuple(encoding(number // 2, number))),)
    site.post("faces")
    (one, other) = re.findall(r'data-photo="(\w+)" data-face="(\d+)"', site.page())
    assert site.get(f"photos/{one[0]}/faces/{one[1]}").mimetype == "image/jpeg"
    first = site.change("name", photo=one[0], face=one[1], text="Ana")
    second = site.change("name", photo=other[0], face=other[1], text="Ana")
    assert [(person.name, len(person.files)) for person in people.known()] == [("Ana", 4)]
    site.undo(second)
    assert [(person.name, len(person.files)) for person in people.known()] == [("Ana", 2), (None, 2)]
    site.undo(first)
    assert describe(site.entry.folder).known_names == ()


def test_faces_are_not_offered_without_the_extra(site, monkeypatch):
    monkeypatch.setattr("album_caption.review.app.has_faces", lambda: False)
    assert 'id="people"' not in site.page()


def test_a_missing_folder_is_an_error(tmp_path, capsys):
    assert cli("review", tmp_path / "none") == 1
    assert "no such folder" in capsys.readouterr().err


def test_other_commands_do_not_load_the_server():
    assert not {"flask", "waitress", "werkzeug"} & imported_by("--help")[0]
