from album_caption.album import Event
from album_caption.events.vote import cast_ballots
from album_caption.summary.key_photos import Picker, usual_count
from album_caption.summary.neighbours import neighbours
from tests.making import WEIGHTS, look, photo


def pick(events, count, faces=None):
    looks = {item: seen for event in events for item, seen in event.items()}
    records = [Event(str(n), 1, tuple(event)) for n, event in enumerate(events)]
    picked = Picker(records, looks, cast_ballots(list(looks), looks, WEIGHTS), WEIGHTS).pick(count, faces or {})
    return [[key.file for key in event.key_photos] for event in picked]


def varied(count, start=0):
    return {photo(f"{n}"): look("a party", noise=0.5, seed=n) for n in range(start, start + count)}


def test_the_number_grows_slowly():
    assert [usual_count(photos, 1) for photos in (1, 12, 60, 600, 6000)] == [1, 4, 7, 10, 14]
    assert usual_count(600, 40) == 40


def test_every_event_is_shown_and_the_larger_more():
    assert [len(files) for files in pick([varied(30), varied(1, 40), varied(6, 50)], 6)] == [3, 1, 2]


def test_of_near_duplicates_only_the_sharpest_is_picked():
    takes = {photo(f"take {n}"): look("a party", noise=0.1, seed=n, sharpness=60 + n % 3) for n in range(4)}
    assert [file for file in pick([takes | varied(2, 10)], 6)[0] if "take" in file] == ["take 2"]


def test_blurred_stray_and_rejected_photos_lose():
    losers = {
        photo("blurred"): look("a party", noise=0.5, seed=90, sharpness=8),
        photo("stray"): look(noise=3, seed=91),
        photo("rejected", rejected=True, rating=5): look("a party", noise=0.5, seed=92),
    }
    assert all(file.isdigit() for file in pick([varied(8) | losers], 5)[0])


def test_faces_and_favourites_win():
    photos = varied(6)
    assert pick([photos], 1, dict.fromkeys(photos, ()) | {photo("4"): (0.05,)}) == [["4"]]
    assert pick([photos | {photo("liked", favourite=True): look("a party", noise=0.5, seed=9)}], 1) == [["liked"]]


def test_neighbours_are_near_in_order_and_in_look():
    looks = {photo(f"{n}"): look("a party", noise=0.3 if n in (0, 2, 9) else 3, seed=n) for n in range(10)}
    assert list(neighbours(Event("", 1, tuple(looks)), photo("0"), looks)) == [photo("2")]
