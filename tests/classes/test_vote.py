from album_caption.classes.hints import hinted_classes
from album_caption.classes.vote import cast_ballots, count_votes
from tests.making import WEIGHTS, look, photo


def vote(shown, hints=()):
    embeddings = {photo(f"{n}.jpg"): look(text) for n, text in enumerate(shown)}
    return count_votes(list(embeddings), cast_ballots(list(embeddings), embeddings, WEIGHTS), WEIGHTS, hints)


def test_there_are_27_classes_each_with_a_table():
    assert len(WEIGHTS.classes) == 27
    assert all(known.table for known in WEIGHTS.classes.values())


def test_a_few_cakes_outweigh_many_plates_but_one_does_not():
    cake, plate = "a birthday cake with candles", "food on a plate"
    assert vote([cake] * 3 + [plate] * 27).name == "birthday"
    assert vote([cake] + [plate] * 29).name == "meal"


def test_a_few_cakes_do_not_outweigh_another_occasion():
    assert vote(["a birthday cake with candles"] * 3 + ["people skiing"] * 27).name == "ski"


def test_a_scattered_vote_is_unknown():
    assert (
        vote(["people skiing", "a concert", "a cruise ship", "a newborn", "a protest", "a roller coaster"]).name
        == "unknown"
    )


def test_a_hint_settles_a_close_vote_but_invents_nothing():
    close = ["a concert", "a protest"] * 5
    assert (vote(close, ["concert"]).name, vote(close, ["protest"]).name) == ("concert", "protest")
    assert vote(["people skiing"] * 5, ["wedding"]).name == "ski"


def test_a_folders_name_hints_at_classes():
    assert hinted_classes("Skiing and Xmas", WEIGHTS) == ["christmas", "ski"]
