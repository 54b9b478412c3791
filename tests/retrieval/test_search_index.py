"""The index and the ranking, with a stand-in for the encoder that embeds a photo's few pixels."""

import json
import os
import shutil
import sys

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from album_caption import AlbumCaptionError, Session, Skipped, describe
from album_caption.api.search import search, similar
from album_caption.cache import Cache
from album_caption.models.embeddings import Embedding
from album_caption.photos.media import read_photo_frames
from album_caption.retrieval import meaning
from album_caption.vectors import unit
from tests.fake_models import FakeModels
from tests.making import WEIGHTS, imported_by, run, save

RED, ORANGE, GREEN, BLUE = (250, 0, 0), (250, 90, 0), (0, 250, 0), (0, 0, 250)
AXES = np.random.default_rng(0).normal(size=(3, 768)) / 768**0.5


def paint(path, colour, **tags):
    return save(path, Image.new("RGB", (32, 24), colour), **tags)


def film(path, colour):
    with av.open(path, "w") as container:
        stream = container.add_stream("mpeg4", rate=4, width=32, height=24)
        container.mux(stream.encode(av.VideoFrame.from_image(Image.new("RGB", (32, 24), colour))))
        container.mux(stream.encode())
    return path


class ColourModels(FakeModels):
    """Embeds a photo by its mean colour, and the names of the three primary colours."""

    def __init__(self):
        super().__init__()
        self.seen = []

    def embed_photos(self, photos):
        def embed(photo, _):
            self.seen.append(photo.file)
            colour = np.asarray(read_photo_frames(photo, 8)[0]).mean((0, 1))
            return Embedding(unit(WEIGHTS.centre + colour / 500 @ AXES).astype("<f2"), 1.0, np.zeros(64, "<f2"))

        return self._each("embed_photos", photos, embed)

    def embed_queries(self, texts):
        return (AXES[["red", "green", "blue"].index(text)].astype("<f2") for text in texts)


@pytest.fixture
def seen(fake, monkeypatch):
    """The files that the encoder was shown."""
    models = ColourModels()
    monkeypatch.setattr(Session, "uncached_models", lambda session, machine: models)
    return models.seen


@pytest.fixture
def library(tmp_path, monkeypatch, seen):
    monkeypatch.chdir(tmp_path)
    colours = {
        "warm/red": RED,
        "warm/orange": ORANGE,
        "cool/green": GREEN,
        "cool/deep/blue": BLUE,
        "pink": (250, 0, 99),
    }
    for name, colour in colours.items():
        paint(tmp_path / f"lib/{name}.png", colour)
    return tmp_path / "lib"


def files(result):
    return [match.file for match in result.matches]


def like(path, **given):
    return files(next(similar(path, "lib", **given)))


def test_matches_come_best_first_and_are_named_as_reached(library):
    result = search("blue", "lib", top=2)
    assert files(result) == ["lib/cool/deep/blue.png", "lib/pink.png"]
    assert result.matches[0].score > result.matches[1].score


def test_a_photo_finds_its_copies_but_not_itself(library, tmp_path):
    shutil.copy(library / "warm/red.png", library / "warm/red again.png")
    (tmp_path / "link").symlink_to(library)
    (result,) = similar("link/warm/red.png", "lib")
    assert (result.matches[0].file, result.matches[0].score) == ("lib/warm/red again.png", 1)
    assert len(result.matches) == 5


def test_added_changed_moved_and_deleted_files_are_noticed_and_only_new_pixels_embedded(library, seen):
    search("red", "lib")
    seen.clear()
    (library / "cool").rename(library / "cold")
    (library / "warm/orange.png").unlink()
    paint(library / "warm/new.png", (0, 99, 250))
    os.utime(paint(library / "pink.png", (0, 200, 0)), (0, 0))
    assert set(files(search("green", "lib", top=2))) == {"lib/cold/green.png", "lib/pink.png"}
    assert sorted(seen) == ["pink.png", "warm/new.png"]
    assert set(files(search("red", "lib"))) == {f"lib/{p.relative_to(library)}" for p in library.rglob("*.png")}


def test_photos_embedded_for_describe_are_not_embedded_again(library, seen):
    describe(library)
    seen.clear()
    assert (len(like("lib/pink.png")), seen) == (4, [])


def test_an_updated_index_ranks_as_a_fresh_one(library):
    search("red", "lib")
    (library / "warm/red.png").rename(library / "cool/red.png")
    updated = list(similar("lib/pink.png", "lib"))
    Cache().prune(0)
    assert Cache().counts() == {}
    assert list(similar("lib/pink.png", "lib")) == updated
    assert Cache().counts()["index"] == 4


def test_an_unchanged_folder_is_not_read_again_even_as_a_library_of_its_own(library, monkeypatch):
    search("red", "lib")
    monkeypatch.setattr("album_caption.retrieval.indexing.read_photos", None)
    assert files(search("blue", "lib/cool")) == ["lib/cool/deep/blue.png", "lib/cool/green.png"]


def test_exclusions_hold_for_files_that_were_indexed_before(library):
    search("red", "lib")
    (library / "album-caption.toml").write_text('exclude = ["cool", "red*"]')
    assert set(files(search("red", "lib"))) == {"lib/warm/orange.png", "lib/pink.png"}


def test_albums_are_the_folders_that_hold_photos(library):
    assert files(search("blue", "lib", find="albums"))[:2] == ["lib/cool/deep", "lib"]
    assert like("lib/warm")[0] == "lib"
    assert set(like("lib/cool")) == {"lib", "lib/warm", "lib/cool/deep"}
    assert like("lib/warm", find="files")[0] == "lib/pink.png"
    assert like("lib/pink.png", find="albums")[0] == "lib/warm"


def test_videos_are_found_but_not_those_of_live_photos(library):
    film(library / "warm/clip.mp4", (0, 0, 200))
    film(library / "warm/red.mov", RED)
    assert files(search("red", "lib", find="videos")) == ["lib/warm/clip.mp4"]
    assert "lib/warm/clip.mp4" not in files(search("blue", "lib", find="photos"))
    assert like("lib/warm/clip.mp4")[0] == "lib/cool/deep/blue.png"


def test_a_file_is_searched_once_it_can_be_read(library, monkeypatch):
    film(library / "clip.mp4", BLUE)
    with monkeypatch.context() as without:
        without.setitem(sys.modules, "av", None)
        for _ in range(2):
            (skipped,) = search("blue", "lib").skipped
            assert (skipped.file, "extra 'video'" in skipped.reason) == ("lib/clip.mp4", True)
    assert files(search("blue", "lib", find="videos")) == ["lib/clip.mp4"]


def test_one_bad_example_does_not_stop_the_next(library, tmp_path):
    (tmp_path / "bad.jpg").write_text("not a photo")
    (tmp_path / "empty").mkdir()
    bad, empty, good = similar(["bad.jpg", "empty", "lib/pink.png"], "lib")
    assert (bad.file, empty, len(good.matches)) == ("bad.jpg", Skipped("empty", "no readable photos in it"), 4)


def test_a_library_of_one_photo_has_no_match_for_it(library):
    assert files(next(similar("lib/cool/deep/blue.png", "lib/cool/deep"))) == []


@pytest.mark.parametrize(
    ("text", "folder", "options", "message"),
    [
        (" \udce9", "lib", {}, "give a few words"),
        ("red", "lib", {"top": 0}, "top must be"),
        ("red", "lib", {"find": "cats"}, "find must be files or"),
        ("red", "nowhere", {}, "no such folder: nowhere"),
        ("red", "lib", {"exclude": "*.png"}, "no photos in lib"),
    ],
)
def test_bad_requests_are_explained(library, text, folder, options, message):
    with pytest.raises(AlbumCaptionError, match=message):
        search(text, folder, **options)


def test_photos_past_the_shortlist_follow_it_in_their_plain_order(library, monkeypatch):
    monkeypatch.setattr(meaning, "SHORTLIST", 2)
    found = like("lib/warm/red.png")
    assert set(found[:2]) == {"lib/warm/orange.png", "lib/pink.png"}
    assert len(found) == 4


@given(st.integers(1, 30), st.integers(0, 99))
def test_reranking_ignores_order_and_gives_only_a_copy_full_marks(count, seed):
    dice = np.random.default_rng(seed)
    vectors = unit(dice.normal(size=(count, 64)) + 1)
    scores, order = meaning.rerank(vectors[0], vectors), dice.permutation(count)
    assert meaning.rerank(vectors[0], vectors[order]) == pytest.approx(scores[order])
    assert scores[0] == pytest.approx(1, abs=0.02)
    assert scores.argmax() == 0


def test_similar_on_an_indexed_photo_loads_no_model_and_no_extra(library):
    expected = like("lib/pink.png", top=2)
    modules, result = imported_by("similar", "lib/pink.png", "--in", "lib", "--top", 2, "--format", "json")
    printed = json.loads(result.stdout)
    assert (printed["query"], [match["file"] for match in printed["matches"]]) == ("lib/pink.png", expected)
    assert set(printed["matches"][0]) == {"file", "score"}
    assert not modules & {"torch", "transformers", "tokenizers", "cv2", "faiss"}


def test_the_command_names_what_it_left_out(library):
    for number in range(7):
        (library / f"bad{number}.jpg").write_text("not a photo")
    like("lib/pink.png")
    result = run("similar", library / "pink.png", library / "warm", "gone.jpg", "--in", library, "--top", 1)
    assert result.returncode == 1
    assert result.stdout.splitlines()[::2] == [f"{library}/pink.png:", f"{library}/warm:"]
    assert (result.stderr.count("not a photo"), "skipped 2 more" in result.stderr) == (5, True)
    assert "no such file or folder: gone.jpg" in result.stderr
