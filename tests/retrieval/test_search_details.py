import shutil
import sys

import av
import numpy as np
import pytest
from PIL import Image, ImageEnhance

from album_caption import AlbumCaptionError, Options, Session
from album_caption.api.search import similar
from album_caption.bundled import RESOURCES
from album_caption.retrieval import sift
from album_caption.retrieval.details import WORDS, Details
from album_caption.retrieval.indexing import open_index
from tests.making import FILES, imported_by

EDITS = {
    "cropped": lambda image: image.crop((image.width // 3, image.height // 4, image.width, image.height)),
    "shrunk": lambda image: image.reduce(2),
    "turned": lambda image: image.rotate(130, Image.Resampling.BICUBIC, expand=True),
    "grey and dark": lambda image: ImageEnhance.Brightness(image.convert("L")).enhance(0.5),
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = shutil.copytree(RESOURCES / "sample", tmp_path_factory.mktemp("library") / "photos")
    (folder / "others").mkdir()
    shutil.copy(FILES / "cat.jpg", folder / "others")
    Image.new("RGB", (64, 64), "white").save(folder / "blank.png")
    with av.open(folder / "clip.mp4", "w") as container:
        stream = container.add_stream("mpeg4", rate=1, width=320, height=320, gop_size=1, bit_rate=10**6)
        for name in ("astronaut.jpg", "coffee.jpg", "coffee.jpg"):
            container.mux(stream.encode(av.VideoFrame.from_image(Image.open(FILES / name).crop((0, 0, 320, 320)))))
        container.mux(stream.encode())
    return folder


def matches(path, library, **given):
    return next(similar(path, library, by="details", **given)).matches


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_finds_its_original_and_the_score_tells_it_from_the_rest(library, tmp_path, edit):
    EDITS[edit](Image.open(library / "others/cat.jpg")).save(tmp_path / "edit.jpg")
    first, second = matches(tmp_path / "edit.jpg", library, top=2)
    assert first.file == f"{library}/others/cat.jpg"
    assert first.score > 0.5 > 0.25 > second.score


def test_a_still_finds_the_video_that_shows_it(library):
    assert matches(FILES / "astronaut.jpg", library)[0].file == f"{library}/clip.mp4"


def test_an_album_finds_the_album_that_shares_a_photo(library, tmp_path):
    EDITS["cropped"](Image.open(FILES / "cat.jpg")).save(tmp_path / "z.jpg")
    Image.effect_mandelbrot((300, 300), (-2, -1, 1, 1), 50).save(tmp_path / "a.jpg")
    best = matches(tmp_path, library)[0]
    assert (best.file, best.score > 0.5) == (f"{library}/others", True)


def test_a_photo_without_details_matches_nothing(library):
    assert matches(library / "blank.png", library) == ()


def test_word_scores_are_cosines_of_tf_idf_vectors(library):
    session = Session()
    method = Details(session.models(Options().machine), session.cache, session.progress)
    index = open_index(library, Options().album, method)
    has = np.zeros((len(index.rows), WORDS))
    np.put_along_axis(has, index.rows, 1, axis=1)
    vectors = (has * np.log(1 + len(has) / has.sum(0).clip(1)))[:, 1:]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    assert method.cosines(index, index.rows[:1]) == pytest.approx(vectors @ vectors[0], abs=1e-5)


def test_the_same_points_in_another_arrangement_are_no_match():
    dice, points = np.random.default_rng(0), np.zeros(200, sift.POINT)
    points["place"], points["signature"] = dice.uniform(0, 500, (200, 2)), dice.integers(0, 256, (200, 16))
    turned, shuffled = points.copy(), points.copy()
    turned["place"], shuffled["place"] = points["place"] @ [[0, 0.5], [-0.5, 0]], dice.permutation(points["place"])
    assert sift.count_inliers(points, turned) == 200
    assert sift.count_inliers(points, shuffled) < 6


def test_details_need_no_torch(library):
    modules, result = imported_by("similar", FILES / "astronaut.jpg", "--in", library, "--by", "details", "--top", 1)
    assert result.stdout.endswith("clip.mp4\n")
    assert "torch" not in modules


def test_faiss_leaves_torch_its_threads(library):
    import torch

    before = torch.get_num_threads()
    assert len(sift.learn_vocabulary([Image.open(FILES / "astronaut.jpg")])) == sift.HALF_WORDS * 128
    assert torch.get_num_threads() == before


@pytest.mark.parametrize("module", ["cv2", "faiss"])
def test_a_missing_extra_is_named(library, monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(AlbumCaptionError, match=r"--by details needs the extra 'library'"):
        matches(FILES / "cat.jpg", library)
