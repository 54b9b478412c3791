import numpy as np
import pytest

from album_caption.models.specs import ENCODER
from album_caption.subjects import detection
from album_caption.subjects.detection import (
    EMBEDDINGS,
    Detection,
    detect_subjects,
    load_detector,
    narrowest_sure,
    visible_subjects,
)
from album_caption.subjects.vocabulary import lineage, load_vocabulary
from album_caption.vectors import unit


def photos_of(*tags):
    """Embeddings that lie off the mean photo in each subject's direction, about as far as real ones do."""
    detector = load_detector()
    meanings = detector.meanings[[detector.columns[tag] for tag in tags]]
    return unit(np.load(EMBEDDINGS)["mean_photo"] + 0.3 * meanings)


def test_every_prompt_has_an_up_to_date_embedding():
    """If this fails, run scripts/build_subjects.py."""
    prompts = [subject.prompt for subject in visible_subjects()]
    with np.load(EMBEDDINGS) as stored:
        assert stored["encoder"] == str(ENCODER)
        assert stored["prompts"].tolist() == prompts
        assert len(stored["vectors"]) == len(stored["frequencies"]) == len(prompts)


@pytest.mark.parametrize("tag", ["gondola", "koala", "sushi", "waterfall", "fireworks", "skateboarding"])
def test_a_clear_subject_is_found(tag):
    [found] = detect_subjects(photos_of(tag))
    assert any(tag in lineage(each.tag) and each.confidence > 0.9 for each in found)


@pytest.mark.parametrize("tag", ["a wall", "a screenshot", "a selfie", "a receipt"])
def test_a_dull_photo_shows_nothing(tag):
    assert detect_subjects(photos_of(tag)) == [()]


def test_a_sure_narrow_term_replaces_its_broader_ones():
    assert narrowest_sure({"bird": 0.99, "bird of prey": 0.95, "owl": 0.9}) == (Detection("owl", 0.9),)


def test_an_unsure_narrow_term_falls_back():
    assert narrowest_sure({"bird": 0.99, "bird of prey": 0.9, "owl": 0.65}) == (Detection("bird of prey", 0.9),)


def test_detections_are_ordered_unnested_and_never_plain():
    tags = np.random.default_rng(0).choice(list(load_detector().columns), 200)
    for found in detect_subjects(photos_of(*tags)):
        confidences = [each.confidence for each in found]
        assert confidences == sorted(confidences, reverse=True)
        broader = {tag for each in found for tag in lineage(each.tag)[1:]}
        for each in found:
            assert each.tag not in broader
            assert load_vocabulary()[each.tag].kind != "plain"


def test_batches_do_not_change_the_result(monkeypatch):
    photos = photos_of("gondola", "koala", "a wall", "sushi", "tram")
    together = [[each.tag for each in found] for found in detect_subjects(photos)]
    monkeypatch.setattr(detection, "BATCH_SIZE", 2)
    assert [[each.tag for each in found] for found in detect_subjects(photos)] == together


def test_no_photos_give_no_detections():
    assert detect_subjects(np.empty((0, 768))) == []
