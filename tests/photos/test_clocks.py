from datetime import datetime

from album_caption.photos.clocks import set_clocks, unused_shifts
from tests.making import LISBON, photo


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
