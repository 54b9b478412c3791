import pytest
from hypothesis import given
from hypothesis import strategies as st

from album_caption import AlbumCaptionError
from album_caption.bundled import RESOURCES
from album_caption.classes.class_list import class_from_name, folder_name, read_classes
from album_caption.classes.weights import default_classes, plain_name


def read(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_classes(tmp_path / name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.toml", '[classes."Dog show"]\r\nwords = ["crufts", "fête"]\r\n[classes.wedding]\r\ntitle = "Vows"'),
        ("c.toml.txt", '[classes.dog_show]\nWords = "crufts, fête"\n[classes.Wedding]\ntitle = "Vows"'),
        ("c.csv", 'class,words,title,notes\nDog show,"crufts, fête",,ask Jo\nwedding,,Vows\n'),
        ("c.csv", "My classes;;\r\n;;\r\nClass;Keywords;Title\r\nDOG SHOW ;crufts, fête;\r\nWedding;;Vows\r\n;;"),
        ("c.txt", "class\tword\ttitle\ndog show\tcrufts\nwedding\t\tVows\ndog-show\tfête"),
    ],
)
def test_classes_read_the_same_however_they_were_saved(tmp_path, name, text, encoding):
    classes = read(tmp_path, name, text, encoding)
    assert list(classes) == ["dog_show", "wedding"]
    assert (classes["dog_show"].words, classes["dog_show"].occasion) == (["crufts", "fête"], "a dog show")
    assert (classes["wedding"].title, classes["wedding"].words) == ("Vows", default_classes()[0]["wedding"].words)


@pytest.mark.parametrize("text", ["Dog show\r\n\r\nfe\u0302te", "# Mine\n- dog  show # too\n2. Fête,\nfête"])
def test_a_plain_list_has_a_class_to_a_line(tmp_path, text):
    assert read(tmp_path, "c.txt", text) == {"dog_show": class_from_name("dog show"), "fête": class_from_name("fête")}


@pytest.mark.parametrize(
    "text",
    [
        "class,photos\nregatta,40\ntotal eclipse,20\nTotal,60\n",
        "no;class;photos\n1;regatta;40\n;Subtotal;40\n2;total eclipse;20\nGrand Total:;;=SUM(C2:C4)\n",
        "class,words\nregatta,\ntotal eclipse,\n,\nGesamtergebnis,2\n",
        "regatta\ntotal eclipse\nTOTAL\n",
        "regatta\ntotal eclipse\nTotal: 2 classes\n",
        "regatta\t\ntotal eclipse\t\nSum\t2\n",
    ],
)
def test_a_summary_row_is_no_class(tmp_path, text):
    assert list(read(tmp_path, "c.csv", text)) == ["regatta", "total_eclipse"]


def test_a_class_with_a_summarys_name_stays_if_its_row_has_words(tmp_path):
    assert list(read(tmp_path, "c.csv", "class,words\ntotal,petrol station\n")) == ["total"]


def test_the_default_file_is_a_classes_file():
    assert read_classes(RESOURCES / "classes.toml") == default_classes()[0]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("c.txt", "\n# none\n", "names no class"),
        ("c.txt", "a\nUnknown", "line 2: 'Unknown' cannot be a class"),
        ("c.txt", "..", "cannot be a class"),
        ("c.txt", "\n".join(f"c{n}" for n in range(1001)), "limit of 1000"),
        ("c.csv", "regatta,sailing", "line 1 .* header row"),
        ("c.csv", "class,words\nregatta,a\n,b", "line 3: '' cannot be a class"),
        ("c.csv", "class,ocasion\nregatta,a race", "did you mean occasion"),
        ("c.csv", "class,title\na,B\na,C", "line 3: the class already has the title"),
        ("c.toml", "[classes.dog show]", "not valid TOML"),
        ("c.toml", "[regatta]", r"like \[classes.dog_show\]"),
        ("c.toml", "[classes.a]\nwrods = []", "wrods is not a field"),
        ("c.toml", "[classes.a]\nwords = [1]", "words must be a list"),
        ("c.toml", "[classes.a]\nneeds = 8", "needs must be a share"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unclear_file_names_the_cause(tmp_path, name, text, cause):
    with pytest.raises(AlbumCaptionError, match=cause):
        read(tmp_path, name, text)


def test_names_that_no_folder_can_have_are_changed():
    names = ["../Up/Down", "CON", "Trash", ".hidden.", "Concert"]
    assert list(map(folder_name, names)) == ["up_down", "con_photos", "trash_photos", "hidden", "concert"]


@given(st.text(alphabet='aÉ ._-/\\:"@\x00\n', max_size=12))
def test_a_folder_name_is_stable_and_stays_in_the_corpus(name):
    folder = folder_name(name)
    assert folder == folder_name(folder) == plain_name(folder)
    assert not set(folder) & set('/\\:"\x00')
    assert not folder.startswith((".", "@"))


def test_an_occasion_has_the_article_that_is_spoken():
    occasions = [class_from_name(name).occasion for name in ("air_show", "university_ball", "the_proms")]
    assert occasions == ["an air show", "a university ball", "the proms"]


def test_a_name_keeps_the_capitals_that_plain_words_would_not_have():
    occasions = [class_from_name(name).occasion for name in ("NBA game", "Trip to France", "DOG SHOW", "Quidditch")]
    assert occasions == ["an NBA game", "a trip to France", "a dog show", "a quidditch"]
