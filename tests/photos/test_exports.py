"""What photo services export, and other programs' libraries."""

import json
import unicodedata

import pytest

from album_caption import AlbumCaptionError, find_events
from album_caption.photo import SkipKind
from album_caption.photos.album_notes import AlbumNotes, read_album_notes
from album_caption.photos.packages import check_outside_packages
from album_caption.photos.scan import scan
from tests.making import PARIS, START, save
from tests.photos.making import read, write_takeout

YEAR = "Google Photos/Photos from 2019"
IN_PARIS = {"latitude": PARIS[0], "longitude": PARIS[1]}


def files(folder):
    return [photo.file for photo in find_events(folder).photos]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Takeout", "Takeout 2"),
        ("Takeout (3)", "Takeout"),
        ("takeout-20230922T153302Z-001/Takeout", "takeout-20230922T153302Z-002/Takeout"),
        ("part1/Takeout", "part2/Takeout"),
    ],
)
def test_a_photo_finds_its_json_in_another_part(tmp_path, first, second):
    album = save(tmp_path / first / YEAR / "a.jpg").parent
    write_takeout(tmp_path / second / YEAR / "a.jpg.supplemental-metadata.json", START, geoData=IN_PARIS)
    assert read(tmp_path).metadata.position == read(album).metadata.position == PARIS


def test_a_photo_does_not_take_the_json_of_its_namesake_in_another_export(tmp_path):
    save(tmp_path / "Takeout 2" / YEAR / "a.jpg")
    write_takeout(tmp_path / "Takeout 2" / YEAR / "a.jpg.json", START)
    assert read(save(tmp_path / "Takeout" / YEAR / "a.jpg")).metadata.stamp is None


def test_an_edit_and_its_original_in_different_parts_count_once(tmp_path):
    save(tmp_path / "Takeout" / YEAR / "a.jpg", taken=START)
    save(tmp_path / "Takeout 2" / YEAR / "a-edited.jpg", taken=START)
    assert files(tmp_path) == [f"Takeout 2/{YEAR}/a-edited.jpg"]


@pytest.mark.parametrize("suffix", ["-ha editado", "-edytowane", "-編集済み", "-modifie\u0301", "-EFFECTS"])
@pytest.mark.parametrize("number", ["", "(1)"])
def test_an_edited_copy_is_known_in_any_language(tmp_path, suffix, number):
    save(tmp_path / f"a{number}.jpg")
    edit = save(tmp_path / f"a{suffix}{number}.jpg")
    write_takeout(tmp_path / f"a.jpg{number}.json", START)
    assert files(tmp_path) == [edit.name]
    assert read(edit).metadata.stamp.time == START


def test_an_edited_copy_is_known_when_its_name_was_cut(tmp_path):
    save(tmp_path / f"{'x' * 42}.jpg", taken=START)
    edit = save(tmp_path / f"{'x' * 42}-bear.jpg", taken=START)
    assert files(tmp_path) == [edit.name]


def test_a_sidecar_is_found_whatever_the_form_of_its_accents(tmp_path):
    write_takeout(tmp_path / "été.jpg.json", START)
    assert read(save(tmp_path / unicodedata.normalize("NFD", "été.jpg"))).metadata.stamp.time == START


@pytest.mark.parametrize("taken", [START, None])
def test_entes_json_is_in_a_subfolder(tmp_path, taken):
    write_takeout(tmp_path / "metadata/a.jpg.json", taken, START, geoData=IN_PARIS)
    found = read(save(tmp_path / "a.jpg")).metadata
    assert (found.stamp.time, found.position) == (START, PARIS)


def test_takeouts_trash_is_passed_over_in_any_language_but_only_in_a_takeout(tmp_path):
    save(tmp_path / "Takeout/Google Fotos/Papierkorb/a.jpg")
    save(tmp_path / "Kosz/b.jpg")
    assert files(tmp_path) == ["Kosz/b.jpg"]


@pytest.mark.parametrize("name", ["metadata.json", "Metadaten.json", "元数据.json", "lýsigögn(1).json"])
@pytest.mark.parametrize("is_nested", [False, True])
def test_an_albums_title_and_description_are_read(tmp_path, name, is_nested):
    record = {"title": "Nora's birthday", "description": "In the\nback room.\0"}
    (tmp_path / name).write_text(json.dumps({"albumData": record} if is_nested else record))
    assert read_album_notes(tmp_path) == AlbumNotes("Nora's birthday", "In the back room.")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("metadata.json", '{"title": "Sans titre"}'),
        ("metadata.json", '{"title": ""}'),
        ("metadata.json", '{"title": 7}'),
        ("metadata.json", '{"title'),
        ("a.json", '{"title": "a.jpg", "photoTakenTime": {}}'),
        ("album.json", '{"title": "Beach trip", "events": []}'),
    ],
)
def test_other_files_give_no_title(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read_album_notes(tmp_path) == AlbumNotes()


def test_a_services_folder_names_are_known(tmp_path):
    names = ["无标题(1)", "Untitled", "Photos de\xa02020", "Fotos von 2019", "Photos from Rome", "Untitled Hearts"]
    assert [read_album_notes(tmp_path / name).has_automatic_name for name in names] == [True] * 4 + [False] * 2


def test_a_change_to_the_albums_notes_shows_in_the_scan(tmp_path):
    save(tmp_path / "a.jpg")
    scans = [list(scan(tmp_path))]
    for title in ("One", "Another"):
        (tmp_path / "métadonnées.json").write_text(json.dumps({"title": title}))
        scans.append(list(scan(tmp_path)))
    assert scans[0] != scans[1] != scans[2] == list(scan(tmp_path))


def test_an_archive_gets_a_line_that_says_to_unpack_it(tmp_path):
    (tmp_path / "takeout-001.zip").write_bytes(b"PK")
    for path in (tmp_path, tmp_path / "takeout-001.zip"):
        with pytest.raises(AlbumCaptionError, match="unpack it"):
            find_events(path)


@pytest.mark.parametrize(
    "name", ["Photos Library.photoslibrary", "iPhoto Library", "A.aplibrary", "L.lrlibrary", "C.cocatalog", "Windows"]
)
def test_another_programs_library_is_left_alone(tmp_path, name):
    inside = save(tmp_path / name / "originals/a.jpg").parent
    (tmp_path / name / "Windows.cocatalogdb").touch()
    save(tmp_path / "b.jpg")
    (tmp_path / "link").symlink_to(inside)
    album = find_events(tmp_path)
    assert [photo.file for photo in album.photos] == ["b.jpg"]
    assert {(item.file, item.kind) for item in album.skipped} == {
        (f"{name}/", SkipKind.CONTAINER),
        ("link/", SkipKind.CONTAINER),
    }
    for folder in (tmp_path / name, inside, tmp_path / "link"):
        with pytest.raises(AlbumCaptionError, match="export the photos"):
            find_events(folder)
        with pytest.raises(AlbumCaptionError, match="export the photos"):
            check_outside_packages(folder / "not/made/yet")
