"""The owner's jobs, in real Chromium."""

import signal
import subprocess
import sys
from threading import Thread

import pytest
from playwright.sync_api import expect

from album_caption import describe, people
from album_caption.corrections.store import read_corrections
from album_caption.models import faces
from album_caption.photo import Box
from album_caption.review.opened import key_of
from album_caption.review.preview import Publishing
from album_caption.review.serving import Server
from tests.export.albums import HOSTILE
from tests.making import encoding

expect.set_options(timeout=20_000)


@pytest.fixture
def server(library, make_shelf):
    shelf = make_shelf(library)
    server = Server(shelf, Publishing())
    thread = Thread(target=server.run, daemon=True)
    thread.start()
    yield server
    server.stop()
    thread.join()


@pytest.fixture
def visit(browser, server, library):
    """Opens an album, or the list, in a new tab. A request to elsewhere, an error or an alert fails the test."""
    context, trouble = browser.new_context(), []
    context.on("request", lambda request: request.url.startswith(server.address) or trouble.append(request.url))
    context.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    context.on("weberror", lambda problem: trouble.append(problem.error))
    context.on("console", lambda message: "409" in message.text or trouble.append(message.text))

    def open_tab(album=None):
        page = context.new_page()
        page.goto(server.address + (f"albums/{key_of(library / album)}/" if album else ""))
        expect(page.locator("#page")).not_to_have_attribute("data-busy", "")
        return page

    yield open_tab
    context.close()
    assert trouble == []


def settled(page, action):
    """Do something that changes the album, and wait until the page shows it as the server has it."""
    page.evaluate("window.updated = new Promise(done => page.addEventListener('updated', () => done())); 0")
    action()
    page.evaluate("Promise.race([updated, new Promise((_, fail) => setTimeout(fail, 20000))])")


def press(page, *keys):
    for key in keys[:-1]:
        page.keyboard.press(key)
    settled(page, lambda: page.keyboard.press(keys[-1]))


def retype(page, selector, text):
    page.locator(selector).first.fill(text)
    press(page, "Enter")


def tile(page, file):
    return page.locator(f"#p{key_of(file)}")


def test_approving_goes_through_the_least_sure_first_and_can_be_undone(visit, library):
    page = visit()
    expect(page.locator(".cards li")).to_contain_text(["misc", "trip"])
    page.keyboard.press("n")
    for name in ("misc", "trip"):
        expect(page.locator(".folder")).to_have_text(name)
        page.wait_for_load_state()
        page.keyboard.press("a")
    expect(page.locator("#tally")).to_have_text("2 of 2 albums approved")
    page.wait_for_load_state()
    page.keyboard.press("u")
    expect(page.locator(".folder")).to_have_text("trip")
    assert [describe(library / name).is_approved for name in ("misc", "trip")] == [True, False]


def test_every_text_is_edited_in_place_and_stays_text(visit, library):
    page = visit("trip")
    fields = [
        "#title",
        "#description",
        "[data-what=caption]",
        "[data-what=event-title]",
        "[data-what=event-description]",
    ]
    for selector in fields:
        retype(page, selector, HOSTILE)
    page.reload()
    for selector in fields:
        expect(page.locator(selector).first).to_have_text(HOSTILE)
    album = describe(library / "trip")
    event = album.events[0]
    assert {album.title, album.description, album.key_photos[0].caption, event.title, event.description} == {HOSTILE}

    retype(page, "#title", "")
    retype(page, "#place", "Cascais")
    expect(page.locator("#title")).to_contain_text("Cascais")
    page.keyboard.press("t")
    page.keyboard.type("Never saved")
    page.keyboard.press("Escape")
    expect(page.locator("#title")).to_contain_text("Cascais")
    assert read_corrections(library / "trip").title is None


def test_a_wording_is_chosen_and_a_tag_dropped_by_keyboard(visit, library):
    page = visit("trip")
    page.keyboard.press("t")
    other = page.locator("#wordings button").first.inner_text()
    press(page, "ArrowDown", "Enter")
    for noun in ("highlight", "tag"):
        page.locator(f"[data-change=drop-{noun}]").first.focus()
        press(page, "Enter")
    stored = read_corrections(library / "trip")
    assert (stored.title, len(stored.drop_tags), len(stored.drop_highlights)) == (other, 1, 1)
    assert stored.drop_tags[0] not in describe(library / "trip").tags
    expect(page.locator(".dropped")).to_have_count(2)
    press(page, "u", "u", "u")
    assert read_corrections(library / "trip") == type(stored)()


def test_a_text_that_is_still_being_typed_is_approved_with_the_rest(visit, library):
    page = visit("trip")
    page.locator("#title").fill("Typed last")
    page.locator("#approve").click()
    expect(page.locator(".folder")).to_have_text("misc")
    album = describe(library / "trip")
    assert (album.title, album.is_approved) == ("Typed last", True)


def test_photos_are_pinned_hidden_and_made_the_cover(visit, library):
    page = visit("trip")
    tile(page, "1.jpg").click()
    press(page, "p")
    press(page, "ArrowRight", "h")
    press(page, "ArrowRight", "c")
    album = describe(library / "trip")
    assert (album.options.pin, album.hidden, album.cover) == (("1.jpg",), ("2.jpg",), "3.jpg")
    expect(page.locator(f"#caption-{key_of('1.jpg')}")).not_to_be_empty()
    expect(page.locator(".tiles .photo").nth(2)).to_have_class("photo hidden")
    tile(page, "2.jpg").click()
    settled(page, page.get_by_role("button", name="Show").click)
    assert describe(library / "trip").hidden == ()


def test_events_are_split_and_merged(visit, library):
    def sizes():
        on_page = [section.locator(".photo").count() for section in page.locator("#events > li").all()]
        assert on_page == [len(event.photos) for event in describe(library / "trip").events]
        return on_page

    page = visit("trip")
    tile(page, "1.jpg").click()
    press(page, "s")
    assert sizes() == [1, 3, 4]
    settled(page, page.locator(".merge").last.click)
    assert sizes() == [1, 7]
    press(page, "u")
    assert sizes() == [1, 3, 4]


def test_a_second_tab_keeps_its_typing_and_asks_before_replacing_the_firsts(visit, library):
    one, other = visit("trip"), visit("trip")
    other.locator("#title").fill("Second")
    retype(one, "#title", "First")
    press(other, "Enter")
    expect(other.locator("#message")).to_contain_text("First")
    expect(other.locator("#title")).to_have_text("Second")
    assert read_corrections(library / "trip").title == "First"
    other.locator("#title").click()
    press(other, "Enter")
    assert read_corrections(library / "trip").title == "Second"


@pytest.mark.skipif(not faces.is_installed(), reason="needs the faces extra")
def test_a_face_is_found_and_named(visit, fake):
    fake.faces["0.jpg"] = (faces.Face(Box(0.5, 0.5, 0.4, 0.4), 200, tuple(encoding(1))),)
    page = visit("misc")
    settled(page, page.locator("#find-faces").click)
    retype(page, "[data-what=name]", "Ana")
    assert [person.name for person in people.known()] == ["Ana"]


def test_an_album_is_previewed_and_written_at_phone_width(visit, library):
    page = visit("trip")
    page.set_viewport_size({"width": 360, "height": 700})
    retype(page, "#title", "Our days off" + "w" * 60)
    tile(page, "1.jpg").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("#tools").bounding_box()["x"] >= 0
    page.keyboard.press("w")
    expect(page.frame_locator("iframe").locator("h1")).to_contain_text("Our days off")
    page.get_by_role("button", name="Write this album").click()
    expect(page.locator("#report")).to_contain_text("Created")
    assert "Our days off" in (library / "trip/album-caption.html").read_text()


def test_the_command_prints_an_address_on_loopback_and_stops_at_ctrl_c(tmp_path, browser):
    command = [sys.executable, "-m", "album_caption", "review", tmp_path, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            page = browser.new_page()
            page.goto(address)
            expect(page.get_by_role("alert")).to_contain_text("no photos")
            page.close()
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=30)[1]
