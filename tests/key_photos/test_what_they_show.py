"""Key photos and the cover show the main people and the highlights, and the text names the right people."""

from album_caption import describe
from tests.fake_albums import shoot
from tests.fake_models import SIDEWAYS
from tests.making import regions


def cast(folder, *people):
    """A wedding with a photo for each of `people`, such as "Ana Tom"."""
    shoot(folder, *["wedding"] * len(people), prefix="p")
    for number, names in enumerate(people):
        faces = [(name, 0.2 + 0.3 * index, 0.5) for index, name in enumerate(names.split())]
        (folder / f"p-{number:02}.xmp").write_text(regions(*faces))
    return describe(folder, key_photos=2)


def test_the_couple_is_in_the_title_and_on_the_cover_and_the_father_is_not(albums):
    album = cast(albums, *["Tom"] * 5, *["Ana Peter"] * 3, *["Ana"] * 2, "Ana Tom", "Tom Eva", "", "")
    assert set(album.main_people) == {"Ana", "Tom"}
    assert [name in album.title for name in ("Ana", "Tom", "Peter")] == [True, True, False]
    assert album.cover == "p-10.jpg"
    assert (set(album.people), "Peter" in album.description) == ({"Ana", "Tom", "Peter"}, True)
    assert {"Ana", "Tom"} <= set(album.tags)


def test_a_group_of_equals_has_nobody_in_its_title(albums):
    album = cast(albums, *["Ana Tom", "Eva Max", "Ana Max", "Tom Eva"] * 2)
    assert (album.main_people, len(album.people)) == ((), 4)
    assert not any(name in album.title for name in album.people)


def test_a_name_in_the_folders_name_is_not_said_twice(albums):
    assert cast(albums / "Ana's wedding", *["Ana"] * 4).title.count("Ana") == 1


def test_each_highlight_is_shown_and_a_stray_photo_is_not(albums):
    folder = shoot(albums, *["canal"] * 8, *["gondola"] * 3, *["pizza"] * 2, "laptop", prefix="p")
    album = describe(folder, key_photos=3)
    assert [key.subjects[0] for key in album.key_photos] == ["canal", "gondola", "pizza"]
    assert album.cover < "p-11.jpg"


def test_a_photo_on_its_side_loses_to_an_upright_one(albums):
    folder = shoot(albums, *[f"cat, {SIDEWAYS}"] * 5, "cat", prefix="p")
    assert [key.file for key in describe(folder, key_photos=1).key_photos] == ["p-05.jpg"]
    assert describe(folder, key_photos=3).cover == "p-05.jpg"
