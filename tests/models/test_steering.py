from dataclasses import replace

import random_model
import torch
from hypothesis import given
from hypothesis import strategies as st

from album_caption.captions.generation import RULES
from album_caption.language.english.sentence import finish_sentence
from album_caption.models.requests import Boost
from album_caption.models.steering import Steering, keyword_bonus

SIZE = 640
TOKENIZER = random_model.tokenizer(SIZE)
STEERING = Steering(TOKENIZER, SIZE, [2], replace(RULES, openers=("A", "Two"), end_bias=0), torch.device("cpu"))


def ids(text):
    return TOKENIZER.encode(text).ids


def after(text, boosts=()):
    state = STEERING.begin([boosts])
    state.history[0, state.history.shape[1] - len(ids(text)) :] = torch.tensor(ids(text))
    return state


def bonus(text, *boosts):
    state = after(text, boosts)
    added = keyword_bonus(state.history, state.forms, state.strengths, SIZE)[0]
    return {TOKENIZER.decode([token]): float(added[token]) for token in added.nonzero()[:, 0].tolist()}


def choice(text, *wishes):
    """What is written after `text` by a model that wants these tokens, each a little less than the last."""
    logits = torch.zeros(1, SIZE)
    for rank, wish in enumerate(wishes):
        (token,) = ids(wish)
        logits[0, token] = 20 - rank / 2
    return TOKENIZER.decode([int(STEERING.extend(after(text), logits).argmax())])


def test_every_form_is_boosted_until_one_is_said():
    cake, dog = Boost(("cake", "cakes"), 2.0), Boost(("dog",), -1.0)
    assert bonus(" A man", cake, dog) == {" cake": 2.0, " cakes": 2.0, " dog": -1.0}
    assert bonus(" Two cakes on a", cake, dog) == {" dog": -1.0}


def test_a_keyword_of_several_tokens_is_boosted_along_its_length():
    phrase = Boost(("garden party",), 2.0)
    assert bonus(" A", phrase) == {" garden": 2.0}
    assert bonus(" A garden", phrase)[" party"] == 2.0
    assert bonus(" A garden party", phrase) == {}


def test_preambles_names_repeats_and_open_ends_are_passed_over():
    assert choice("", " photo", " A") == " A"
    assert choice(" A", " photo", " man") == " man"
    assert choice(" A man in", " Paris", " the") == " the"
    assert choice(" A man at", " Christmas", " the") == " Christmas"
    assert choice(" A man with a dog and a woman with a", " dog", " cake") == " cake"
    assert choice(" A man and a woman with", ".", " the") == " the"


def test_a_sentence_is_cut_where_the_model_insists_on_a_name():
    state, logits = after(" A man and a woman in"), torch.zeros(1, SIZE)
    logits[0, ids(" Paris")] = 20
    STEERING.extend(state, logits)
    assert state.ended.all()
    assert finish_sentence(STEERING.sentences(state)[0].text) == "A man and a woman."


@given(st.integers(0, 1000))
def test_any_logits_give_one_plain_finished_sentence(seed):
    torch.manual_seed(seed)
    state = STEERING.begin([[]])
    for _ in range(STEERING.rules.max_tokens):
        STEERING.extend(state, 3 * torch.randn(1, SIZE))
    text = finish_sentence(STEERING.sentences(state)[0].text)
    assert state.ended.all()
    assert text.index(".") == len(text) - 1
    assert text[1:].replace("Christmas", "").lower() == text[1:].replace("Christmas", "")
