"""Search with the pretrained models, on a few photos."""

import shutil

import av
import pytest
from PIL import Image

import album_caption
from album_caption import Options
from album_caption.api.search import search, similar
from album_caption.models.networks import Networks
from album_caption.progress import Progress
from album_caption.retrieval.objects import Objects
from album_caption.session import SHARED
from tests.making import FILES, imported_by

pytestmark = pytest.mark.models

PERSON, CAT, CUP = 1, 17, 47


@pytest.fixture
def library(tmp_path):
    return shutil.copytree(FILES, tmp_path / "library", ignore=shutil.ignore_patterns("*.heic"))


def test_a_text_finds_its_photo_and_an_indexed_library_needs_no_torch(library):
    for text, name in (("a kitten", "cat"), ("eine Tasse Kaffee", "coffee")):
        assert search(text, library).matches[0].file == f"{library}/{name}.jpg"
    modules, result = imported_by("search", "woman", "in", "a", "spacesuit", "--in", library, "--top", 1)
    assert result.stdout.endswith(f"  {library}/astronaut.jpg\n")
    assert not modules & {"torch", "transformers", "cv2", "faiss"}


def test_the_numpy_text_tower_is_the_one_from_transformers():
    texts, options = ["A Dog on a beach", "très long " * 80], Options(speed="precise", device="cpu")
    networks = Networks(options.machine, Progress())
    ours, stock = networks.query_encoder.embed(texts), networks.text_encoder.embed(texts)
    for one, other in zip(ours, stock, strict=True):
        assert one == pytest.approx(other, abs=1e-5)


def test_objects_are_weighted_by_area_and_summed_over_keyframes(library, tmp_path):
    cat, small = Image.open(FILES / "cat.jpg").resize((448, 304)), Image.new("RGB", (896, 608), "white")
    small.paste(cat, (100, 100))
    small.save(tmp_path / "small.jpg")
    with av.open(tmp_path / "clip.mp4", "w") as container:
        stream = container.add_stream("mpeg4", rate=1, width=448, height=304, gop_size=1, bit_rate=10**7)
        for image in (cat, Image.open(FILES / "coffee.jpg").resize(cat.size), cat):
            container.mux(stream.encode(av.VideoFrame.from_image(image)))
        container.mux(stream.encode())
    photos = list(album_caption.inspect([FILES / "cat.jpg", tmp_path / "small.jpg", tmp_path / "clip.mp4"]))
    rows, _ = Objects(SHARED.models(Options().machine), SHARED.cache, SHARED.progress).rows(photos)
    whole, quarter, clip = (rows[photo] for photo in photos)
    assert quarter[CAT] == pytest.approx(whole[CAT] / 4, rel=0.25)
    assert (clip[CAT], clip[CUP] > 0, clip[PERSON]) == (pytest.approx(2 * whole[CAT], rel=0.15), True, 0)
    (result,) = similar(tmp_path / "small.jpg", library, by="objects")
    assert [match.file for match in result.matches] == [f"{library}/cat.jpg"]
