"""The whole method through the Python API, with the real models."""

import shutil

import pytest
from PIL import Image

from album_caption import AlbumCaptionError, Options, describe, describe_trips, find_events
from album_caption.models import faces
from album_caption.session import SHARED
from album_caption.hiding.remembering import remember
from tests.making import FILES, PARIS, START, save, xmp

pytestmark = pytest.mark.models


def captions(album):
    return [key.caption for key in album.key_photos]


@pytest.fixture
def computed(monkeypatch, tmp_path):
    """An empty cache, and how many photos each vision tower was given."""
    monkeypatch.setenv("ALBUM_CAPTION_CACHE", str(tmp_path / "cache"))
    loader, counts = SHARED.models(Options()).loader, {"embed": 0, "see": 0}
    for model, name in ((loader.photo_encoder, "embed"), (loader.captioner, "see")):

        def counting(pixels, name=name, run=getattr(model, name)):  # noqa: B008
            counts[name] += len(pixels)
            return run(pixels)

        monkeypatch.setattr(model, name, counting)
    return counts


def test_the_sample_album_is_described_and_left_untouched(sample):
    before = {path: path.read_bytes() for path in sample.iterdir()}
    album = describe(sample)
    assert album.title == "Nature trip in Santa Cruz, June 2019"
    assert [(len(event.photos), event.vote.name) for event in album.events][:2] == [(6, "nature_trip"), (3, "beach")]
    assert all(event.key_photos and event.description for event in album.events)
    assert "IMG_0005.jpg" not in [key.file for key in album.key_photos]
    assert album.description.index("nature trip") < album.description.index("beach")
    assert {"nature trip", "beach", "Santa Cruz"} <= set(album.tags)
    assert {path: path.read_bytes() for path in sample.iterdir()} == before


def test_boost_zero_gives_the_drafts(sample):
    plain = describe(sample, Options(boost=0))
    assert captions(plain) == [key.draft for key in describe(sample).key_photos]


def test_an_undated_album_with_a_broken_file_works(tmp_path):
    for name in ("astronaut.jpg", "cat.jpg", "coffee.jpg"):
        shutil.copy(FILES / name, tmp_path)
    (tmp_path / "cut.jpg").write_bytes((FILES / "cat.jpg").read_bytes()[:6000])
    album = describe(tmp_path, key_photos=3)
    assert (album.vote.name, album.events[0].start, len(album.key_photos)) == ("unknown", None, 3)
    assert [(item.file, "truncated" in item.reason) for item in album.skipped] == [("cut.jpg", True)]
    assert [key.faces for key in album.key_photos] == ([1, 0, 0] if faces.is_installed() else [None] * 3)


def test_a_wrong_class_is_obeyed_but_brings_no_cake(sample):
    album = describe(sample, class_name="Birthday", keywords=["Ana"])
    assert album.title.startswith("Birthday in Santa Cruz")
    assert album.tags[:2] == ("Ana", "birthday")
    assert not any(word in caption.lower() for caption in captions(album) for word in ("cake", "birthday", "ana "))
    with pytest.raises(AlbumCaptionError, match="did you mean birthday"):
        describe(sample, class_name="birtday")


def test_the_owners_keyword_goes_to_the_photo_that_shows_it(sample):
    album = describe(sample, keywords=["espresso"], key_photos=11)
    assert [key.file for key in album.key_photos if "espresso" in [k.word for k in key.keywords]] == ["IMG_0011.jpg"]


def test_pins_and_hides_are_obeyed_remembered_and_checked(sample, monkeypatch):
    usual = describe(sample)
    monkeypatch.chdir(sample.parent)
    remember(sample, {"pin": ("photos/IMG_0005.jpg", usual.cover)})
    remember(sample, {"hide": (usual.cover,)})
    monkeypatch.chdir(sample)
    files = [key.file for key in describe(sample, hide="img_0011.JPG").key_photos]
    assert ("IMG_0005.jpg" in files, usual.cover in files, "IMG_0011.jpg" in files) == (True, False, False)
    assert "coffee" not in describe(sample, hide="IMG_0011.jpg").description
    with pytest.raises(AlbumCaptionError, match="no photo IMG_11"):
        describe(sample, hide="IMG_11.jpg")


def test_rejected_photos_and_those_hidden_in_a_subfolder_leave_no_trace_in_the_text(sample):
    usual = describe(sample)
    for number in range(20):
        path = save(sample / f"paris/{number}.jpg", taken=START.replace(month=8, minute=number), position=PARIS)
        path.with_suffix(".xmp").write_text(xmp(attributes=f'xmp:Rating="{-(number % 2)}"'))
    (sample / "paris/album-caption.toml").write_text(f"hide = {[f'{n}.jpg' for n in range(0, 20, 2)]}")
    for album in (describe(sample), describe(sample, hide=sample / "paris")):
        assert (album.title, album.description, len(album.skipped)) == (usual.title, usual.description, 20)


def test_only_new_work_is_computed(sample, computed):
    first = describe(sample, key_photos=3)
    assert computed["embed"] <= 12
    assert 3 <= computed["see"] <= 3 + 6

    computed.update(embed=0, see=0)
    moved = describe(sample.rename(sample.with_name("pictures")), key_photos=3)
    assert (moved.events, moved.description, computed) == (first.events, first.description, {"embed": 0, "see": 0})

    save(moved.folder / "new.jpg", Image.open(FILES / "cat.jpg"), taken=START.replace(hour=10))
    describe(moved.folder, key_photos=3)
    assert computed["embed"] == 1
    assert computed["see"] <= 3


def test_a_bursts_twins_are_embedded_once(tmp_path, computed):
    cat = Image.open(FILES / "cat.jpg")
    for second in range(3):
        save(tmp_path / f"burst/{second}.jpg", cat.point(lambda v, s=second: v + s), taken=START.replace(second=second))
    assert len(describe(tmp_path / "burst", key_photos=3).key_photos) == 1
    assert computed["embed"] == 1


def test_a_photo_that_vanishes_midway_is_skipped(sample, computed, monkeypatch):
    models = SHARED.models(Options())
    look = models.look

    def look_then_lose(photos):
        seen = look(photos)
        (sample / "IMG_0011.jpg").unlink(missing_ok=True)
        return seen

    monkeypatch.setattr(models, "look", look_then_lose)
    album = describe(sample, key_photos=11, boost=0, faces=False)
    assert [item.file for item in album.skipped] == ["IMG_0011.jpg"]


def test_a_dump_becomes_one_album_for_each_trip(sample):
    save(sample / "later.jpg", Image.open(FILES / "cat.jpg"), taken=START.replace(month=9))
    trip, later = describe_trips(sample)
    assert (trip.title, len(later.photos)) == ("Nature trip in Santa Cruz, June 2019", 1)
    assert [event.id for event in trip.events + later.events] == [event.id for event in find_events(sample).events]
    assert later.events[0].trip == 2
    assert later.title.endswith("September 2019")
