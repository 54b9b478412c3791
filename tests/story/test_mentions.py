"""A withheld name is found however it was typed, and an ordinary title is left alone."""

import pytest

from album_caption.places.lookup import names_of
from album_caption.story.audience import Audience
from album_caption.story.tagged_names import names_in
from tests.making import BERLIN, LISBON, photo

NEW_YORK = (40.71, -74.0)


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        (
            "Ana Lima",
            ["Ana's party", "Ana\u2019s party", "Anas Geburtstag", "TomAna", "anawedding", "ANA5", "the limas"],
        ),
        ("Sean O'Brien", ["O'Brien wedding", "O\u2019Briens", "obrien_2019", "OBrien", "o-brien", "Brien at 5"]),
        ("Ma\u02bbayan D\u2019Arcy", ["Ma'ayan's day", "maayan", "Darcy", "With d'arcy"]),
        ("Anne-Marie McKay", ["Marie", "annemarie", "AnneMarie", "Mckay's", "McKays", "MCKAY"]),
        ("José Müller", ["Jose at 5", "Jose\u0301", "Muellers", "muller"]),
        ("Søren Łukasz", ["Soren", "Soeren", "Lukasz"]),
        ("Baker, Rose", ["Tea with rose", "Bakers"]),
        ("Ana Park", ["Dinner with the Parks", "dinner with the parks"]),
        ("ana_lima", ["Lima", "Ana"]),
        ("田中 太郎", ["田中さんの結婚式", "太郎の誕生日"]),
        ("田中太郎", ["田中 太郎の結婚式"]),
        ("Иван Петров", ["День рождения Ивана"]),
        ("राहुल शर्मा", ["राहुल की शादी"]),
    ],
)
def test_a_person_is_found_by_any_word_of_their_name(name, texts):
    assert list(filter(Audience(people=frozenset([name])).may_read, texts)) == []


def test_ordinary_titles_do_not_name_people():
    people = frozenset(["Ana Park", "Chris van Dam", "Jan O'Neill", "Tom J. White", "Ben"])
    texts = ["Banana farm", "Christmas", "Camper van trip", "A day in the park", "January 2019", "Havana", "Tomatoes"]
    texts += ["Five o'clock tea", "Black and white", "Benidorm", "IMG_0001.jpg", "An apple"]
    assert list(filter(Audience(people=people).may_read, texts)) == texts


@pytest.mark.parametrize(
    ("town", "position", "named", "plain"),
    [
        (
            "New York City",
            NEW_YORK,
            ["York party", "NYC", "newyork", "Brooklyn", "In Queens"],
            ["New Year", "City zoo"],
        ),
        ("Lisbon", LISBON, ["Lisboa", "lisboaparty", "Lissabon 2019", "Alfama", "里斯本の旅"], ["Birthday"]),
        ("Berlin", BERLIN, ["Berlins", "Dinner in Wedding", "Kreuzberg"], ["Wedding", "Our wedding", "weddingday"]),
        ("Salt Lake City", None, ["Salt Lake fair", "saltlakecity"], ["Lake day"]),
        ("Newcastle upon Tyne", None, ["Tyne walk", "Newcastle"], ["Once upon a time"]),
        ("San Francisco", None, ["Francisco fog"], ["San Diego"]),
        ("Reading", None, ["Reading festival"], ["Bread"]),
    ],
)
def test_a_town_is_found_by_any_telling_word_and_by_its_other_names(town, position, named, plain):
    audience = Audience(towns=frozenset([town]), other_town_names=frozenset(names_of(position) if position else ()))
    assert list(filter(audience.may_read, named + plain)) == plain


@pytest.mark.parametrize(
    ("path", "names"),
    [
        (("People", "Ana"), {"Ana"}),
        (("Tags", "1. PEOPLE", "Work", "Ana Lima"), {"Ana Lima"}),
        (("Personen", "Familie", "Okafor", "Ana"), {"Okafor", "Ana"}),
        (("Люди", "Анна"), {"Анна"}),
        (("人物", "田中"), {"田中"}),
        (("People/Ana",), {"Ana"}),
        (("Friends", "Tom"), {"Tom"}),
        (("People", "Unknown"), set()),
        (("People", "Family"), set()),
        (("People",), set()),
        (("Events", "Family", "Christmas"), set()),
    ],
)
def test_a_tag_under_people_is_a_name(path, names):
    assert names_in([photo("a.jpg", tag_paths=(path,))]) == names
