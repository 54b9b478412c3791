"""The crawl's pure functions. Nothing here opens a connection."""

import time
from email.utils import formatdate
from io import BytesIO

import pytest
from httpx import URL
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from album_caption.bundled import RESOURCES
from album_caption.classes.crawl.commons import COMMONS
from album_caption.classes.crawl.pictures import SAME_BITS, SeenHashes, read_picture
from album_caption.classes.crawl.service import search_terms, without_html
from album_caption.classes.crawl.web import is_allowed, retry_after
from album_caption.errors import UnreadableError


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://upload.wikimedia.org/a.jpg", True),
        ("https://thumb.wikimedia.org:443/a.jpg", True),
        ("http://upload.wikimedia.org/a.jpg", False),
        ("http://commons.wikimedia.org/a.jpg", False),
        ("https://upload.wikimedia.org:8443/a.jpg", False),
        ("https://notwikimedia.org/a.jpg", False),
        ("https://wikimedia.org.example/a.jpg", False),
        ("https://upload.wikimedia.org@other.example/a.jpg", False),
        ("https://127.0.0.1/a.jpg", False),
        ("file:///a.jpg", False),
        ("/a.jpg", False),
    ],
)
def test_downloads_stay_within_the_service(url, expected):
    assert is_allowed(URL(url), URL(COMMONS.endpoint), COMMONS.domains) is expected


def test_a_named_endpoint_allows_only_its_own_host():
    urls = ["http://mirror.example:81/a", "https://mirror.example/a", "ftp://mirror.example/a", COMMONS.endpoint]
    assert [is_allowed(URL(url), URL("http://mirror.example/api"), ()) for url in urls] == [True, True, False, False]


def test_retry_after_is_seconds_or_a_date():
    assert [retry_after({"retry-after": value}) for value in ("12", "soon", "", "-1")] == [12, 0, 0, 0]
    assert retry_after({"retry-after": formatdate(time.time() + 600, usegmt=True)}) == pytest.approx(600, abs=30)


def test_search_words_hold_no_operators():
    assert search_terms('"Hip-hop" -jam NOT insource:/a*/ St. Mary\'s') == "hip-hop jam not insource /a / st. mary's"


@given(st.lists(st.sampled_from(["<p>", "</div>", "</html>", "<style>", "<!--", "&#0;", "&#27;", "<br>"]) | st.text()))
def test_any_markup_gives_one_printable_line(parts):
    text = without_html("".join(parts))
    assert not any(character < " " for character in text)
    assert text.encode().decode() == text


@given(st.sets(st.integers(0, 255), max_size=2 * SAME_BITS))
def test_the_index_of_patterns_agrees_with_a_plain_comparison(flipped):
    patterns, pattern = SeenHashes(), int("5a" * 32, 16)
    patterns.add(pattern)
    assert (pattern ^ sum(1 << bit for bit in flipped) in patterns) == (len(flipped) <= SAME_BITS)


def saved(image, kind="JPEG"):
    image.save(data := BytesIO(), kind)
    return data.getvalue()


def test_a_smaller_copy_of_a_real_photo_is_known_and_another_photo_is_not():
    patterns = SeenHashes()
    for path in sorted((RESOURCES / "sample").glob("*.jpg"))[:6]:
        with Image.open(path) as image:
            whole, half = read_picture(saved(image)), read_picture(saved(image.reduce(2)))
        assert whole.dhash not in patterns
        patterns.add(whole.dhash)
        assert half.dhash in patterns


def test_plain_pictures_are_not_taken_for_each_other():
    patterns = SeenHashes()
    patterns.add(read_picture(saved(Image.new("RGB", (99, 99), "red"))).dhash)
    assert read_picture(saved(Image.new("RGB", (99, 99), "blue"))).dhash not in patterns


def test_a_small_file_with_too_many_pixels_is_refused():
    with pytest.raises(UnreadableError, match="7000 by 7000"):
        read_picture(saved(Image.new("1", (7000, 7000)), "PNG"))


def test_a_16_bit_download_keeps_its_brightness():
    picture = read_picture(saved(Image.new("I;16", (64, 64), 100 * 257), "PNG"))
    assert Image.open(BytesIO(picture.jpeg)).getpixel((9, 9)) == pytest.approx((100,) * 3, abs=2)
