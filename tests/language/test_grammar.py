import pytest

from album_caption.language.english.lexicon import inflections, lemma
from album_caption.language.english.phrases import as_phrase, noun_phrases, repeats_itself
from album_caption.language.english.sentence import finish_sentence


@pytest.mark.parametrize(
    ("caption", "phrase"),
    [
        ("A dog runs on a beach.", "a dog running on a beach"),
        ("Two women are holding wine glasses.", "two women holding wine glasses"),
        ("A man and a woman stand by a fruit stand.", "a man and a woman standing by a fruit stand"),
        ("A girl sits on a swing and holds a doll.", "a girl sitting on a swing and holding a doll"),
        ("A tree has a hollow that holds water.", "a tree with a hollow that holds water"),
        ("A large, red barn is in a field.", "a large, red barn in a field"),
        ("Several tents are set up on a beach.", "several tents set up on a beach"),
        ("A hall is crowded.", "a hall that is crowded"),
        ("A Christmas tree with lights.", "a Christmas tree with lights"),
    ],
)
def test_a_caption_becomes_a_phrase(caption, phrase):
    assert as_phrase(caption) == phrase


def test_noun_phrases_leave_out_verbs():
    assert noun_phrases("A young boy blows out candles on a birthday cake.") == [
        ["young", "boy"],
        ["candles"],
        ["birthday", "cake"],
    ]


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
