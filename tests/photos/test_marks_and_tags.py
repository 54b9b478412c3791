"""Rejections, keywords and places, wherever the owner's program put them."""

import pytest
from PIL.ExifTags import GPS, IFD, Base

from album_caption import Photo, inspect
from album_caption.photo import TypedPlace
from album_caption.photos.keywords import split_keywords
from album_caption.photos.twins import count_once
from tests.making import LISBON, START, regions, save, xmp
from tests.photos.making import NAMESPACES, read, write_jpeg, write_takeout, write_video


def bag(name, *items):
    return f"<{name}><rdf:Bag>{''.join(f'<rdf:li>{item}</rdf:li>' for item in items)}</rdf:Bag></{name}>"


@pytest.mark.parametrize(("one", "other"), [("a.jpg.xmp", "a.xmp"), ("a.xmp", "a.jpg.xmp")])
def test_neither_sidecar_shadows_the_other(tmp_path, one, other):
    path = save(tmp_path / "a.jpg")
    (tmp_path / one).write_text(xmp(bag("dc:subject", "harbour"), 'xmp:Rating="1"'))
    (tmp_path / other).write_text(regions(("Ana", 0.5, 0.5)))
    assert (read(path).metadata.keywords, read(path).metadata.people[0].name) == (("harbour",), "Ana")
    (tmp_path / other).write_text(xmp(attributes=NAMESPACES + 'xmpDM:pick="-1"'))
    assert read(path).metadata.rejected


def test_a_videos_embedded_rating_rejects_it(tmp_path):
    assert read(write_video(tmp_path / "a.mp4", packet=xmp(attributes='xmp:Rating="-1"'))).metadata.rejected


def test_a_rating_does_not_take_a_photo_out_of_takeouts_trash(tmp_path):
    write_takeout(tmp_path / "a.jpg.json", START, trashed=True)
    (tmp_path / "a.xmp").write_text(xmp(attributes='xmp:Rating="3"'))
    assert read(write_jpeg(tmp_path / "a.jpg", {Base.Rating: 4})).metadata.rejected


@pytest.mark.parametrize(
    ("name", "content", "is_fault"),
    [
        ("a.xmp", b"<x", True),
        ("a.xmp", b"<html></html>", True),
        ("a.xmp", bytes(4), True),
        ("a.jpg.json", b"{", True),
        (".a.xmp.icloud", b"stub", True),
        ("a.xmp", b"", False),
        ("a.jpg.json", b" \r\n", False),
        ("a.xmp", b'\n<?xml version="1.0"?><x:xmpmeta xmlns:x="adobe:ns:meta/"/>', False),
    ],
)
def test_a_sidecar_that_cannot_be_read_marks_its_photo(tmp_path, name, content, is_fault):
    save(tmp_path / "a.jpg")
    (tmp_path / name).write_bytes(content)
    *skipped, photo = inspect(tmp_path)
    assert (photo.metadata.has_unreadable_sidecar, bool(skipped)) == (is_fault, is_fault)


def test_the_lost_sidecar_of_a_twin_marks_the_shot(tmp_path):
    save(tmp_path / "a-edited.jpg", taken=START)
    save(tmp_path / "a.jpg", taken=START)
    (tmp_path / "a.jpg.xmp").symlink_to("nowhere")
    (shot,), _ = count_once(item for item in inspect(tmp_path) if isinstance(item, Photo))
    assert shot.metadata.has_unreadable_sidecar


@pytest.mark.parametrize(
    ("items", "keywords"),
    [
        (["harbour,holiday,summer"], ("harbour", "holiday", "summer")),
        (["harbour, holiday"], ("harbour", "holiday")),
        (["Harbour; Holiday;", "sea,Harbour"], ("Harbour", "Holiday", "sea")),
        (["Washington, D.C."], ("Washington, D.C.",)),
        (["red, white and blue", "flag"], ("red, white and blue", "flag")),
        (["1,000 Islands"], ("1,000 Islands",)),
    ],
)
def test_joined_keywords_are_split(items, keywords):
    assert split_keywords(items) == keywords


def test_the_keywords_of_every_field_count(tmp_path):
    packet = xmp(bag("lr:hierarchicalSubject", "Trips|Coast") + bag("dc:subject", "sea;sun"), NAMESPACES)
    tags = {Base.XPKeywords: "boats\0".encode("utf-16-le")}
    path = write_jpeg(tmp_path / "a.jpg", tags, [(25, "Regatta,coast")], packet)
    assert set(read(path).metadata.keywords) == {"Coast", "Regatta", "sea", "sun", "boats"}


@pytest.mark.parametrize(
    "written",
    [
        {"iptc": [(90, "Caprile"), (100, "ita")]},
        {"packet": xmp(attributes=NAMESPACES + 'photoshop:City="Caprile" core:CountryCode="ITA"')},
        {
            "packet": xmp(
                bag("ext:LocationShown", '<rdf:Description ext:City="Caprile" ext:CountryCode="ITA"/>'), NAMESPACES
            )
        },
    ],
)
def test_a_typed_place_is_read(tmp_path, written):
    assert read(write_jpeg(tmp_path / "a.jpg", **written)).metadata.typed_place == TypedPlace(
        city="Caprile", country_code="ITA"
    )


def test_altitude_is_read_from_exif_xmp_and_video(tmp_path):
    paths = [
        write_jpeg(tmp_path / "a.jpg", {IFD.GPSInfo: {GPS.GPSAltitude: 430.0, GPS.GPSAltitudeRef: b"\1"}}),
        write_jpeg(tmp_path / "b.jpg", packet=xmp(attributes='exif:GPSAltitude="110000/10"')),
        write_video(tmp_path / "c.mp4", location="+38.7100-009.1400+012.500/"),
    ]
    assert [read(path).metadata.altitude for path in paths] == [-430, 11000, 12.5]


def test_a_separate_hemisphere_beats_the_letter_after_a_coordinate(tmp_path):
    fields = 'exif:GPSLatitude="38,42.6N" exif:GPSLongitude="9,8.4E" exif:GPSLongitudeRef="W"'
    assert read(write_jpeg(tmp_path / "a.jpg", packet=xmp(attributes=fields))).metadata.position == pytest.approx(
        LISBON
    )
