"""Hidden and rejected photos come out of no command that looks through a library."""

import shutil
from pathlib import Path

import pytest

import album_caption
from album_caption import AlbumCaptionError
from album_caption.hiding.remembering import remember
from album_caption.options import Options
from tests.making import START, save, xmp

REJECTION = xmp(attributes='xmp:Rating="-1"')
SECRET = "trip/day1/secret.jpg"
SCOPES = (".", "trip", "trip/day1")
WAYS = {
    "hidden from above": lambda library: remember(library, Options(hide=SECRET)),
    "hidden in its folder": lambda library: remember(library / "trip/day1", Options(hide="secret.jpg")),
    "hidden by hand": lambda library: (library / "trip/album-caption.toml").write_text('hide = ["day1/secret.jpg"]'),
    "rejected": lambda library: (library / SECRET).with_suffix(".xmp").write_text(REJECTION),
    "under a broken sidecar": lambda library: (library / SECRET).with_suffix(".xmp").write_text("<x:xmpmeta"),
}


def keyword(word):
    return xmp(f"<dc:subject><rdf:Bag><rdf:li>{word}</rdf:li></rdf:Bag></dc:subject>")


@pytest.fixture
def library(tmp_path, fake):
    for folder in ("trip/day1", "trip/day2", "home"):
        for name in ("a", "b"):
            path = save(tmp_path / "library" / folder / f"{name}.jpg", taken=START, shows="snow")
            path.with_suffix(".xmp").write_text(keyword("snow"))
    secret = save(tmp_path / "library" / SECRET, taken=START.replace(year=2011), shows="a wedding")
    secret.with_suffix(".xmp").write_text(keyword("wedding"))
    return tmp_path / "library"


def rename_secret(library):
    for suffix in (".jpg", ".xmp"):
        (library / SECRET).with_suffix(suffix).rename(library / f"trip/day1/secret renamed{suffix}")


def found_in(library, scope):
    """The files that `search` and `similar` give."""
    results = [album_caption.search("a wedding", library / scope, top=99)]
    for by in ("meaning", "objects"):
        results += album_caption.similar(library / "home/a.jpg", library / scope, by=by, top=99)
    return {Path(match.file).name for result in results for match in result.matches}


@pytest.mark.parametrize("way", WAYS)
def test_it_leaves_an_index_that_is_cached_and_stays_out_after_a_rename(library, way, fake):
    assert all("secret.jpg" in found_in(library, scope) for scope in SCOPES)
    embedded = fake.computed["embed_photos"]
    WAYS[way](library)
    assert [found_in(library, scope) for scope in SCOPES] == [{"a.jpg", "b.jpg"}] * 3
    rename_secret(library)
    assert [found_in(library, scope) for scope in SCOPES] == [{"a.jpg", "b.jpg"}] * 3
    assert fake.computed["embed_photos"] == embedded


@pytest.mark.parametrize("way", WAYS)
def test_it_is_no_interest(library, way):
    def years():
        return [[period.year for period in album_caption.interests(library / scope)] for scope in SCOPES]

    assert years() == [[None, 2011, 2019]] * 3
    WAYS[way](library)
    assert years() == [[None, 2019]] * 3
    rename_secret(library)
    assert years() == [[None, 2019]] * 3


@pytest.mark.parametrize("way", WAYS)
def test_an_album_of_nothing_else_is_neither_found_nor_recommended(library, way):
    def albums():
        names = {result.album for result in album_caption.recommend(library, "home")}
        names |= {match.file for match in album_caption.search("snow", library, find="albums").matches}
        return {Path(name).name for name in names}

    for name in ("a.jpg", "b.jpg"):
        (library / "trip/day1" / name).unlink()
    assert albums() == {"home", "day1", "day2"}
    WAYS[way](library)
    assert albums() == {"home", "day2"}
    rename_secret(library)
    assert albums() == {"home", "day2"}
    assert album_caption.recommend(library / "trip", "day2") == []
    with pytest.raises(AlbumCaptionError, match=r"every photo in .* is hidden"):
        album_caption.search("snow", library / "trip/day1")


@pytest.mark.parametrize("way", ["hidden from above", "rejected"])
def test_it_teaches_no_tag_and_gets_none(library, way, tmp_path):
    def suggested(source):
        return {Path(result.file).name for result in album_caption.suggest_tags(source, tmp_path / "tagger")}

    WAYS[way](library)
    rename_secret(library)
    assert album_caption.learn_tags(library, tmp_path / "tagger").tags == {"snow": 6}
    (tmp_path / "list.csv").write_text("file\nlibrary/home/a.jpg\nlibrary/trip/day1/secret renamed.jpg\n")
    assert [suggested(library / scope) for scope in SCOPES] == [{"a.jpg", "b.jpg"}] * 3
    assert suggested(tmp_path / "list.csv") == {"a.jpg"}
    with pytest.raises(AlbumCaptionError, match="is hidden"):
        suggested(library / "trip/day1/secret renamed.jpg")


def test_a_rejection_holds_for_a_copy_and_an_edit_until_the_photo_is_pinned(library):
    shutil.copy(library / SECRET, library / "home/secret copy.jpg")
    save(library / "trip/day1/secret-edited.jpg", taken=START.replace(year=2011))
    assert len(found_in(library, ".")) == 5
    WAYS["rejected"](library)
    assert found_in(library, ".") == {"a.jpg", "b.jpg"}
    remember(library, Options(pin=SECRET))
    assert "secret.jpg" in found_in(library, ".")
