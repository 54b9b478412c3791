from album_caption.subjects.details import find_details
from album_caption.subjects.highlights import Highlight
from album_caption.subjects.themes import Themes
from tests.subjects.test_detection import photos_of


def tags(highlights):
    return [highlight.tag for highlight in highlights]


def test_a_setting_in_several_photos_is_a_theme_and_one_in_a_single_photo_is_not():
    themes = Themes(photos_of(*["pub"] * 4, "lighthouse"))
    assert tags(themes.recurring()) == ["pub"]
    assert themes.recurring()[0].photos == (0, 1, 2, 3)


def test_the_topic_is_the_nearest_term_that_makes_a_title():
    assert Themes(photos_of(*["wedding reception"] * 4)).topic(None).tag == "wedding"


def test_two_photos_make_no_topic():
    assert Themes(photos_of("zoo", "zoo")).topic(None) is None


def test_a_festival_is_never_named_from_the_mean_alone():
    topic = Themes(photos_of(*["Diwali"] * 4)).topic(None)
    assert topic is None or topic.tag != "Diwali"


def test_one_photo_off_the_subject_is_a_stray():
    themes = Themes(photos_of(*["zoo"] * 12, "pizza"))
    assert themes.is_stray(Highlight("pizza", 0.9, (12,), 1))
    assert not themes.is_stray(Highlight("zoo", 0.9, (0,), 1))


def test_a_detail_needs_two_photos():
    assert tags(find_details(photos_of("people posing", "a group portrait", "a selfie"))) == ["group photo"]
