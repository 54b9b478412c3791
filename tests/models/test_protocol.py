"""Every class of `Models` keeps the protocol, and the wrappers change no result."""

import inspect
import math
import pickle
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import album_caption
from album_caption import Album, AlbumCaptionError
from album_caption.cache import Cache
from album_caption.captions.generation import DRAFT, RULES
from album_caption.errors import UnreadableError
from album_caption.many_albums import describe_together
from album_caption.models import faces
from album_caption.models.cached import CachedModels
from album_caption.models.cluster import Actor, ClusterModels
from album_caption.models.device import choose_hardware
from album_caption.models.embeddings import GRID, Embedding
from album_caption.models.local import LocalModels
from album_caption.models.protocol import Models
from album_caption.models.requests import CaptionJob, DecodeSettings, Request, Sentence
from album_caption.models.shared import SharedModels
from album_caption.options import MachineOptions
from album_caption.progress import Progress
from tests.fake_models import FakeModels
from tests.making import FILES, save
from tests.tiny_models import tiny_models

METHODS = [name for name in vars(Models) if not name.startswith("_")]
SETTINGS = DecodeSettings(RULES)


@pytest.fixture(scope="module")
def tiny():
    return tiny_models()


@pytest.fixture
def photos(tmp_path):
    """The second has a header but too few pixels, and the last is the first again."""
    (tmp_path / "2.jpg").write_bytes((FILES / "cat.jpg").read_bytes()[:6000])
    save(tmp_path / "1.jpg", shows="a cake")
    save(tmp_path / "3.jpg", shows="a dog")
    found = list(album_caption.inspect(tmp_path))
    return [*found, found[0]]


def ask_everything(models, photos):
    answers = {
        "embed_photos": models.embed_photos(photos),
        "embed_regions": models.embed_regions(photos),
        "detect_objects": models.detect_objects(photos),
        "caption": models.caption([CaptionJob(photo, DRAFT) for photo in photos], SETTINGS),
        "embed_texts": models.embed_texts([photo.path.name for photo in photos]),
        "embed_queries": models.embed_queries([photo.path.name for photo in photos]),
    }
    if faces.is_installed():
        answers["find_faces"] = models.find_faces(photos, faces.PROMINENT)
    return {method: list(results) for method, results in answers.items()}


def comparable(answers):
    def plain(result):
        if isinstance(result, Embedding):
            return result.to_bytes()
        return result.tolist() if isinstance(result, np.ndarray) else repr(result)

    return {method: list(map(plain, results)) for method, results in answers.items()}


@pytest.mark.parametrize("models", [FakeModels, LocalModels, CachedModels, SharedModels, ClusterModels])
def test_each_has_the_protocols_methods_and_parameters(models):
    for name in METHODS:
        ours, theirs = (list(inspect.signature(getattr(each, name)).parameters) for each in (models, Models))
        assert ours == theirs, name


@pytest.mark.parametrize("is_fake", [True, False])
def test_the_fake_and_the_networks_give_one_result_of_the_right_type_for_each_item(tiny, photos, is_fake):
    models = FakeModels() if is_fake else tiny
    answers = ask_everything(models, photos)
    for method, results in answers.items():
        is_of_texts = method in ("embed_texts", "embed_queries")
        assert [isinstance(result, UnreadableError) for result in results] == [False, not is_of_texts, False, False]
    first = {method: results[0] for method, results in answers.items()}
    for vectors in (first["embed_photos"].vector, first["embed_regions"], first["embed_texts"], first["embed_queries"]):
        assert vectors.dtype == "<f2"
        assert np.linalg.norm(vectors.astype(float), axis=-1) == pytest.approx(1, abs=0.01)
    assert (len(first["embed_regions"]), first["detect_objects"].shape) == (1 + GRID**2, (91,))
    assert isinstance(first["caption"], Sentence)
    assert not any(ask_everything(models, []).values())


def test_a_query_is_embedded_as_any_text_is(tiny):
    (query,), (text,) = tiny.embed_queries(["A Dog"]), tiny.embed_texts(["A Dog"])
    assert query.astype(float) == pytest.approx(text.astype(float), abs=0.002)


def test_the_cache_changes_no_result_and_computes_only_failures_again(photos):
    fake, expected = FakeModels(), comparable(ask_everything(FakeModels(), photos))
    cached = CachedModels(fake, MachineOptions(), Cache(photos[0].path.parent / "cache"))
    assert comparable(ask_everything(cached, photos)) == expected
    fake.computed.clear()
    assert comparable(ask_everything(cached, photos)) == expected
    assert (set(fake.computed.values()), fake.computed["embed_texts"]) == ({1}, 0)


def test_sharing_changes_no_result(photos):
    wanted, answers = [photos, photos[::-1], []], {}

    def describe(task, models):
        answers[task] = comparable(ask_everything(models, wanted[task]))
        yield Album(Path(), ())

    list(describe_together(range(3), describe, FakeModels()))
    assert answers == {task: comparable(ask_everything(FakeModels(), each)) for task, each in enumerate(wanted)}


def test_a_cluster_changes_no_result(photos, monkeypatch):
    """Its actors run in this process, behind pickle as with Ray. tests/cli/test_cluster.py starts real nodes."""
    pytest.importorskip("ray")
    monkeypatch.setattr("album_caption.models.cluster.LocalModels", lambda machine, progress: FakeModels())
    monkeypatch.setattr("album_caption.models.cluster.os", SimpleNamespace(environ={}))
    monkeypatch.setattr(ClusterModels, "_result", lambda self, actor, answer: pickle.loads(answer))

    def remote(*arguments):
        return pickle.dumps(Actor(MachineOptions(), "1").run(*pickle.loads(pickle.dumps(arguments))))

    cluster = ClusterModels(MachineOptions(cluster="auto"), Progress())
    cluster._actors, cluster._part_size = [SimpleNamespace(run=SimpleNamespace(remote=remote))] * 2, 1
    assert comparable(ask_everything(cluster, photos)) == comparable(ask_everything(FakeModels(), photos))


class Overflowing(FakeModels):
    """Whatever is about 1.jpg is not a number."""

    def embed_photos(self, photos):
        for photo, result in zip(photos, super().embed_photos(photos), strict=True):
            yield replace(result, vector=result.vector * np.nan) if photo.path.name == "1.jpg" else result

    def caption(self, jobs, settings):
        return (Sentence("A a a.", math.nan if job.photo.path.name == "1.jpg" else -1.0) for job in jobs)

    def embed_texts(self, texts):
        return (vector * np.nan for vector in super().embed_texts(texts))


def test_a_result_that_is_not_a_number_is_neither_used_nor_kept(photos, tmp_path):
    cache, pair = Cache(tmp_path / "cache"), [photos[0], photos[2]]
    models = CachedModels(Overflowing(), MachineOptions(), cache)
    for results in (models.embed_photos(pair), models.caption([CaptionJob(p, DRAFT) for p in pair], SETTINGS)):
        assert [isinstance(result, UnreadableError) for result in results] == [True, False]
    with pytest.raises(AlbumCaptionError, match="not a number"):
        list(models.embed_texts(["a dog"]))
    assert cache.counts() == {"embedding": 1, "caption": 1}


def test_a_photo_whose_result_was_not_a_number_is_back_in_its_album_on_the_next_run(fake, tmp_path):
    for name in ("1.jpg", "3.jpg"):
        save(tmp_path / name)
    overflowing = Overflowing()
    overflowing.embed_texts = fake.embed_texts
    album = album_caption.describe(tmp_path, session=album_caption.Session(models=overflowing))
    assert ([photo.file for photo in album.photos], [item.file for item in album.skipped]) == (["3.jpg"], ["1.jpg"])
    assert len(album_caption.describe(tmp_path).photos) == 2


def test_a_burst_shots_embedding_does_not_depend_on_its_neighbours(tmp_path):
    """In this processor's own number types, to the bit."""
    scene = np.asarray(Image.open(FILES / "cat.jpg"))
    for number in range(3):
        save(tmp_path / f"{number}.png", Image.fromarray(np.roll(scene, number, 1)))
    burst, models = list(album_caption.inspect(tmp_path)), tiny_models(choose_hardware("cpu"))

    def embedded(photos):
        return [embedding.vector.tobytes() for embedding in models.embed_photos(photos)]

    alone = [embedded([photo])[0] for photo in burst]
    assert len(set(alone)) == 3
    assert embedded(burst) == alone == embedded(burst[::-1])[::-1]


def test_a_photo_is_encoded_once_for_its_draft_and_its_candidates(photos, monkeypatch):
    models, encoded = tiny_models(), []
    encode = models.networks.captioner.encode
    monkeypatch.setattr(models.networks.captioner, "encode", lambda pixels: encoded.extend(pixels) or encode(pixels))
    (draft,) = models.caption([CaptionJob(photos[0], DRAFT)], SETTINGS)
    again, _ = models.caption([CaptionJob(photos[0], each) for each in (DRAFT, Request("A dog:"))], SETTINGS)
    assert (len(encoded), again.text) == (1, draft.text)
