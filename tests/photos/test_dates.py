"""Dates wherever real libraries keep them."""

import struct
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL.ExifTags import GPS, IFD, Base
from PIL.PngImagePlugin import PngInfo

from album_caption import find_events
from album_caption.photo import Precision
from album_caption.photos.dates import parse_date
from album_caption.photos.name_dates import date_in_name
from tests.making import START, marked, save, xmp
from tests.photos.making import NAMESPACES, png_chunk, read, write_jpeg, write_takeout, write_video

SCANNED = "2020:11:01 10:00:00"


def when(path):
    stamp = read(path).metadata.stamp
    return stamp and (stamp.time, stamp.precision)


@pytest.mark.parametrize(
    ("text", "time", "precision"),
    [
        ("1978", datetime(1978, 1, 1), Precision.YEAR),
        ("19780000", datetime(1978, 1, 1), Precision.YEAR),
        ("1978:00:00 00:00:00", datetime(1978, 1, 1), Precision.YEAR),
        ("1978:  :     :  :  ", datetime(1978, 1, 1), Precision.YEAR),
        ("1970", datetime(1970, 1, 1), Precision.YEAR),
        ("1978-07", datetime(1978, 7, 1), Precision.MONTH),
        ("1978:07:00 00:00:00", datetime(1978, 7, 1), Precision.MONTH),
        ("1978:07:14   :  :  ", datetime(1978, 7, 14), Precision.DAY),
        ("19780714T150000+0200", datetime(1978, 7, 14, 15), Precision.TIME),
        ("2015:08:22 24:08:19", datetime(2015, 8, 22, 0, 8, 19), Precision.TIME),
        ("2015:08:22 15:08:60", datetime(2015, 8, 22, 15, 8, 59), Precision.TIME),
        ("2015-08-22 3:08:19 PM", datetime(2015, 8, 22, 15, 8, 19), Precision.TIME),
    ],
)
def test_a_date_keeps_its_precision(text, time, precision):
    stamp = parse_date(text, "x")
    assert (stamp.time, stamp.precision) == (time, precision)


@pytest.mark.parametrize("text", ["1978 or 1979", "1978-13", "1920x1080", "2002:12:08 12:00:00"])
def test_other_text_and_a_drivers_constant_are_no_date(text):
    assert parse_date(text, "x") is None


@pytest.mark.parametrize("tag", [Base.DateTimeDigitized, Base.DateTimeOriginal])
def test_a_typed_year_beats_the_day_of_the_scan(tmp_path, tag):
    packet = xmp(attributes=NAMESPACES + 'photoshop:DateCreated="1978"')
    path = write_jpeg(tmp_path / "a.jpg", {IFD.Exif: {tag: SCANNED}}, packet=packet)
    assert when(path) == (datetime(1978, 1, 1), Precision.YEAR)


def test_a_typed_year_yields_to_an_exact_date_within_it(tmp_path):
    (tmp_path / "a.xmp").write_text(xmp(attributes=NAMESPACES + 'photoshop:DateCreated="2019"'))
    assert when(save(tmp_path / "a.jpg", taken=START)) == (START, Precision.TIME)


def test_scans_sort_by_their_period_and_join_no_single_day(tmp_path):
    dates = {"a": "1980:00:00", "b": "1978:07:00", "c2": "1978:00:00", "c10": "1978:00:00", "d": "1978:01:01 12:00:00"}
    for name, date in dates.items():
        save(tmp_path / f"{name}.jpg", taken=date)
    events = find_events(tmp_path).events
    assert [(event.id, event.trip, [photo.file for photo in event.photos]) for event in events] == [
        ("1978", 1, ["c2.jpg", "c10.jpg"]),
        ("19780101-120000", 2, ["d.jpg"]),
        ("197807", 3, ["b.jpg"]),
        ("1980", 4, ["a.jpg"]),
    ]


def test_an_iptc_date_beats_the_day_of_the_scan(tmp_path):
    tags = {IFD.Exif: {Base.DateTimeDigitized: SCANNED}}
    stamp = read(write_jpeg(tmp_path / "a.jpg", tags, [(55, "19840714"), (60, "150000+0200")])).metadata.stamp
    assert (stamp.time, stamp.offset, stamp.source) == (datetime(1984, 7, 14, 15), 7200, "iptc")
    assert when(write_jpeg(tmp_path / "b.jpg", tags, [(55, "19840700")])) == (datetime(1984, 7, 1), Precision.MONTH)


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("IMG_20220917_A.jpg", "2022-09-17"),
        ("20220917.jpg", "2022-09-17"),
        ("picnic 20220917.jpg", "2022-09-17"),
        ("IMG_20220917_0001.jpg", "2022-09-17"),
        ("IMG_20220917_998877.jpg", "2022-09-17"),
        ("picnic 17.09.2022.jpg", "2022-09-17"),
        ("2022-09 picnic 1.jpg", "2022-09-01"),
        ("IMG_20220917_240819.jpg", "2022-09-17 00:08:19"),
        ("WhatsApp Image 2022-09-17 at 3.04.05 p.m..jpeg", "2022-09-17 15:04:05"),
        ("WhatsApp Image 2022-09-17 at 12.04.05 a.m. (1).jpeg", "2022-09-17 00:04:05"),
        ("Captura de pantalla 2022-09-17 a la(s) 3.04.05\u202fp.\xa0m..png", "2022-09-17 15:04:05"),
        ("Bildschirmfoto 2022-09-17 um 15.04.05.png", "2022-09-17 15:04:05"),
        ("スクリーンショット 2022-09-17 午後3.04.05.png", "2022-09-17 15:04:05"),
        ("Photo 2022-09-17, 3 04 05 PM.jpg", "2022-09-17 15:04:05"),
        ("2022-09-17 15.04.05 amsterdam.jpg", "2022-09-17 15:04:05"),
        ("DSC_0001_BURST20220917150405111.jpg", "2022-09-17 15:04:05.111"),
        ("FB_IMG_1560607200000.jpg", "2019-06-15 14:00"),
        ("mmexport1560607200000.jpg", "2019-06-15 14:00"),
        ("1560607200 (1).jpg", "2019-06-15 14:00"),
    ],
)
def test_names_give_their_date(name, time):
    assert date_in_name(name).time == datetime.fromisoformat(time)


@pytest.mark.parametrize(
    "name",
    [
        "1000012345.jpg",
        "Snapchat-1560607200.jpg",
        "1560607200_0a1b2c3d4e_o.jpg",
        "received_1560607200000123.jpeg",
        "4006381333931.jpg",
        "03-04-2022.jpg",
        "2019-01.jpg",
    ],
)
def test_ids_and_ambiguous_names_give_none(name):
    assert date_in_name(name) is None


@given(st.lists(st.sampled_from([*"0129-_.: tp²", "2019", "06", "15", "24", "00", "m", "pxl_"]), max_size=14))
def test_any_text_gives_a_valid_date_or_none(parts):
    for stamp in (date_in_name("".join(parts) + ".jpg"), parse_date("".join(parts), "x")):
        assert stamp is None or 1826 <= stamp.time.year <= 2100


@pytest.mark.parametrize(
    ("in_takeout", "uploaded", "source"),
    [
        (datetime(1996, 7, 3, 12), datetime(2023, 3, 1), "takeout"),
        (START + timedelta(days=1), datetime(2023, 3, 1), "takeout"),
        (START + timedelta(minutes=100), datetime(2023, 3, 1), "takeout"),
        (START + timedelta(hours=7), datetime(2023, 3, 1), "exif"),
        (START - timedelta(hours=5, minutes=45), datetime(2023, 3, 1), "exif"),
        (datetime(2023, 3, 1), datetime(2023, 3, 1), "exif"),
    ],
    ids=["years", "a day", "minutes", "a zone", "Nepal", "the upload"],
)
def test_only_a_date_that_was_corrected_in_google_photos_beats_exif(tmp_path, in_takeout, uploaded, source):
    write_takeout(tmp_path / "a.jpg.json", in_takeout, uploaded)
    stamp = read(save(tmp_path / "a.jpg", taken=START)).metadata.stamp
    assert (stamp.source, stamp.time) == (source, START if source == "exif" else in_takeout)


def test_the_date_in_a_name_beats_that_of_the_upload(tmp_path):
    for name in ("IMG-20190615-WA0001.jpg", "a.jpg"):
        write_takeout(tmp_path / f"{name}.json", datetime(2023, 3, 1), datetime(2023, 3, 1))
    assert when(save(tmp_path / "IMG-20190615-WA0001.jpg")) == (datetime(2019, 6, 15), Precision.DAY)
    assert when(save(tmp_path / "a.jpg")) == (datetime(2023, 3, 1), Precision.TIME)


@pytest.mark.parametrize(
    "dated",
    [
        {"packet": xmp(attributes='exif:DateTimeOriginal="2019-06-15T09:00:00"')},
        {"date": "2019-06-15T09:00:00+0200", "flags": None},
    ],
    ids=["xmp", "content date"],
)
def test_a_videos_own_date_beats_the_header_of_its_export(tmp_path, dated):
    assert when(write_video(tmp_path / "a.mp4", creation_time="2024-01-09T08:00:00Z", **dated))[0] == START


def test_a_crw_file_has_its_date_in_its_heap(tmp_path):
    def heap(*records):
        data, table = b"", b""
        for tag, body in records:
            table += struct.pack("<HII", tag, len(body), len(data))
            data += body
        return data + struct.pack("<H", len(records)) + table + struct.pack("<I", len(data))

    time = struct.pack("<IiI", int((START - datetime(1970, 1, 1)).total_seconds()), 0, 0)
    camera = heap((0x080A, b"Canon\0Canon EOS 10D\0".ljust(64, b"\0")))
    sensor = heap((0x1031, struct.pack("<17H", 34, 3152, 2068, *[0] * 14)))
    root = heap((0x2005, bytes(40_000)), (0x300A, heap((0x180E, time), (0x2807, camera), (0x300B, sensor))))
    (tmp_path / "a.crw").write_bytes(b"II" + struct.pack("<I", 26) + b"HEAPCCDR" + bytes(12) + root)
    found = read(tmp_path / "a.crw").metadata
    assert (found.stamp.time, found.stamp.is_utc, found.camera) == (START, False, "Canon EOS 10D")


@pytest.mark.parametrize("text", ["2019:06:15 09:00:00", "Sat, 15 Jun 2019 09:00:00 +0200"])
def test_a_pngs_creation_time_counts_before_or_after_its_pixels(tmp_path, text):
    info = PngInfo()
    info.add_text("Creation Time", text)
    marked().save(tmp_path / "before.png", pnginfo=info)
    marked().save(tmp_path / "after.png")
    data = (tmp_path / "after.png").read_bytes()
    (tmp_path / "after.png").write_bytes(
        data[:-12] + png_chunk(b"tEXt", b"Creation Time\0" + text.encode()) + data[-12:]
    )
    assert when(tmp_path / "before.png") == when(tmp_path / "after.png") == (START, Precision.TIME)


def test_the_gps_date_counts_only_where_there_is_no_other(tmp_path):
    gps = {IFD.GPSInfo: {GPS.GPSDateStamp: "2003:01:29", GPS.GPSTimeStamp: (7.0, 0.0, 0.0)}}
    assert when(write_jpeg(tmp_path / "a.jpg", gps))[0] == datetime(2003, 1, 29, 7)
    # A receiver whose count of weeks has overflowed is 19.6 years behind.
    write_jpeg(tmp_path / "rolled/b.jpg", gps | {IFD.Exif: {Base.DateTimeOriginal: "2022:09:14 09:00:00"}})
    assert find_events(tmp_path / "rolled").events[0].start == datetime(2022, 9, 14, 9)


def test_the_constant_of_an_android_driver_does_not_hide_the_date_in_the_name(tmp_path):
    tags = {IFD.Exif: {Base.DateTimeDigitized: "2002:12:08 12:00:00"}}
    assert when(write_jpeg(tmp_path / "IMG_20190615_090000.jpg", tags))[0] == START
