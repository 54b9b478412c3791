import json
import shutil
import sqlite3

import pytest
from PIL import Image

from album_caption import AlbumCaptionError, inspect, people
from album_caption.identity.database import register_path
from album_caption.identity.register import match_name
from album_caption.photo import Box, Metadata
from album_caption.photos.regions import upright
from album_caption.session import SHARED
from tests.making import encoding, marked, regions, run


@pytest.fixture
def albums(tmp_path, shoot):
    for number, cast in enumerate([(1,), (1, 2), (1,), (2,), (1, 3), ()]):
        shoot(f"library/{number % 2}/{number}.jpg", *cast)
    return tmp_path / "library"


def summary(found):
    return [(person.id, person.name, "".join(sorted(file[-5] for file in person.files))) for person in found]


def test_people_are_grouped_across_albums(albums):
    assert summary(people.scan([albums / "0", albums / "1"])) == [(1, None, "0124"), (2, None, "13"), (3, None, "4")]


def test_names_survive_reruns_new_photos_a_move_and_a_deleted_cache(albums, shoot, tmp_path, fake):
    people.scan(albums)
    people.name(2, " Tom  Lima ")
    SHARED.cache.path.unlink()
    shoot("library/7.jpg", 2, 3)
    fake.computed.clear()
    moved = albums.rename(tmp_path / "moved")
    assert summary(people.scan(moved)) == [(1, None, "0124"), (2, "Tom Lima", "137"), (3, None, "47")]
    assert fake.computed["find_faces"] == 1
    assert all("moved" in file for file in people.known("tom")[0].files)


def test_a_file_whose_tags_were_edited_keeps_the_users_correction(albums):
    people.scan(albums)
    people.split(1, ["2.jpg"])
    (albums / "0/2.jpg").write_bytes((albums / "0/2.jpg").read_bytes() + b"edited")
    assert (4, None, "2") in summary(people.scan(albums))


def test_merges_and_splits_outlast_a_scan(albums):
    people.scan(albums)
    people.name(3, "Ana")
    assert people.merge(2, "ana").id == 3
    people.split(1, [albums / "0/0.jpg", "2.jpg"])
    assert summary(people.scan(albums)) == [(3, "Ana", "134"), (1, None, "14"), (4, None, "02")]
    assert summary(people.split("Ana")) == [(3, "Ana", "13"), (5, None, "4")]
    assert summary([people.name(5, "ANA")]) == [(3, "ANA", "134")]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda: people.name(9, "Eva"), "no person 9"),
        (lambda: people.name(3, "12"), "cannot be a name"),
        (lambda: people.merge(1, 2), "both have names"),
        (lambda: people.split(3), "both sides"),
        (lambda: people.split(1, ["3.jpg"]), "not one face or photo"),
        (lambda: people.forget("Ana", "Eva"), "known names are Ana, Tom"),
    ],
)
def test_a_wrong_change_is_explained_and_changes_nothing(albums, change, cause):
    people.scan(albums)
    people.name(1, "Ana"), people.name(2, "Tom")
    before = people.known()
    with pytest.raises(AlbumCaptionError, match=cause):
        change()
    assert people.known() == before


def test_forgetting_leaves_no_trace_and_a_scan_does_not_undo_it(albums, shoot):
    shoot("library/8.jpg", face := encoding(2, 77))
    people.scan(albums)
    people.name(2, "Thomasina")
    SHARED.cache.put("encodings", {b"key": face.tobytes()})
    stores = (register_path(), SHARED.cache.path)
    assert [path.stat().st_mode & 0o777 for path in (*stores, stores[0].parent)] == [0o600, 0o600, 0o700]
    assert all(face.tobytes()[:64] in path.read_bytes() for path in stores)
    people.forget("Thomasina")
    assert not any(trace in path.read_bytes() for path in stores for trace in (face.tobytes()[:64], b"Thomasina"))
    assert [person.id for person in people.scan(albums)] == [1, 3]
    people.forget_all()
    assert not list(register_path().parent.iterdir())


def test_a_forgotten_face_stays_so_after_an_edit_but_a_reference_photo_works_again(albums, shoot, tmp_path):
    shoot("known/Tom.jpg", 2), shoot("known/Unknown/z.jpg", 5)
    people.scan(albums), people.name_from(tmp_path / "known"), people.forget("Tom")
    (albums / "1/3.jpg").write_bytes((albums / "1/3.jpg").read_bytes() + b"edited")
    assert [person.id for person in people.scan(albums)] == [1, 3]
    assert summary(people.name_from(tmp_path / "known"))[0][1:] == ("Tom", "m")


def test_editing_one_copy_leaves_the_other_its_faces(albums):
    shutil.copy(albums / "1/3.jpg", albums / "0/3.jpg")
    before = people.scan(albums)
    (albums / "1/3.jpg").write_bytes((albums / "1/3.jpg").read_bytes() + b"edited")
    assert people.scan(albums) == before


def test_a_face_region_names_its_group_and_a_later_name_stands(albums):
    (albums / "1/1.jpg.xmp").write_text(regions(("Tom", 0.75, 0.5), ("Nobody there", 0.5, 0.1)))
    assert summary(people.scan(albums))[1][1:] == ("Tom", "13")
    people.name("Tom", "Dad")
    (albums / "1/3.jpg.xmp").write_text(regions(("Tom", 0.5, 0.5)))
    assert [person.name for person in people.scan(albums)] == [None, "Dad", None]


@pytest.mark.parametrize(
    ("listed", "expected"), [({1: "AT", 3: "T", 0: "A"}, ["A", "T"]), ({1: "AT", 6: "AT"}, [None] * 2)]
)
def test_takeouts_names_go_only_to_groups_that_they_single_out(albums, shoot, listed, expected):
    shoot("library/0/6.jpg", 2, 1)
    for number, names in listed.items():
        record = {"photoTakenTime": {}, "people": [{"name": name} for name in names]}
        (albums / f"{number % 2}/{number}.jpg.json").write_text(json.dumps(record))
    assert [person.name for person in people.scan(albums)][:2] == expected


def test_reference_photos_name_people(albums, shoot, tmp_path):
    people.scan(albums)
    shoot("known/Ana Lima/x.jpg", 1), shoot("known/Tom_Lima.jpg", 2), shoot("known/Eva.jpg", 3, 4)
    assert summary(people.name_from(tmp_path / "known")) == [(1, "Ana Lima", "0124x"), (2, "Tom Lima", "13a")]
    with pytest.raises(AlbumCaptionError, match="Ana Lima or Tom Lima"):
        people.known("lima")


def test_a_sheet_is_private_is_never_scanned_and_replaces_no_photo(albums):
    found = people.scan(albums)
    for _ in range(2):
        people.write_sheet(found, albums / "sheet.jpg")
    assert ((albums / "sheet.jpg").stat().st_mode & 0o777, people.scan(albums)) == (0o600, found)
    with pytest.raises(AlbumCaptionError, match="kept"):
        people.write_sheet(found, albums / "0/0.jpg")


def test_a_newer_or_foreign_register_is_refused_and_kept(albums):
    people.scan(albums)
    with sqlite3.connect(register_path()) as db:
        db.execute("PRAGMA user_version = 2")
    assert "format version 2; upgrade" in run("people", "list").stderr
    register_path().write_text("my notes, long enough to be no empty database")
    result = run("people", "name", "1", "Ana")
    assert (result.returncode, "cannot use the register" in result.stderr) == (1, True)
    assert register_path().read_text().startswith("my notes")


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_region_turns_as_its_pixels_do(orientation):
    from PIL import ImageOps

    image = marked()
    image.getexif()[274] = orientation
    turned = ImageOps.exif_transpose(image)
    box = upright(Box(0.25, 0.25, 0.5, 0.5), Metadata(orientation=orientation))
    assert turned.crop(box.edges(*turned.size)).tobytes() == Image.new("RGB", (48, 32), "red").tobytes()


def test_pets_and_nameless_regions_are_no_people(albums):
    text = regions(("Rex", 0.2, 0.2), ("Unknown", 0.5, 0.5), ("Zoe\u0308", 2, 2)).replace("Face", "Pet", 1)
    (albums / "0/0.xmp").write_text(text)
    (photo,) = inspect(albums / "0/0.jpg")
    assert [(region.name, region.box) for region in photo.metadata.people] == [("Zoë", None)]


def test_a_name_may_be_typed_without_its_accents_unless_another_is_spelt_so():
    assert [match_name("zoe", ["Zoë Müller", other]) for other in ("Tom", "Zoe")] == ["Zoë Müller", "Zoe"]
