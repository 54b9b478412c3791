import tracemalloc

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score

from album_caption.identity import grouping
from album_caption.identity.gallery import Gallery
from tests.making import encoding


def group(encodings, photos=None, labels=None, kept=()):
    each = np.arange(len(encodings))
    photos, labels = (each if given is None else np.array(given) for given in (photos, labels))
    return grouping.group(np.array(encodings), photos, labels, set(kept)).tolist()


@given(st.integers(0, 1000), st.integers(2, 60))
def test_it_is_average_linkage(seed, count):
    points = np.random.default_rng(seed).normal(0, 0.4, (count, 3))
    plain = fcluster(linkage(pdist(points, "sqeuclidean"), "average"), grouping.SAME_PERSON**2, "distance")
    assert adjusted_rand_score(plain, group(points)) == 1


def test_blocks_give_the_same_people_in_little_memory(monkeypatch):
    monkeypatch.setattr(grouping, "BLOCK", 200)
    people = np.random.default_rng(0).zipf(1.3, 4000) % 500
    encodings = [encoding(person, seed) for seed, person in enumerate(people)]
    tracemalloc.start()
    labels = group(encodings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert adjusted_rand_score(people, labels) > 0.999
    assert peak < 4000 * 4000


def test_lookalikes_in_one_photo_are_two_people_but_one_mirror_parts_nobody():
    assert len(set(group([encoding(1, 1), encoding(1, 2)], photos=[0, 0]))) == 2
    labels = group([encoding(1, seed) for seed in range(40)], photos=[0, *range(39)])
    assert np.bincount(labels).max() >= 39


def test_people_that_the_user_parted_stay_apart_and_keep_their_labels():
    labels = group([encoding(1, seed) for seed in range(3)], labels=[9, 7, 1], kept=[9, 7])
    assert labels[:2] == [9, 7]
    assert labels[2] in (9, 7)


def test_a_name_needs_a_near_match_and_no_near_rival():
    ana = [("Ana", encoding(1, seed), True) for seed in range(3)]
    sister = [("Eva", encoding(1, seed) + 0.2 * encoding(2), True) for seed in range(3, 6)]
    assert Gallery(ana).name(encoding(1, 9)) == "Ana"
    assert Gallery(ana).name(encoding(1, 9) + 0.65 * encoding(3)) is None
    assert Gallery(ana + sister).name(encoding(1, 9)) is None


def test_a_stranger_in_a_named_group_does_not_vouch_for_itself():
    examples = [("Ana", face, False) for face in (encoding(1, 1), encoding(1, 2), encoding(2))]
    assert Gallery(examples).name(encoding(2)) is None
