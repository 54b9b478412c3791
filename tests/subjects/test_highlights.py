import numpy as np
import pytest

from album_caption.subjects.detection import Detection, detect_subjects
from album_caption.subjects.highlights import find_highlights, find_topic
from tests.subjects.test_detection import photos_of


def shown(tag, count=1, confidence=0.95):
    return [(Detection(tag, confidence),)] * count


def told(detections):
    return [highlight.tag for highlight in find_highlights(detections)]


def topics_of(*tags):
    vectors = photos_of(*tags)
    return [topic.tag for topic in find_topic(vectors, detect_subjects(vectors))]


def test_a_highlight_needs_one_sure_photo_or_several_likely_ones():
    assert told(shown("koala", 1, 0.98)) == ["koala"]
    assert told(shown("koala", 1, 0.8)) == []
    assert told(shown("koala", 5, 0.8)) == ["koala"]


def test_one_photo_counts_for_less_in_a_large_album():
    photo = shown("koala", 1, 0.93)
    assert told(photo + [()] * 10) == ["koala"]
    assert told(photo + [()] * 2000) == []


def test_a_highlight_lists_its_photos_surest_first():
    [highlight] = find_highlights([(), *shown("koala", 1, 0.8), *shown("koala", 1, 0.99)])
    assert highlight.photos == (2, 1)


def test_the_rare_comes_before_the_common_and_the_backdrop_last():
    assert told(shown("kitchen", 4) + shown("beach", 3) + shown("gondola", 3)) == ["gondola", "beach", "kitchen"]


def test_one_labrador_does_not_stand_for_many_dogs():
    assert told(shown("dog", 10) + shown("Labrador", 1)) == ["dog"]


def test_narrow_terms_that_cover_the_broader_one_are_told_in_its_place():
    assert sorted(told(shown("bird", 1) + shown("penguin", 3) + shown("owl", 2))) == ["owl", "penguin"]


def test_unsure_narrow_terms_add_up_to_the_broader_one():
    assert told(shown("owl", 1, 0.8) + shown("swan", 1, 0.8) + shown("heron", 1, 0.8)) == ["bird"]


def test_the_parts_of_an_occasion_are_told_in_its_place():
    assert told(shown("wedding", 10) + shown("cake cutting", 2)) == ["cake cutting"]


def test_near_synonyms_are_told_once():
    assert len(told([(Detection("skateboard", 0.95), Detection("skateboarding", 0.95))] * 5)) == 1


def test_what_only_words_can_name_counts_as_its_broader_term():
    assert told(shown("sunrise", 3)) == ["sunset"]


@pytest.mark.parametrize("tag", ["funeral", "tennis", "cat", "Diwali"])
def test_an_album_of_one_subject_is_about_it(tag):
    assert topics_of(*[tag] * 8, "a wall", "a road sign")[0] == tag


def test_a_part_votes_for_its_occasion():
    assert topics_of(*["coffin"] * 4, *["a street"] * 6) == ["funeral"]


def test_baking_with_signs_of_christmas_is_christmas_baking():
    assert topics_of(*["dough"] * 6, *["Christmas tree"] * 2)[:2] == ["Christmas baking", "baking"]


def test_a_mixed_dump_has_no_topic():
    assert topics_of("cat", "tennis", "pizza", "a receipt", "waterfall", "a selfie", "tram", "concert", "a wall") == []


def test_no_photos_give_nothing():
    assert find_highlights([]) == find_topic(np.empty((0, 768)), []) == []


def test_wild_animals_mean_a_zoo_only_if_a_photo_looks_like_one():
    vectors = photos_of(*["a wall"] * 6)
    animals = shown("lion", 2) + shown("giraffe", 2) + [()]
    assert find_topic(vectors, [*animals, ()]) == []
    assert [topic.tag for topic in find_topic(vectors, animals + shown("zoo"))] == ["zoo"]
