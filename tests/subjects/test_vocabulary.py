import tomllib
from collections import Counter

import pytest

from album_caption.bundled import RESOURCES
from album_caption.subjects.vocabulary import lineage, load_vocabulary, parse_subjects

LIST = """
# A comment.
tag | phrase | title | class | marks | words
Christmas | ~ celebrations | ~ | christmas | 12 1 | Xmas, god jul
  Christmas tree | a ~
    tinsel
  carols | | | concert
funeral | a ~ | ~ | | solemn
  coffin
"""


def test_a_list_gives_wording_and_broader_terms():
    christmas, tree, tinsel, carols, funeral, _ = parse_subjects(LIST, "occasion")
    assert (christmas.phrase, christmas.words) == ("Christmas celebrations", ("xmas", "god jul"))
    assert (tree.prompt, tinsel.phrase, funeral.title) == ("a photo of a Christmas tree.", "tinsel", "Funeral")
    assert (tinsel.broader, carols.broader, funeral.broader) == ("Christmas tree", "Christmas", "")


def test_narrower_terms_inherit_the_class_the_calendar_and_the_tone():
    _, _, tinsel, carols, funeral, coffin = parse_subjects(LIST, "occasion")
    assert (tinsel.album_class, tinsel.holiday, tinsel.months, tinsel.title) == ("christmas", "Christmas", (12, 1), "")
    assert (carols.album_class, funeral.holiday) == ("concert", "")
    assert coffin.is_solemn and not tinsel.is_solemn


@pytest.mark.parametrize("line", ["dog | dogs | extra", "  dog"])
def test_a_malformed_line_is_named(line):
    with pytest.raises(ValueError, match=r"animal\.txt .* 'dog'"):
        parse_subjects(f"tag | phrase\n{line}", "animal")


def test_lineage_runs_from_narrow_to_broad():
    assert lineage("owl") == ["owl", "bird of prey", "bird"]


def test_every_class_is_in_the_catalogue():
    classes = tomllib.loads((RESOURCES / "classes.toml").read_text(encoding="utf-8"))["classes"]
    assert {subject.album_class for subject in load_vocabulary().values()} <= {"", *classes}


def test_a_cue_word_names_one_subject():
    words = Counter(word for subject in load_vocabulary().values() for word in subject.words)
    assert [word for word, count in words.items() if count > 1] == []


def test_no_wording_has_slipped_into_the_wrong_column():
    for subject in load_vocabulary().values():
        assert not subject.one or subject.one.startswith(("a ", "an ", "the ")), subject
        assert (
            not subject.at or subject.at.split()[0] in "at in on by along among under round around underwater".split()
        )
        assert not subject.doing or subject.doing.split()[0].endswith("ing") or subject.doing.endswith("ing"), subject
        assert "," not in subject.title, subject
        assert all(1 <= month <= 12 for month in subject.months), subject


def test_a_subject_that_only_words_can_name_has_words():
    for subject in load_vocabulary().values():
        assert subject.words or subject.decoys or not subject.is_named_only, subject
