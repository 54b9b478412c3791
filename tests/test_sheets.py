import pytest

from album_caption import AlbumCaptionError
from album_caption.sheets import read_csv, read_json_lines

CLEAN = [{"user": "Zoë", "album": "a, b"}, {"user": "Tom", "album": ""}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'user,album\nZoë,"a, b"\nTom\n',
        '```csv\nuser,album\nZoë,"a, b"\nTom\n```\n',
        "sep=;\r\nUser ;ALBUM\r\nZoë;a, b\r\n;\r\nTom;;\r\n",
        "My likes\t\r\t\ruser\talbum\r Zoë \ta, b\ruser\talbum\rTom\t",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    assert [row.cells for row in read_csv(tmp_path / "t.csv", ["user", "album"])] == CLEAN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Zoë,a\n", "header row"),
        ("user,album\nZoë,a, b\n", "line 2 has more cells"),
        ("user,album,User\n", "two col"),
        ('user,album\nZoë,"a\nTom,b\n', "line 2 opens a quote"),
    ],
)
def test_an_ambiguous_table_names_the_cause(tmp_path, text, cause):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(AlbumCaptionError, match=cause):
        list(read_csv(tmp_path / "t.csv", ["user", "album"]))


@pytest.mark.parametrize(
    "form", ["{0}\n\n{1}", "[\n {0},\n {1}\n]\n", "\ufeff{0}\r\n{1}\r\n", "```json\n{0}\n{1}\n```"]
)
def test_json_lines_may_be_an_array(tmp_path, form):
    (tmp_path / "t").write_text(form.format('{"User": "Zoë", "album": "a, b"}', '{"user": "Tom",\n"album": ""}'))
    assert [row.cells for row in read_json_lines(tmp_path / "t", ["user"])] == CLEAN


def test_a_bad_json_line_is_named(tmp_path):
    (tmp_path / "t").write_text('{"user": 1}\n\n{user: 2}\n')
    with pytest.raises(AlbumCaptionError, match="line 3 is not valid JSON"):
        list(read_json_lines(tmp_path / "t", ["user"]))


def test_a_repeated_column_keeps_every_cell_and_an_item_under_no_heading_is_told(tmp_path):
    (path := tmp_path / "t.csv").write_text(",file,,tags,Tags,\n0,a,note,sea,sun,\n1,b,,sea,,\n")
    assert [row.cells["tags"] for row in read_csv(path, ["file"], ["tags"])] == ["sea\nsun", "sea"]
    path.write_text("file,tags,,\na,sea,,sun\n")
    with pytest.raises(AlbumCaptionError, match="line 2 has 'sun' under no heading"):
        list(read_csv(path, ["file"], ["tags"]))
