from dataclasses import replace
from pathlib import Path

import pytest

from album_caption.album import Album, Event
from album_caption.captions.neighbours import neighbours
from album_caption.classes.vote import cast_ballots
from album_caption.identity.cast import Cast, Figure
from album_caption.key_photos.picker import Picker, usual_count
from album_caption.photo import Box
from tests.making import WEIGHTS, look, photo, timeline


def pick(events, count, faces=None, affinity=None):
    embeddings = {item: seen for event in events for item, seen in event.items()}
    records = [Event(str(n), 1, tuple(event)) for n, event in enumerate(events)]
    ballots = cast_ballots(list(embeddings), embeddings, WEIGHTS)
    picker = Picker(Album(Path(), tuple(records)), embeddings, ballots, WEIGHTS, dict.fromkeys(embeddings, 1.0))
    picked = picker.pick(count, Cast(faces or {}, frozenset(faces or ()), affinity or {}))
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


@pytest.mark.parametrize(("sharpness", "picked"), [(40, "theirs"), (10, "sharp")])
def test_the_viewers_take_beats_a_sharper_one_unless_it_is_blurred(sharpness, picked):
    takes = {photo("sharp"): look("a party", noise=0.1, seed=0, sharpness=60)}
    takes[photo("theirs")] = look("a party", noise=0.1, seed=1, sharpness=sharpness)
    figures = {photo("sharp"): (), photo("theirs"): (Figure(None, "Max", "Max"),)}
    assert pick([takes], 1, figures, {"Max": 1}) == [[picked]]


def test_blurred_and_stray_photos_lose():
    losers = {
        photo("blurred"): look("a party", noise=0.5, seed=90, sharpness=8),
        photo("stray"): look(noise=3, seed=91),
    }
    assert all(file.isdigit() for file in pick([varied(8) | losers], 5)[0])


def test_faces_and_favourites_win():
    photos = varied(6)
    assert pick([photos], 1, dict.fromkeys(photos, ()) | {photo("4"): (Figure(Box(0.5, 0.5, 0.25, 0.25)),)}) == [["4"]]
    assert pick([photos | {photo("liked", favourite=True): look("a party", noise=0.5, seed=9)}], 1) == [["liked"]]


def test_a_burst_gives_one_photo_however_it_changes():
    embeddings = [look("a party", noise=0.33, seed=n) for n in range(5)]
    assert len(pick([dict(zip(timeline([n / 3600 for n in range(5)]), embeddings, strict=True))], 5)[0]) == 1
    assert len(pick([dict(zip(timeline([n / 60 for n in range(5)]), embeddings, strict=True))], 5)[0]) == 5


def test_a_copy_is_never_picked_even_in_another_event():
    originals = {photo(f"{n}", size=(400, 300)): look("a party", noise=0.5, seed=n) for n in range(3)}
    first, second, _ = originals.values()
    blurred = replace(first, vector=look("a party", noise=0.8, seed=50).vector, sharpness=30)
    copies = {photo("b", size=(400, 300)): blurred, photo("s", size=(200, 150)): replace(second, sharpness=55)}
    assert pick([copies, originals], 5) == [[], ["0", "1", "2"]]


def test_a_dark_photo_loses_unless_its_event_is_dark():
    dark = {photo("dark"): look("a party", noise=0.35, seed=40, light=0.06)}
    bright = {item: replace(seen, outline=seen.outline * 8) for item, seen in dark.items()}
    night = {item: replace(seen, outline=seen.outline / 8) for item, seen in varied(5).items()}
    assert "dark" not in pick([varied(5) | dark], 4)[0]
    assert set(pick([night | dark], 4)[0]) == set(pick([varied(5) | bright], 4)[0])


def test_paperwork_comes_last():
    receipt = WEIGHTS.centre + 0.3 * WEIGHTS.vectors["a scanned document, a receipt or a page of text"]
    papers = {
        photo("bill", favourite=True): replace(look(seed=70), vector=receipt / (receipt @ receipt) ** 0.5),
        photo("Screenshot_1.png"): look("a party", noise=0.5, seed=71),
    }
    assert pick([papers, varied(3)], 3) == [[], ["0", "1", "2"]]
    assert not pick([papers, varied(3)], None)[0]
    assert len(pick([papers, varied(3)], 4)[0]) == len(pick([papers], None)[0]) == 1


def test_the_main_people_are_all_shown():
    photos = varied(12)
    face = {item: (Figure(Box(0.5, 0.5, 0.2, 0.2), who="a" if int(item.file) > 4 else "b"),) for item in photos}
    assert {int(file) > 4 for file in pick([photos], 2, face)[0]} == {True, False}


def test_pins_are_picked_and_leave_no_event_out():
    pins = {photo(f"pin {n}", pinned=True): look(noise=3, seed=n, sharpness=1) for n in range(3)}
    assert pick([varied(1) | pins, varied(1, 10)], None) == [["pin 0", "pin 1", "pin 2"], ["10"]]


def test_neighbours_are_near_in_order_and_in_look():
    embeddings = {photo(f"{n}"): look("a party", noise=0.3 if n in (0, 2, 9) else 3, seed=n) for n in range(10)}
    assert list(neighbours(Event("", 1, tuple(embeddings)), photo("0"), embeddings)) == [photo("2")]
