from album_caption.classes.things import label_things, misnamed, themes_of
from tests.making import WEIGHTS, look, photo


def sightings(*shown):
    embeddings = {photo(f"{n}"): look(*things) for n, things in enumerate(shown)}
    return list(embeddings), label_things(list(embeddings), embeddings, WEIGHTS)


def test_themes_are_what_the_photos_keep_showing():
    photos, seen = sightings(["a waterfall"], ["koalas"], [], ["koalas"], ["pizza"], ["a waterfall"], ["koalas"])
    assert photos[2] not in seen
    assert themes_of(photos, seen) == ("koalas", "a waterfall")


def test_a_draft_misnames_a_thing_only_if_it_lacks_the_right_word():
    (one,), seen = sightings(["wombats"])
    assert misnamed("A ferret sits by a tree.", seen[one]) == {"ferret"}
    assert misnamed("A wombat and a dog sit by a tree.", seen[one]) == set()
