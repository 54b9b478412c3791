import pytest

from album_caption.language.english.lexicon import inflections, lemma
from album_caption.language.english.sentence import before_words, finish_sentence, repeats_itself


@pytest.mark.parametrize(
    ("raw", "finished"),
    [
        (" A woman holds a sign that", "A woman holds a sign."),
        (" A crowd walks down a street in front of the", "A crowd walks down a street."),
        (" A table with plates, cups, and a large white", "A table with plates, cups."),
        (" A ship is visible in the water.", "A ship in the water."),
        (" A man is shown riding a horse.", "A man is riding a horse."),
        (" A blurry, dark picture of a cat.", "A cat."),
        (" A man takes a picture of a cat.", "A man takes a picture of a cat."),
        (" Two round, round-shaped, round sinks.", "Two round sinks."),
        (" An indoor shot shows several vases.", "Several vases."),
    ],
)
def test_a_sentence_is_whole_and_about_its_subject(raw, finished):
    assert finish_sentence(raw) == finished


def test_lemmas_and_inflections():
    words = ["cookies", "leaves", "children", "wedding", "skiing", "christmas", "hoodies"]
    assert list(map(lemma, words)) == ["cookie", "leaf", "child", "wedding", "ski", "christmas", "hoodie"]
    assert inflections("dance") == ("dance", "dances", "dancing")
    assert inflections("christmas tree")[:2] == ("Christmas tree", "Christmas trees")


def test_naming_a_thing_twice_is_a_repeat():
    assert repeats_itself("A city park with a car park.")
    assert not repeats_itself("A man in a white hat and a man in a white coat.")


@pytest.mark.parametrize(
    ("caption", "doubt", "expected"),
    [
        ("A girl sits at a table with a ferret.", "ferret", "A girl sits at a table."),
        ("A red cabin is sitting on a hill.", "hill", None),
        ("A table with plates, cups, and a ferret.", "ferret", None),
    ],
)
def test_a_caption_is_cut_only_where_it_stays_whole(caption, doubt, expected):
    assert before_words(caption, [doubt]) == expected
