"""The web page and the index, in real Chromium."""

import base64
import io
import re
from datetime import timedelta

import pytest
from PIL import Image

from album_caption.publishing import Writer
from tests.export.albums import HOSTILE, described, shoot, write
from tests.making import LISBON, START, exif, marked, red_corner, save, xmp

CAPTIONS = {"a.jpg": "A cake.", "b.jpg": HOSTILE, "c.jpg": "A dog."}


@pytest.fixture
def visit(browser):
    """Opens a file offline. Any other request, error or alert fails the test."""
    context, trouble = browser.new_context(offline=True), []
    page = context.new_page()
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    for event in ("pageerror", "console"):
        page.on(event, lambda problem: trouble.append(problem))
    yield lambda path: page.goto(path.as_uri()) and page
    context.close()
    assert trouble == []


@pytest.fixture
def album(tmp_path):
    shoot(tmp_path, "a.jpg", "b.jpg")
    save(tmp_path / "c.jpg", marked(1500, 500), taken=START + timedelta(days=1))
    return described(tmp_path, CAPTIONS, title=HOSTILE, description=HOSTILE + "w" * 200, tags=(HOSTILE, "cake"))


def test_the_page_shows_everything_as_text_and_needs_no_other_file(album, visit):
    write(album, "html")
    page = visit(album.folder / "album-caption.html")
    assert (page.title(), page.text_content("h1"), page.text_content(".story")) == (HOSTILE, HOSTILE, album.description)
    assert page.locator(".tags li").all_text_contents() == list(album.tags)
    assert page.locator(".timeline .when").all_text_contents()[1] == "16 June 2019, 09:00 · 1 photo"
    shown = page.evaluate("[...document.images].map(image => image.naturalWidth && image.alt)")
    assert shown == ["A cake.", *CAPTIONS.values()]
    assert not page.locator("svg").count()
    page.click("figure button")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("dialog[open]") == HOSTILE


def test_the_page_fits_a_phone_and_is_dark_on_screen_only(album, visit):
    write(album, "html", explain=True)
    page = visit(album.folder / "album-caption.html")
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    def is_dark(**media):
        page.emulate_media(**media)
        return int(re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0]) < 128

    assert [is_dark(color_scheme="light"), is_dark(color_scheme="dark"), is_dark(media="print")] == [False, True, False]


def test_explain_plots_the_pauses_on_either_side_of_the_cut(album, visit):
    write(album, "html", explain=True)
    page = visit(album.folder / "album-caption.html")
    heights = [
        page.locator(f"svg .{part}").evaluate("path => path.getBBox().y") for part in ("between", "cut", "within")
    ]
    assert 0 < heights[0] < heights[1] < heights[2]


def test_pictures_are_upright_and_carry_no_metadata(tmp_path):
    tags = exif(START, position=LISBON, orientation=6)
    marked().rotate(90, expand=True).save(tmp_path / "a.jpg", exif=tags, xmp=xmp().encode(), comment=b"Secret")
    write(described(tmp_path), "html")
    pictures = re.findall(r"(?:base64,|\"picture\": \")([\w+/=]+)", (tmp_path / "album-caption.html").read_text())
    assert len(pictures) == 3
    for image in (Image.open(io.BytesIO(base64.b64decode(data))) for data in pictures):
        assert (red_corner(image), [name for name, _ in image.applist]) == ("top left", ["APP0"])


@pytest.mark.parametrize("out", [None, "site"])
def test_the_index_filters_the_albums_and_links_to_them(tmp_path, visit, out):
    writer = Writer(["html"], out and tmp_path / out, by="folder")
    for name, title in (("javascript:alert(1) #?%<b>", HOSTILE), ("b", "Café")):
        writer.write(described(shoot(tmp_path / name, "a.jpg"), title=title), tmp_path)
    (index,) = writer.finish()
    page = visit(index.path)
    for words, titles in (("CAFE 2019", ["Café"]), ("zoo", []), ("script", [HOSTILE])):
        page.fill("input", words)
        assert page.locator("h2:visible").all_text_contents() == titles
    page.click("a:visible")
    assert page.text_content("h1") == HOSTILE


def test_the_index_lists_earlier_runs_and_spares_a_persons_own(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("Mine.")
    for title in ("First", "Second"):
        writer = Writer(["html"], tmp_path / "site")
        writer.write(described(shoot(tmp_path / title, "a.jpg"), title=title))
        written = writer.finish()
    assert re.findall("<h2.*>(.*)</h2>", written[0].path.read_text()) == ["Second", "First"]
    assert (tmp_path / "site/index.html").read_text() == "Mine."
