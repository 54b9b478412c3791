from datetime import datetime

import pytest

from album_caption.photos.clocks import set_clocks, unused_shifts
from tests.making import LISBON, START, photo


def order(photos, shifts=None):
    return [(item.file, item.taken and item.taken.hour) for item in set_clocks(photos, shifts or {})]


def test_offsets_sort_by_instant_and_keep_local_time():
    assert order([photo("london", 2, 1), photo("tokyo", 8, 9)]) == [("tokyo", 17), ("london", 11)]


def test_a_camera_without_offsets_shares_its_neighbours_zone():
    photos = [photo("phone 1", 0, 9), photo("camera", 1), photo("phone 2", 2, 9)]
    assert order(photos) == [("phone 1", 9), ("camera", 10), ("phone 2", 11)]


def test_utc_becomes_local_by_position_or_by_neighbours():
    assert order([photo("video", 0, is_utc=True, position=LISBON)]) == [("video", 10)]
    assert order([photo("video", 0, is_utc=True), photo("still", 4, 5)]) == [("still", 13), ("video", 14)]


def test_shift_moves_one_camera():
    photos = [photo("a", 0, camera="Canon EOS R5"), photo("b", 0.5, camera="Pixel 6")]
    assert order(photos, {"canon": 3600}) == [("b", 9), ("a", 10)]
    assert "Canon EOS R5, Pixel 6" in unused_shifts(photos, {"nikon": 1})


def test_a_reset_clock_gives_no_date_unless_it_is_shifted():
    photos = [photo("reset", datetime(2000, 1, 3, 5), camera="Old"), photo("right", 0, camera="New")]
    assert order(photos) == [("right", 9), ("reset", None)]
    assert order(photos, {"old": 7103 * 86400}) == [("reset", 5), ("right", 9)]


def test_a_library_may_really_begin_in_2000():
    photos = [photo(str(year), datetime(year, 7, 1, 5)) for year in (2000, 2003, 2004, 2005)]
    assert order(photos)[0] == ("2000", 5)


def test_new_years_day_is_a_real_date_but_two_reset_cameras_are_not():
    assert order([photo("walk", datetime(2018, 1, 1, 10)), photo("later", 0)])[0] == ("walk", 10)
    reset = [photo(name, datetime(2000, 1, 1, 5), camera=name) for name in "ab"]
    assert order([*reset, photo("right", 0)]) == [("right", 9), ("a", None), ("b", None)]


def test_a_borrowed_offset_does_not_flip_within_a_spell():
    photos = [photo("east", -240, 9), *(photo(f"{n}", n / 3 - 1) for n in range(6)), photo("west", 240, -7)]
    instants = [item.instant for item in set_clocks(photos, {})[1:-1]]
    assert instants[-1] - instants[0] == 6000


SEATTLE = (47.606, -122.332)
PHONE = [photo(f"phone {n}", n, -7, position=SEATTLE, camera="Phone") for n in (0, 2)]


def test_a_camera_left_on_home_time_is_told_in_the_time_of_the_place():
    camera = [photo(f"camera {n}", n + 8, 1, camera="Fuji") for n in (1, 7)]
    assert order(PHONE + camera) == [("phone 0", 9), ("camera 1", 10), ("phone 2", 11), ("camera 7", 16)]


def test_a_photo_in_utc_is_not_misled_by_a_camera_on_home_time():
    sent = photo("sent", 8.1, source="takeout", is_utc=True)
    assert order([*PHONE, photo("camera", 9, 1, camera="Fuji"), sent])[1:3] == [("camera", 10), ("sent", 10)]


def test_a_camera_whose_time_was_set_but_not_its_zone_keeps_its_time():
    assert order([*PHONE, photo("camera", 1, 1, camera="Fuji")]) == [("phone 0", 9), ("camera", 10), ("phone 2", 11)]


def test_a_photo_from_before_the_flight_keeps_its_time():
    assert order([*PHONE, photo("at home", -4, 1, camera="Fuji")])[0] == ("at home", 5)


def test_a_cameras_own_position_gives_the_zone_and_its_gps_time_the_offset():
    assert order([photo("zoned", 8, 1, position=SEATTLE)]) == [("zoned", 9)]
    assert order([photo("plain", 8, position=SEATTLE, gps_time=START.replace(hour=16))]) == [("plain", 9)]


def test_a_stale_fix_and_an_editors_offset_move_no_clock():
    stale = [photo(f"{n}", n / 3, position=SEATTLE, gps_time=START.replace(hour=15)) for n in range(3)]
    assert {hour for _, hour in order(stale)} == {9}
    assert order([photo("edited", 0, 1, source="sidecar", position=SEATTLE)]) == [("edited", 9)]


@pytest.mark.parametrize("zone", [-7, 2, 9])
@pytest.mark.parametrize("is_local", [True, False])
def test_a_clip_stays_between_its_numbered_neighbours(zone, is_local):
    stills = [photo("IMG_1.JPG", 0, zone), photo("IMG_3.JPG", 0.2, zone)]
    hours = {"MVI_2.MOV": 0.1, "MVI_4.MOV": 0.3, "MVI_40.MOV": 3}
    clips = [photo(name, hour - (0 if is_local else zone), source="video", is_utc=True) for name, hour in hours.items()]
    assert order(stills + clips) == [
        ("IMG_1.JPG", 9),
        ("MVI_2.MOV", 9),
        ("IMG_3.JPG", 9),
        ("MVI_4.MOV", 9),
        ("MVI_40.MOV", 12),
    ]


def test_a_videos_name_gives_the_zone_that_its_header_lacks():
    clip = photo("20210623_145059.mp4", datetime(2021, 6, 23, 18, 57, 37), source="video", is_utc=True, seconds=396)
    assert set_clocks([clip], {})[0].taken == datetime(2021, 6, 23, 14, 50, 59)


def test_photos_of_one_second_are_in_the_order_of_their_names():
    names = ["a_9.jpg", "a_10.jpg", "a_10-2.jpg", "a_11.jpg"]
    assert [name for name, _ in order([photo(name, 0) for name in sorted(names)])] == names
