"""What users stored with earlier releases still opens. The expected numbers are those that the writing release gave."""

import shutil

import numpy as np
import pytest

from album_caption import people
from album_caption.classes import weights
from album_caption.classes.vote import cast_ballots, count_votes
from album_caption.identity.database import register_path
from album_caption.identity.gallery import Gallery
from album_caption.identity.known import known_people
from album_caption.learn.attention.content import Content, Rows
from album_caption.learn.tags.tagger import TAGGER, Tagger
from album_caption.learn.taste.recommender import TASTE, Taste
from tests.making import FILES, WEIGHTS, encoding, look, photo

STORED = FILES / "stored"
TABLE = np.cos(np.arange(8)[:, None] * np.arange(768) + 1.0) / 20
CONTENT = Content(Rows.of(TABLE, [[0, 1], [1, 2], [2, 3], [3, 4]]), Rows.of(TABLE, [[4], [5, 6], [6], [7, 0]]))


@pytest.mark.parametrize("version", [1, 2])
def test_weights_open_and_vote(version):
    path = STORED / f"weights-{version}.json"
    old = weights.load_weights(path, WEIGHTS.encoder)
    assert {name: len(known.table) for name, known in old.classes.items()} == {"wedding": 3, "ski": 3}
    assert bool(old.classifier) == (version == 2)
    embeddings = {photo(f"{n}"): look("a wedding", seed=n) for n in range(9)}
    assert count_votes(list(embeddings), cast_ballots(list(embeddings), embeddings, old), old).name == "wedding"
    weights.check_target(path)


def test_weights_are_written_again_as_they_were():
    path = STORED / "weights-2.json"
    assert weights.weights_json(weights.load_weights(path, WEIGHTS.encoder)) == path.read_text(encoding="utf-8")


def test_a_tagger_predicts_as_it_did():
    tagger = Tagger.load(STORED / "tagger.safetensors")
    assert (tagger.tags, tagger.names) == (("Ana", "treat", "walkies"), {"Ana"})
    probabilities, _ = tagger.predict(CONTENT, "cpu")
    assert probabilities[0].tolist() == pytest.approx([0.032915, 0.017200, 0.030065], rel=1e-3)
    TAGGER.check_target(STORED / "tagger.safetensors")


def test_a_taste_ranks_as_it_did():
    taste = Taste.load(STORED / "taste.safetensors")
    scores, _ = taste.network.rank(*taste.encode(["Walk", "Party", "Railway", "Coast"], CONTENT), [0])
    assert scores.tolist() == pytest.approx([13.3145, 2.1107, 6.7988, -3.0973], abs=0.02)
    TASTE.check_target(STORED / "taste.safetensors")


def test_a_register_keeps_its_people_and_can_be_changed(fake):
    shutil.copyfile(STORED / "people.sqlite", register_path())
    assert [(person.id, person.name, len(person.files)) for person in people.known()] == [(1, "Zoë", 3), (2, None, 2)]
    people.name(2, "Tom")
    gallery = Gallery(known_people().examples)
    assert [gallery.name(encoding(person, 99)) for person in (1, 2, 3)] == ["Zoë", "Tom", None]
