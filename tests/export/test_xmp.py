"""Sidecars, with exiftool as the independent reader."""

import json
import shutil
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from album_caption import inspect
from album_caption.api.undo import undo
from album_caption.export import records, xmp_merge
from album_caption.photo import Metadata
from album_caption.photos.xmp import read_xmp
from tests.export.albums import HOSTILE, described, exiftool, program, shoot, write
from tests.making import LISBON, xmp

TAG_LISTS = ("XMP-dc:Subject", "XMP-lr:HierarchicalSubject", "XMP-digiKam:TagsList")
CAPTIONS = ("XMP-dc:Description", "XMP-tiff:ImageDescription")
BAG = "<dc:subject><rdf:Bag><rdf:li>Mine</rdf:li></rdf:Bag></dc:subject>"
FILLER = (
    "<dc:description><rdf:Alt><rdf:li xml:lang='x-default'>OLYMPUS DIGITAL CAMERA</rdf:li></rdf:Alt></dc:description>"
)
SIDECARS = {
    "bag": xmp(BAG, "xmp:Rating='4'").encode(),
    "utf-16": xmp(BAG).encode("utf-16"),
    "wrapped": f"<?xpacket begin='' id='W5M0MpCehiHzreSzNTczkc9d'?>{xmp(BAG)}<?xpacket end='w'?>".encode(),
    "attribute": xmp(attributes="dc:subject='Mine'").encode(),
    "two blocks": xmp(f"</rdf:Description><rdf:Description xmlns:dc='http://purl.org/dc/elements/1.1/'>{BAG}").encode(),
    "filler": xmp(FILLER + BAG).encode(),
}


def edit(path, *changes):
    subprocess.run([program("exiftool"), "-q", "-overwrite_original", *changes, path], check=True)


def test_key_photos_get_their_own_words_and_the_others_only_the_events(tmp_path):
    album = described(shoot(tmp_path, "a.jpg", "b.jpg", position=LISBON), {"a.jpg": "Ana Lima with a cake."})
    (event,) = album.events
    event = replace(event, key_photos=(replace(event.key_photos[0], people=("Ana Lima",)),))
    write(replace(album, events=(event,)), "xmp")
    own, other = exiftool(tmp_path / "a.jpg.xmp"), exiftool(tmp_path / "b.jpg.xmp")
    assert [own[name] for name in CAPTIONS] == ["Ana Lima with a cake."] * 2
    assert [own[name] for name in TAG_LISTS] == [["birthday", "Lisbon", "cake", "Ana Lima"]] * 3
    assert [other[name] for name in TAG_LISTS] == [["birthday", "Lisbon"]] * 3
    assert set(other) == {*TAG_LISTS, "XMP-albumcaption:Added"}


@pytest.mark.parametrize("sidecar", SIDECARS.values(), ids=SIDECARS)
def test_merging_loses_nothing_and_undo_needs_only_the_sidecar(tmp_path, sidecar):
    (path := shoot(tmp_path, "a.jpg") / "a.xmp").write_bytes(sidecar)
    before, metadata = exiftool(path), next(inspect(tmp_path)).metadata
    assert write(described(tmp_path, {"a.jpg": HOSTILE}), "xmp") == {"a.xmp": "updated"}
    after = exiftool(path)
    assert [after[name] for name in CAPTIONS] == [HOSTILE] * 2
    assert all(after[name][:2] == ["Mine", "birthday"] for name in TAG_LISTS)
    assert all(after[name] == before[name] for name in before.keys() - {*CAPTIONS, *TAG_LISTS})
    assert next(inspect(tmp_path)).metadata == metadata
    shutil.rmtree(tmp_path / records.FOLDER)
    undo(tmp_path)
    assert exiftool(path) == before | {"XMP-dc:Subject": ["Mine"]}


@pytest.mark.parametrize(
    "field",
    "EXIF:ImageDescription EXIF:UserComment EXIF:XPComment IPTC:Caption-Abstract XMP-dc:Description-de Comment".split(),
)
@pytest.mark.parametrize("text", ["Oma wird 80", "海の日"])
def test_a_persons_caption_in_the_photo_is_not_hidden(tmp_path, field, text):
    edit(shoot(tmp_path, "a.jpg") / "a.jpg", "-charset", "iptc=utf8", f"-{field}={text}")
    write(described(tmp_path), "xmp")
    assert exiftool(tmp_path / "a.jpg.xmp").keys().isdisjoint(CAPTIONS)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.xmp", xmp(attributes="exif:UserComment='Mine'")),
        ("a.jpg.json", json.dumps({"photoTakenTime": {}, "description": "Mine"})),
    ],
)
def test_a_persons_caption_in_another_sidecar_is_not_hidden(tmp_path, name, text):
    (shoot(tmp_path, "a.jpg") / name).write_text(text)
    (tmp_path / "a.jpg.xmp").write_text(xmp())
    write(described(tmp_path), "xmp")
    assert "A cake" not in (tmp_path / "a.jpg.xmp").read_text()


@pytest.mark.parametrize(
    ("text", "is_filler"),
    [("OLYMPUS DIGITAL CAMERA  ", True), ("SONY DSC", True), ("DCIM\\100GOPRO\\GOPR0001.JPG", True), ("   ", True),
     ("My first digital camera", False), ("Sony", True), ("2019", False), ("Default settings", False), ("海", False)],
)  # fmt: skip
def test_a_cameras_filler_is_no_caption(text, is_filler):
    assert bool(read_xmp(xmp(attributes=f"dc:description='{text}'").encode(), "xmp").metadata.captions) != is_filler


def test_tags_in_the_photo_are_carried_into_every_list_with_their_parents(tmp_path):
    tags = ("-IPTC:Keywords=Göteborg", "-XPKeywords=Windows", "-HierarchicalSubject=People|Ana", "-Subject=Cake")
    edit(shoot(tmp_path, "a.jpg") / "a.jpg", *tags)
    metadata = next(inspect(tmp_path)).metadata
    write(described(tmp_path), "xmp")
    found, flat = exiftool(tmp_path / "a.jpg.xmp"), {"Göteborg", "Windows", "Cake", "birthday"}
    assert [set(found[name]) for name in TAG_LISTS] == [flat | {ana} for ana in ("Ana", "People|Ana", "People/Ana")]
    assert replace(next(inspect(tmp_path)).metadata, tag_paths=()) == replace(metadata, tag_paths=())


def test_a_persons_later_edits_outlive_a_rerun_and_undo(tmp_path):
    edit(shoot(tmp_path, "a.jpg") / "a.jpg", "-IPTC:Keywords=Embedded")
    write(described(tmp_path), "xmp")
    edit(path := tmp_path / "a.jpg.xmp", "-XMP-dc:Description=Mine", "-Subject-=table", "-Subject+=Oma", "-Rating=5")
    assert set(next(inspect(tmp_path)).metadata.keywords) == {"Embedded", "Oma"}
    for _ in range(2):
        write(described(tmp_path, {"a.jpg": "A dog on a table."}), "xmp")
        found = exiftool(path)
        assert [found.get(name) for name in CAPTIONS] == ["Mine", None]
        assert [set(found[name]) for name in TAG_LISTS] == [{"Embedded", "Oma", "birthday", "dog"}] * 3
    undo(tmp_path)
    left = {name: value for name, value in exiftool(path).items() if name != "XMP-x:XMPToolkit"}
    assert left == {"XMP-dc:Description": "Mine", "XMP-dc:Subject": ["Embedded", "Oma"], "XMP-xmp:Rating": 5}


def test_our_words_stay_ours_when_a_photo_manager_copies_them_into_the_photo(tmp_path):
    write(described(shoot(tmp_path, "a.jpg")), "xmp")
    edit(tmp_path / "a.jpg", "-IPTC:Keywords=cake", "-EXIF:ImageDescription=A cake on a table.")
    metadata = next(inspect(tmp_path)).metadata
    assert (metadata.keywords, metadata.captions) == ((), ())


def test_a_photo_that_is_no_key_photo_any_more_loses_its_caption(tmp_path):
    write(described(shoot(tmp_path, "a.jpg", "b.jpg")), "xmp")
    assert write(described(tmp_path, {"b.jpg": "A dog."}, "unknown"), "xmp")["a.jpg.xmp"] == "removed"


@pytest.mark.parametrize(
    "content",
    [xmp(BAG)[:-30], "<html/>", "not XML", f"<!DOCTYPE x [<!ENTITY e 'x'>]>{xmp()}",
     xmp("<a:Added xmlns:a='urn:album-caption:xmp/'>{\"version\": 2}</a:Added>")],
)  # fmt: skip
def test_a_sidecar_that_cannot_be_parsed_is_kept_and_reported(tmp_path, content):
    album = described(shoot(tmp_path, "a.jpg", "b.jpg"))
    (tmp_path / "a.xmp").write_text(content)
    assert write(album, "xmp") == {"a.xmp": "kept", "b.jpg.xmp": "created"}
    assert (tmp_path / "a.xmp").read_text() == content


def test_an_empty_sidecar_is_filled_and_emptied_again(tmp_path):
    (path := shoot(tmp_path, "a.jpg") / "A.JPG.XMP").touch()
    assert write(described(tmp_path), "xmp") == {"A.JPG.XMP": "updated"}
    undo(tmp_path)
    assert path.read_bytes() == b""


@pytest.mark.parametrize(("lightroom", "name"), [(False, "a.cr2.xmp"), (True, "a.xmp")])
def test_the_raw_file_of_a_pair_gets_a_sidecar_too(tmp_path, lightroom, name):
    shutil.copy(shoot(tmp_path, "a.jpg") / "a.jpg", tmp_path / "a.cr2")
    for action in ("created", "unchanged"):
        assert write(described(tmp_path), "xmp", lightroom=lightroom) == {"a.jpg.xmp": action, name: action}


@given(st.text(), st.lists(st.text(), max_size=4), st.sampled_from([None, *SIDECARS.values()]))
def test_any_text_can_be_added_and_is_never_read_back(caption, tags, theirs):
    written = xmp_merge.add(caption, tags, Metadata(), theirs, theirs)
    if written != theirs:
        assert read_xmp(written, "sidecar").metadata == read_xmp(theirs or xmp().encode(), "sidecar").metadata
        assert xmp_merge.add(caption, tags, Metadata(), theirs, written) == written
        assert (xmp_merge.strip(written) is None) == (theirs is None)
