from album_caption.classes.things import label_things, thing_vectors
from tests.making import WEIGHTS, look, photo


def test_a_photo_gets_the_one_thing_that_it_clearly_shows():
    embeddings = {photo("0"): look("a waterfall"), photo("1"): look(), photo("2"): look("koalas")}
    assert label_things(list(embeddings), embeddings, WEIGHTS) == {photo("0"): "a waterfall", photo("2"): "koalas"}


def test_a_thing_is_found_by_its_plain_word():
    assert (thing_vectors(WEIGHTS)["a photo of koala"] == WEIGHTS.vectors["a photo of koalas"]).all()
