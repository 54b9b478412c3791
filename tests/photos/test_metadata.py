"""Dates, positions and the owner's marks, from files, sidecars and names."""

import contextlib
import json
from datetime import datetime

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image

import album_caption
from album_caption import inspect
from album_caption.errors import UnreadableError
from album_caption.photo import Precision
from album_caption.photos.dates import parse_date
from album_caption.photos.name_dates import date_in_name
from album_caption.photos.sidecars import json_names
from album_caption.photos.takeout import read_takeout
from album_caption.photos.xmp import read_xmp
from tests.making import FILES, LISBON, START, save, xmp

times = st.datetimes(datetime(1971, 1, 1), datetime(2099, 12, 31)).map(lambda time: time.replace(microsecond=0))
TAKEOUT = {"photoTakenTime": {"timestamp": "1560585600"}, "geoData": {"latitude": 38.71, "longitude": -9.14}}


def metadata(path):
    return next(item for item in album_caption.inspect(path) if isinstance(item, album_caption.Photo)).metadata


@given(times, st.sampled_from(["%Y:%m:%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y/%m/%d %H:%M:%S"]), st.integers(-48, 56))
def test_dates_round_trip(time, layout, quarters):
    offset = f"{'+-'[quarters < 0]}{abs(quarters) // 4:02}:{abs(quarters) % 4 * 15:02}"
    for stamp in (parse_date(f"{time:{layout}}{offset}", "x"), parse_date(f"{time:{layout}}", "x", offset=offset)):
        assert (stamp.time, stamp.offset) == (time, quarters * 900)


@pytest.mark.parametrize(
    "text",
    ["0000:00:00 00:00:00", "    :  :     :  :  ", "", "1970:01:01 00:00:00", "1904-01-01T00:00:00Z", "2019:13:01"],
)
def test_zero_and_impossible_dates_are_unknown(text):
    assert parse_date(text, "exif") is None


@given(
    times,
    st.sampled_from(
        [
            "IMG_%Y%m%d_%H%M%S.jpg",
            "%Y%m%d_%H%M%S_001.jpg",
            "signal-%Y-%m-%d-%H%M%S.jpg",
            "signal-%Y-%m-%d-%H-%M-%S.jpg",
            "Screenshot_%Y%m%d-%H%M%S_Maps.png",
            "Screenshot %Y-%m-%d at %I.%M.%S %p.png",
            "Screenshot_%Y-%m-%d-%H-%M-%S-12_6012fa4d4ddec268fc5c7112cbb265e7.jpg",
            "photo_%Y-%m-%d_%H-%M-%S.jpg",
        ]
    ),
)
def test_names_give_their_local_time(time, layout):
    stamp = date_in_name(f"{time:{layout}}")
    assert (stamp.time, stamp.is_utc, stamp.source) == (time, False, "name")


def test_pixel_names_are_utc_and_whatsapp_names_a_day():
    assert date_in_name("PXL_20231129_043736033.jpg").is_utc
    assert date_in_name("IMG-20201018-WA0007.jpg").precision is Precision.DAY


@pytest.mark.parametrize(
    "name", ["DSC_2019.jpg", "20991231.jpg", "1520190615123_n.jpg", "ab20190615-1234-4abc-9def.jpg"]
)
def test_counters_and_ids_are_not_dates(name):
    assert date_in_name(name) is None


def test_neither_modification_time_nor_zero_position_counts(tmp_path):
    found = metadata(save(tmp_path / "a.jpg", taken="0000:00:00 00:00:00", position=(0, 0)))
    assert (found.stamp, found.position) == (None, None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["a.jpg.xmp", "a.XMP"])
def test_an_xmp_sidecar_corrects_the_photo(tmp_path, name, encoding):
    body = "<dc:subject><rdf:Bag><rdf:li>Výlet</rdf:li></rdf:Bag></dc:subject><xmp:Rating>4</xmp:Rating>"
    given = 'exif:DateTimeOriginal="2001-02-03T04:05:06+01:00" exif:GPSLatitude="38,42.6N" exif:GPSLongitude="9,8,24W"'
    (tmp_path / name).write_text(xmp(body, given), encoding=encoding)
    found = metadata(save(tmp_path / "a.jpg", taken=START))
    assert (found.stamp.time, found.stamp.source) == (datetime(2001, 2, 3, 4, 5, 6), "sidecar")
    assert (found.position, found.rating, found.keywords) == (pytest.approx(LISBON), 4, ("Výlet",))


@pytest.mark.parametrize("copy", ["2019-06-15T09:00:00", "2019-06-15"])
def test_a_sidecars_poorer_copy_of_the_date_loses_nothing(tmp_path, copy):
    (tmp_path / "a.xmp").write_text(xmp(attributes=f'exif:DateTimeOriginal="{copy}"'))
    stamp = metadata(save(tmp_path / "a.jpg", taken=START, offset="+02:00")).stamp
    assert (stamp.time, stamp.offset) == (START, 7200)


@pytest.mark.parametrize("mark", ['xmp:Rating="-1"', 'digiKam:PickLabel="1"'])
def test_rejections_are_read(mark):
    assert read_xmp(xmp(attributes=mark).encode(), "sidecar").metadata.rejected


def test_entities_in_a_sidecar_are_not_expanded(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    assert read_xmp((doctype + xmp("<dc:subject>&e;</dc:subject>")).encode(), "sidecar").metadata.keywords == ()


@pytest.mark.parametrize(
    ("photo", "sidecar"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("a.jpg", "a.supplemental-metadata.json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a.jpg.supplemental-metadata(1).json"),
        ("a-modifié.jpg", "a.jpg.json"),
        ("x" * 36 + ".jpg", "x" * 36 + ".jpg.suppl.json"),
        ("x" * 47 + ".jpg", "x" * 46 + ".json"),
    ],
)
def test_takeout_json_is_found(tmp_path, photo, sidecar):
    (tmp_path / sidecar).write_text(json.dumps(TAKEOUT | {"favorited": True}))
    found = metadata(save(tmp_path / photo))
    assert (found.stamp.time, found.stamp.is_utc) == (datetime(2019, 6, 15, 8), True)
    assert (found.position, found.favourite) == (LISBON, True)


def test_takeout_numbers_may_be_text():
    record = {"photoTakenTime": {"timestamp": 1560585600}, "geoData": {"latitude": "38.71", "longitude": "-9.14"}}
    assert read_takeout(json.dumps(record).encode()) == read_takeout(json.dumps(TAKEOUT).encode())


def test_a_numbered_copy_does_not_take_the_originals_json():
    assert "a.jpg.json" not in json_names("a(1).jpg")


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.xmp", b"<x", "not valid XMP"),
        ("a.xmp", b"<a>" * 5000 + b"</a>" * 5000, "not valid XMP"),
        ("a.jpg.json", b"[" * 200_000, "not valid JSON"),
        ("a.xmp", b" " * 16_000_001, "over the limit"),
    ],
    ids=["cut", "deep xml", "deep json", "large"],
)
def test_a_bad_sidecar_is_listed_and_its_photo_kept(tmp_path, name, content, reason):
    (tmp_path / name).write_bytes(content)
    skipped, photo = album_caption.inspect(save(tmp_path / "a.jpg", taken=START))
    assert skipped.file.endswith(name)
    assert reason in skipped.reason
    assert photo.metadata.stamp.time == START


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.dictionaries(st.sampled_from(["timestamp", "latitude", "longitude"]), inner),
)


@given(st.fixed_dictionaries({"photoTakenTime": anything, "geoData": anything}))
@example({"photoTakenTime": {"timestamp": "-3999999999"}, "geoData": {"latitude": True, "longitude": 10**400}})
def test_any_takeout_record_gives_valid_facts(record):
    assert_valid(read_takeout(json.dumps(record).encode()).metadata)


@given(st.lists(st.text("0123456789-+:.,TZNSEW e²٣", max_size=28), min_size=4, max_size=4))
@example(["", "", "", "99"])
def test_any_xmp_values_give_valid_facts(texts):
    names = ("exif:DateTimeOriginal", "exif:GPSLatitude", "exif:GPSLongitude", "xmp:Rating")
    packet = xmp(attributes=" ".join(f'{name}="{text}"' for name, text in zip(names, texts, strict=True)))
    with contextlib.suppress(UnreadableError):
        assert_valid(read_xmp(packet.encode(), "xmp").metadata)


def assert_valid(found):
    assert found.stamp is None or 1826 <= found.stamp.time.year <= 2100
    assert found.position is None or (abs(found.position[0]) <= 90 and abs(found.position[1]) <= 180)
    assert found.rating is None or -1 <= found.rating <= 5


@pytest.mark.parametrize(
    ("tags", "caption"),
    [
        ({270: "Zürich".encode("latin-1")}, "Zürich"),
        ({270: "Created with love"}, "Created with love"),
        ({270: "Who: Ana; Where: the lake; When: 1987; by Dad"}, "Who: Ana; Where: the lake; When: 1987; by Dad"),
        ({40092: ("long " * 200).encode("utf-16-le") + b"\0\0"}, ("long " * 200).strip()),
        ({34665: {37510: b"UNICODE\0" + "東京の夜".encode("utf-16-be")}}, "東京の夜"),
        ({34665: {37510: b"UNICODE\0" + "Café".encode("utf-16-le")}}, "Café"),
    ],
)
def test_the_owners_caption_is_read_in_any_encoding(tmp_path, tags, caption):
    block = Image.Exif()
    block.update(tags)
    Image.new("RGB", (8, 8)).save(tmp_path / "a.jpg", exif=block)
    assert next(inspect(tmp_path / "a.jpg")).metadata.captions == (caption,)


def test_a_rotated_heic_keeps_the_orientation_that_its_regions_need():
    assert next(inspect(FILES / "rotated.heic")).metadata.orientation == 6
