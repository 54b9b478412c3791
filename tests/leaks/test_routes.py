"""The ways to a leak that the random libraries seldom or never take."""

from dataclasses import replace

import pytest

from album_caption import describe
from album_caption.album import Candidate, Vote
from album_caption.facts import Basis, Occasion, Source
from album_caption.publishing import Writer
from album_caption.story.audience import Audience
from album_caption.story.telling import tell
from tests.export.albums import cli, published, shoot
from tests.making import START, regions, save

PUBLIC = Audience(withholds_people=True, people=frozenset(["Rose Quiroga"]), towns=frozenset(["Reading", "New York"]))


@pytest.mark.parametrize(
    ("said", "is_used"),
    [
        ("A sign for Reading.", False),
        ("A cake that says Rose.", False),
        ("A quiroga family dinner.", False),
        ("A taxi in New York.", False),
        ("A girl reading beside a rose.", True),
    ],
)
def test_a_caption_that_names_a_secret_gives_way_to_the_next(tmp_path, said, is_used):
    album = describe(shoot(tmp_path, "a.jpg"))
    candidates = tuple(Candidate(text, -1.0, 0.0, 1.0, 0.0) for text in (said, "A street."))
    key = replace(album.key_photos[0], candidates=candidates, draft=said)
    told = tell(replace(album, events=(replace(album.events[0], key_photos=(key,)),)), PUBLIC)
    assert (told.key_photos[0].caption == "A street.", said in repr(told)) == (not is_used, is_used)


def test_the_owners_own_class_is_not_published_if_it_is_named_after_a_person(tmp_path):
    folder = shoot(tmp_path / "x", "a.jpg")
    (folder / "a.xmp").write_text(regions(("Anabel", 0.5, 0.5)))
    album = describe(folder)
    occasion = Occasion("riding", "Riding", "Anabel's riding", Basis(Source.PIXELS))
    facts = {"occasion": occasion, "vote": Vote("anabel_riding", 0.9, (("anabel_riding", 0.9), ("zoo", 0.1)))}
    album = replace(album, events=(replace(album.events[0], **facts),), **facts)
    Writer(["html"], tmp_path / "out", explain=True).write(album)
    assert ("zoo" in published(tmp_path / "out"), "anabel" in published(tmp_path / "out")) == (True, False)


@pytest.mark.parametrize(
    ("position", "home", "named"),
    [
        (None, [], ["trevi", "rome"]),
        (None, ["Rome"], ["trevi"]),
        ((41.9, 12.48), ["Rome"], []),
        ((41.9, 12.48), ["Lisbon"], ["trevi", "rome"]),
    ],
)
def test_a_landmark_is_public_if_the_pictures_alone_name_it(tmp_path, position, home, named):
    for minute, shows in enumerate(["a dome", "a fountain", "a dog", "a cake"]):
        save(tmp_path / f"x/{minute}.jpg", taken=START.replace(minute=minute), position=position, shows=shows)
    album = describe(tmp_path / "x")
    assert {"Trevi Fountain", "Rome"} <= set(album.tags)
    Writer(["sigal"], tmp_path / "out", home=home).write(album)
    assert [word for word in ("trevi", "rome") if word in published(tmp_path / "out")] == named


def test_no_names_still_withholds_the_names_of_the_other_albums(tmp_path):
    shoot(tmp_path / "library/Anabel at five", "a.jpg")
    (shoot(tmp_path / "library/b", "a.jpg") / "a.xmp").write_text(regions(("Anabel", 0.5, 0.5)))
    options = ["--by=folder", "--no-names", "--write=html", "--out", tmp_path / "out"]
    assert cli("describe", tmp_path / "library", *options) == 0
    assert "anabel" not in published(tmp_path / "out")


def test_a_hide_tells_of_a_gallery_in_place_whose_build_would_publish_the_photo(tmp_path, capsys):
    folder = shoot(tmp_path / "x", "a.jpg", "b.jpg")
    assert cli("describe", folder, "--write=sigal") == cli("describe", folder, "--write=html") == 0
    assert "would publish" not in capsys.readouterr().err
    assert cli("describe", folder, "--hide=a.jpg", "--remember") == 0
    assert "would publish a photo that is now hidden" in capsys.readouterr().err
    assert (folder / "index.md").exists()
