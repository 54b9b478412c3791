import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image, ImageOps

from album_caption import AlbumCaptionError, Skipped, build_weights, describe
from album_caption.classes.fusion import LOGIT_SCALE, image_features, neutral_text, predict, text_features
from album_caption.classes.weights import DEFAULT_WEIGHTS, load_weights, weights_json
from album_caption.learn.corpus.cleaning import clean_class
from album_caption.learn.corpus.examples import Texts, by_class
from album_caption.learn.corpus.training import train
from tests.making import FILES, WEIGHTS, look, photo, run, save


def test_downloaders_folders_give_classes_and_texts(tmp_path):
    files = {
        "Dog Show/deep/a.jpg": (".json", {"text": "A <b>poodle</b> &amp; its owner"}),
        "gallery-dl/flickr/Search/regatta/flickr_1.jpg": (".jpg.json", {"title": "Sails", "tags": ["sea"]}),
        "wikimediacommons/Category:Regatta/x (1a).jpg": (
            ".jpg.json",
            {"extmetadata": {"ImageDescription": {"value": "Boats"}}},
        ),
        "00000/000000001.jpg": (".json", {"caption": "Cranes", "label": "building site"}),
        "00000/000000002.jpg": (".json", {"caption": "Lost"}),
        "regatta/00000/000000003.jpg": (".txt", "Yachts"),
        "out/00000/000000004.jpg": (".json", {"caption": "Cat", "label": "pets"}),
        "out/00000/000000005.jpg": (".json", {"caption": "Pit", "label": "Building_Site"}),
        "00042/listed.jpg": (".json", [1]),
        "loose.jpg": (".txt", ""),
    }
    for file, (suffix, content) in files.items():
        save(tmp_path / file).with_suffix(suffix).write_text(content if suffix == ".txt" else json.dumps(content))
    (tmp_path / "captions.csv").write_text("File;Text\r\n00042\\listed.jpg;Café\r\n", encoding="cp1252")
    classes, skipped = by_class(tmp_path)
    texts = {name: [Texts(tmp_path).of(Path(f.path), f.file) for f in found] for name, found in classes.items()}
    assert texts == {
        "00042": ["Café"],
        "building site": ["Cranes", "Pit"],
        "pets": ["Cat"],
        "Dog Show": ["A poodle & its owner"],
        "regatta": ["Sails sea", "Yachts", "Boats"],
    }
    assert sorted(item.file for item in skipped) == ["00000/000000002.jpg", "loose.jpg"]


def test_copies_and_strays_are_dropped(monkeypatch):
    monkeypatch.setattr("album_caption.learn.corpus.cleaning.BLOCK", 5)
    embeddings = {photo(f"{n}"): look("a wedding", noise=0.3, seed=n) for n in range(12)}
    snow = replace(look(), vector=WEIGHTS.centre + WEIGHTS.prototypes["ski"])
    embeddings |= {photo("copy"): embeddings[photo("3")], photo("stray"): snow}
    kept, skipped = clean_class(list(embeddings), embeddings, WEIGHTS)
    assert (len(kept), [(item.file, item.reason[-4:]) for item in skipped]) == (
        12,
        [("copy", "as 3"), ("stray", "lass")],
    )


def test_the_classifier_works_from_either_side_and_predicts_without_torch_as_with_it():
    words, rng = ("cake", "snow", "boat"), np.random.default_rng(0)
    labels = np.arange(90) % 3
    centred = (
        np.array([look(words[label], noise=0.4, seed=n).vector for n, label in enumerate(labels)]) - WEIGHTS.centre
    )
    texts = [f"A {words[label]} and a {rng.choice(['table', 'tree'])}." for label in labels]
    features = image_features(centred), text_features(texts, WEIGHTS.vectors, neutral_text(WEIGHTS))
    network = train(features[0][:60], features[1][:60, None], labels[:60], 3, "cpu")
    weights = replace(WEIGHTS, classifier=network.layers())
    expected = (
        (LOGIT_SCALE * network(*(torch.as_tensor(side).float() for side in features))[0]).softmax(1).detach().numpy()
    )
    np.testing.assert_allclose(predict(centred, texts, weights), expected, atol=1e-4)
    for sides in ((centred, [""] * 90), (0 * centred, texts)):
        assert (predict(*sides, weights).argmax(1) == labels)[60:].all()


def test_weights_survive_their_file(tmp_path):
    assert weights_json(WEIGHTS) == DEFAULT_WEIGHTS.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 3}, "upgrade"), ({"classifier": {"image": "AAAA"}}, "not a file from build-weights")],
)
def test_newer_or_damaged_weights_are_explained(tmp_path, change, cause):
    (tmp_path / "w.json").write_text(json.dumps(json.loads(DEFAULT_WEIGHTS.read_bytes()) | change))
    with pytest.raises(AlbumCaptionError, match=cause):
        load_weights(tmp_path / "w.json", WEIGHTS.encoder)


def test_classes_with_meaningless_names_are_learned_and_recognised(fake, tmp_path):
    for name, shows in {"xq7": "a wedding", "zz9": "snow"}.items():
        for number in range(12):
            save(tmp_path / f"corpus/{name}/{number}.jpg", shows=shows)
            save(tmp_path / f"{name}/{number}.jpg", shows=shows)
    learned = build_weights(tmp_path / "corpus", tmp_path / "w.json")
    assert [(known.name, known.photos, known.words[0]) for known in learned] == [
        ("xq7", 12, "wedding"),
        ("zz9", 12, "snow"),
    ]
    for name in ("xq7", "zz9"):
        assert describe(tmp_path / name, weights=tmp_path / "w.json").vote.name == name
    with pytest.raises(AlbumCaptionError, match="is kept"):
        build_weights(tmp_path / "corpus", tmp_path / "xq7/0.jpg")


@pytest.fixture
def corpus(sample, tmp_path):
    for name, numbers in {"xq7": (7, 8, 9), "meal": (10, 11)}.items():
        (tmp_path / "corpus" / name).mkdir(parents=True)
        for number in numbers:
            shutil.copy(sample / f"IMG_{number:04}.jpg", tmp_path / "corpus" / name)
    shutil.copy(sample / "IMG_0010.jpg", tmp_path / "corpus/xq7/again.jpg")
    return tmp_path / "corpus"


@pytest.mark.models
def test_a_corpus_replaces_the_classes_and_a_meaningless_name_is_learned_from_its_photos(corpus, sample, tmp_path):
    assert run("build-weights", corpus, "-o", sample / "CREDITS.md").returncode == 1
    result = run("build-weights", corpus, "-o", tmp_path / "w.json", "--credit", "Mine")
    assert "xq7 (3 photos): " in result.stdout
    assert "xq7 has only 3" in result.stderr and "again.jpg: the same photo as meal/" in result.stderr
    weights = json.loads((tmp_path / "w.json").read_text())
    assert (weights["version"], weights["credit"], list(weights["classes"])) == (2, "Mine", ["meal", "xq7"])
    album = describe(sample, weights=tmp_path / "w.json", boost=0)
    beach = album.events[1]
    assert (beach.vote.name, "xq7" in f"{beach.description} {beach.title} {album.tags}") == ("xq7", False)
    for name in ("astronaut", "admiral"):
        save(tmp_path / f"other/{name}.jpg", Image.open(FILES / f"{name}.jpg"))
    assert describe(tmp_path / "other", weights=tmp_path / "w.json", boost=0).vote.name == "unknown"


@pytest.mark.models
def test_extending_adds_one_class_and_keeps_the_others(sample, tmp_path):
    portrait = Image.open(FILES / "astronaut.jpg")
    for number, image in enumerate((portrait, portrait.crop((0, 150, 400, 512)))):
        save(tmp_path / f"corpus/astronaut/{number}.jpg", image)
        save(tmp_path / f"album/{number}.jpg", ImageOps.mirror(image))
    (learned,) = (
        r for r in build_weights(tmp_path / "corpus", tmp_path / "w.json", extend=True) if not isinstance(r, Skipped)
    )
    assert (learned.name, learned.title) == ("astronaut", "Astronaut")
    assert describe(tmp_path / "album", weights=tmp_path / "w.json", boost=0).vote.name == "astronaut"
    assert describe(sample, weights=tmp_path / "w.json").vote.name == describe(sample).vote.name
