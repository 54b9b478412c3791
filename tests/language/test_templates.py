"""The user's own wording, with `--templates`."""

import re
from datetime import timedelta

import pytest

from album_caption import AlbumCaptionError, describe
from album_caption.bundled import RESOURCES
from tests.fake_albums import shoot
from tests.making import LISBON, PORTO, START


@pytest.fixture
def worded(albums, tmp_path):
    def worded(templates, encoding="utf-8"):
        (tmp_path / "t.toml").write_text(templates, encoding=encoding)
        return describe(albums, templates=tmp_path / "t.toml")

    shoot(albums, *["wedding", "wedding, bouquet", "wedding cake"] * 2, position=LISBON)
    return worded


def test_a_file_changes_only_what_it_has_a_template_for(albums, worded):
    album = worded('title = "{% if when %}{{ when }}: {% endif %}{{ name or what }} {{ where }}"', "utf-16")
    assert (album.title, album.description) == ("June 2019: Wedding in Lisbon", describe(albums).description)


def test_the_example_file_works(albums, worded):
    album = worded((RESOURCES / "templates.toml").read_text())
    assert album.description == f"{describe(albums).description} (6 photos.)"
    assert album.events[0].description.startswith("A wedding in Lisbon on 15 June 2019, with ")


def test_an_opening_comes_before_our_description(albums, worded):
    album = worded('opening = "from {{ occasion }} {{ where }} {{ when }} ."')
    assert album.description == f"From a wedding in Lisbon on 15 June 2019. {describe(albums).description}"


def test_a_description_can_be_worded_in_parts(albums, worded):
    parts = """
        opening = "Hello."
        scenes = "{{ 'They' if opened else 'The photos' }} show {{ scenes[0] }}{{ ' first' if timed }}."
        step = "{{ step }} {{ where }}: {{ scenes[0] }}{{ ', at last' if last }}."
        themes = "Also {{ themes | series }}."
    """
    assert re.fullmatch(r"Hello\. They show [\w ]+\. Also [\w ]+\.", worded(parts).description)
    shoot(albums, *["tram", "tram", "pizza"] * 2, start=START + timedelta(days=1), position=PORTO)
    assert re.match(r"Hello\. 0 in Lisbon: [\w ]+\. 1 in Porto: \w+, at last\. Also ", worded(parts).description)


@pytest.mark.parametrize("bad", ['title = "{{ what.__class__.__mro__ }}"', 'title = "{{ wat }}"', 'titel = "x"', "a ="])
def test_a_bad_file_is_an_error_that_names_it(worded, bad):
    with pytest.raises(AlbumCaptionError, match=r"t\.toml"):
        worded(bad)
