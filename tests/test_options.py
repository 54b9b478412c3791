import pytest

from album_caption import AlbumCaptionError, Options
from album_caption.hiding.remembering import remember
from album_caption.options import AlbumOptions
from album_caption.settings import SETTINGS_FILE, album_options, read_settings, update_settings
from tests.making import save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_the_albums_file_is_read_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / SETTINGS_FILE).write_text(
        'Class = "wedding"\nkeyword = "café"\nkey_photos = "3"\n', encoding, newline=newline
    )
    assert album_options(tmp_path, Options()) == AlbumOptions(class_name="wedding", keywords=("café",), key_photos=3)


def test_what_is_given_now_wins_even_at_its_default(tmp_path):
    (tmp_path / SETTINGS_FILE).write_text("tags = 3\nboost = 0")
    assert album_options(tmp_path, Options(tags=10)) == AlbumOptions(boost=0)


def test_an_album_inherits_from_the_folder_that_it_is_within(tmp_path):
    (tmp_path / "album").mkdir()
    (tmp_path / SETTINGS_FILE).write_text("tags = 3\nboost = 0")
    (tmp_path / "album" / SETTINGS_FILE).write_text("tags = 4")
    assert album_options(tmp_path / "album", Options(), read_settings(tmp_path).options) == AlbumOptions(
        tags=4, boost=0
    )


def test_remember_keeps_what_the_owner_wrote(tmp_path):
    (tmp_path / SETTINGS_FILE).write_text("# Mine\nkey_photos = 2  # few\ntags = 4\n")
    remember(tmp_path, Options(key_photos=5, keywords='a "b"', device="cpu"))
    assert (tmp_path / SETTINGS_FILE).read_text().startswith("# Mine\nkey_photos = 5  # few\ntags = 4\n")
    assert album_options(tmp_path, Options()) == AlbumOptions(key_photos=5, tags=4, keywords=('a "b"',))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("class = wedding", "line 1"),
        ('clas = "x"', "did you mean class"),
        ('model = "x"', "model is not an option"),
        ('tags = "many"', "tags must be a whole number"),
        ('gap = "soon"', "gap must be a time"),
        ('hide = "a.jpg"\nHide = "b.jpg"', "hide is given twice"),
        ("fingerprints = [1]", "fingerprints is not as"),
        ("#" * 1_000_001, "limit"),
    ],
    ids=range(8),
)
def test_a_wrong_file_names_itself_and_the_cause(tmp_path, text, message):
    (tmp_path / SETTINGS_FILE).write_text(text)
    with pytest.raises(AlbumCaptionError, match=f"{SETTINGS_FILE}.*{message}"):
        album_options(tmp_path, Options())


def test_times_are_read_as_people_type_them():
    assert [AlbumOptions(gap=text).gap_seconds for text in ("90m", "1h30m", "1.5 hours", "2D")] == [
        5400,
        5400,
        5400,
        172800,
    ]
    assert AlbumOptions(shift=("Canon EOS = -1h",)).shifts == {"canon eos": -3600}


def test_a_name_that_the_settings_cannot_hold_is_refused_before_they_are_spoilt(tmp_path):
    photo = save(tmp_path / "caf\udce9.jpg")
    with pytest.raises(AlbumCaptionError, match="not UTF-8"):
        remember(tmp_path, Options(pin=photo.name))
    assert list(tmp_path.iterdir()) == [photo]


def test_a_change_that_would_spoil_the_file_is_refused(tmp_path):
    (tmp_path / SETTINGS_FILE).write_text("tags = 4")
    with pytest.raises(AlbumCaptionError, match="tags must be a whole number"):
        update_settings(tmp_path, lambda document: document.update(tags="many"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["tags = 4"]
