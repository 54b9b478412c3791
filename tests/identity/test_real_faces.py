import json
import shutil

import pytest
from PIL import Image, ImageOps

from album_caption import Photo, describe, people
from album_caption.models import faces
from tests.making import FILES, START, run, save

pytestmark = [pytest.mark.models, pytest.mark.skipif(not faces.is_installed(), reason="needs the extra faces")]

PORTRAITS = ("astronaut", "admiral")


def test_small_faces_in_a_large_photo_are_found_and_recognised(tmp_path):
    group = Image.open(FILES / "coffee.jpg").resize((4000, 3000))
    for place, name in enumerate(PORTRAITS):
        portrait = Image.open(FILES / f"{name}.jpg")
        (face,) = faces.find_faces(portrait, faces.RECOGNISABLE)
        group.paste(ImageOps.scale(portrait, 62 / face.pixels), (1000 + 600 * place, 1500))
        save(tmp_path / f"photos/{name}.jpg", portrait)
    save(tmp_path / "photos/group.jpg", group)
    result = run("people", "scan", tmp_path / "photos", "--format", "json", "--sheet", tmp_path / "sheet.png")
    files = [[file.rpartition("/")[2] for file in json.loads(line)["files"]] for line in result.stdout.splitlines()]
    assert sorted(files) == [["admiral.jpg", "group.jpg"], ["astronaut.jpg", "group.jpg"]]
    assert Image.open(tmp_path / "sheet.png").height > 200


def test_worker_processes_find_what_one_process_does(monkeypatch, tmp_path):
    paths = [FILES / "astronaut.jpg", tmp_path / "gone.jpg", FILES / "cat.jpg", FILES / "admiral.jpg"]
    photos = [Photo(path, path.name, path.name) for path in paths]
    alone = list(map(repr, faces.faces_of(photos, faces.RECOGNISABLE)))
    monkeypatch.setattr(faces, "WORKER_PHOTOS", 1)
    assert list(map(repr, faces.faces_of(photos, faces.RECOGNISABLE))) == alone


def test_the_viewer_is_shown_and_named_unless_names_are_off(tmp_path):
    for minute, name in enumerate((*PORTRAITS, "cat")):
        image = Image.open(FILES / f"{name}.jpg")
        save(tmp_path / f"Ana day/{name}.jpg", ImageOps.mirror(image), taken=START.replace(minute=minute))
    (tmp_path / "known").mkdir()
    for name, portrait in zip(("Ana", "Eva"), PORTRAITS, strict=True):
        shutil.copy(FILES / f"{portrait}.jpg", tmp_path / f"known/{name}.jpg")
    people.name_from(tmp_path / "known")

    hers = describe(tmp_path / "Ana day", viewer="Eva", key_photos=1)
    assert (hers.cover, hers.people, hers.key_photos[0].people) == ("admiral.jpg", ("Eva", "Ana"), ("Eva",))
    silent = describe(tmp_path / "Ana day", viewer="Ana", key_photos=1, names=False, keywords=["Eva"])
    text = " ".join([silent.title, silent.description, *silent.tags, silent.key_photos[0].caption, *silent.people])
    assert (silent.cover, "Ana" in text, "Eva" in text) == ("astronaut.jpg", False, False)
