"""Tables, keywords and the choice among candidates."""

from album_caption.captions import generation
from album_caption.captions.keywords import Evidence, weigh_keywords
from album_caption.captions.selection import rank, requests_for
from album_caption.classes.tables import word_tables
from album_caption.models.requests import Sentence
from tests.making import WEIGHTS, look

DRAFT = "A girl sits at a table."


def evidence(*shown, neighbours=(), fits=True):
    seen = look(*shown).vector - WEIGHTS.centre
    near = [(text, 1.0) for text in neighbours]
    return Evidence(
        draft=DRAFT,
        neighbours=near,
        album_class=WEIGHTS.classes["birthday"],
        fits_class=fits,
        name_words=(),
        rival_words=frozenset({"wedding"}),
        subjects=(),
        confirmed=frozenset(),
        embedding=seen,
        vectors=WEIGHTS.vectors,
    )


def winner(known, *texts):
    sentences = [Sentence(text, -1.0) for text in (DRAFT, *texts)]
    return rank(sentences, known, weigh_keywords(known), [])[0].text


def test_a_word_counts_if_common_here_and_rare_elsewhere():
    tables, shares = word_tables(
        {
            "birthday": ["A cake on a table.", "Cakes on a table.", "A clown, a clown and a clown at a table."],
            "meal": ["Soup on a table.", "Soup on a table.", "A table."],
        },
        {},
    )
    assert tables == {"birthday": {"cake": 1.0}, "meal": {"soup": 1.0}}
    assert word_tables({"lunch": ["Soup on a table."] * 2}, {"birthday": shares["birthday"]})[0] == {
        "lunch": {"soup": 1}
    }


def test_a_neighbours_word_is_a_keyword_only_if_the_photo_supports_it():
    near = ["A cake with candles."]
    assert weigh_keywords(evidence("cake", neighbours=near))[0].word == "cake"
    assert [keyword.word for keyword in weigh_keywords(evidence("mountain", neighbours=near))] == ["table"]


def test_the_owners_word_leads_where_the_photo_shows_it():
    assert weigh_keywords(evidence("guitar"), ["guitar"])[0].word == "guitar"
    assert "guitar" not in [keyword.word for keyword in weigh_keywords(evidence("mountain"), ["guitar"])]


def test_boost_zero_asks_for_the_draft_alone():
    known = evidence("cake", neighbours=["A cake."])
    assert requests_for(known, weigh_keywords(known), 0) == [generation.DRAFT]


def test_the_prompt_names_the_occasion_only_for_a_photo_that_fits_it():
    for fits in (True, False):
        requests = requests_for(evidence(fits=fits), (), 2.5)
        assert any("birthday" in request.prompt for request in requests) == fits


def test_a_cake_wins_only_where_there_is_one():
    with_cake = ["A girl sits at a table with a cake."] * 3
    assert winner(evidence("cake"), *with_cake) == with_cake[0]
    assert winner(evidence("mountain"), *with_cake) == DRAFT


def test_a_detail_that_one_candidate_alone_sees_loses():
    assert winner(evidence("table"), "A girl sits at a table with a ferret.", DRAFT, DRAFT) == DRAFT
