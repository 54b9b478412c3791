import random
from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from made_up_year import made_up_year

from album_caption.events.gaps import HOUR, LONGEST, SHORTEST, fitted_gap
from album_caption.events.likeness import MOST_COMPARED, nearest
from album_caption.events.split import split_events
from album_caption.photo import Metadata, Precision, Stamp
from album_caption.photos.clocks import set_clocks
from tests.making import BERLIN, LISBON, PORTO, START, look, photo, timeline


def sizes(photos, **options):
    return [len(event.photos) for event in split_events(set_clocks(photos, {}), **options)]


def dated_by(name, time, precision):
    return replace(photo(name), metadata=Metadata(Stamp(time, None, "name", precision=precision)))


def groups(events):
    return [(event.id, event.trip, sorted(item.fingerprint for item in event.photos)) for event in events]


def test_the_cut_follows_the_photographers_rhythm():
    rng = np.random.default_rng(0)
    brisk, slow = (np.cumsum(rng.lognormal(np.log(seconds), 1, 200)) for seconds in (30, 3000))
    assert fitted_gap(brisk) == SHORTEST < fitted_gap(slow) <= LONGEST


def test_an_afternoon_of_bursts_is_one_event_and_a_night_ends_it():
    afternoon = [start + n / 1800 for start in (3, 3.5, 5.5, 6, 8) for n in range(10)]
    assert sizes(timeline([*afternoon, 24, 24.1])) == [50, 2]


def test_a_few_photos_get_a_sane_answer():
    assert [sizes(timeline(hours)) for hours in ([0], [0, 2], [0, 0, 0], [0, 1, 30])] == [[1], [2], [3], [2, 1]]


def test_gap_overrides_every_other_cut():
    photos = [photo(f"{n}", hour, position=LISBON if hour < 1 else PORTO) for n, hour in enumerate([0, 0, 1, 1, 200])]
    assert [sizes(photos), sizes(photos, gap=2 * HOUR), sizes(photos, gap=300 * HOUR)] == [[2, 2, 1], [4, 1], [5]]


def test_a_lone_snap_on_the_way_is_no_event():
    stops = [(0, LISBON), (0.1, LISBON), (2, (40.2, -8.4)), (3, PORTO), (3.1, PORTO)]
    assert sizes([photo(f"{hour}", hour, position=position) for hour, position in stops]) == [2, 3]


def test_a_change_of_scene_ends_an_event_after_a_shorter_pause():
    photos = timeline([0, 0.1, 0.2, 0.3, 2.3, 2.4, 2.5, 2.6])
    same = {item: look("a concert", noise=0.2, seed=n) for n, item in enumerate(photos)}
    other = same | {item: look("a concert", noise=3) for item in photos[4:]}
    assert (sizes(photos, embeddings=same), sizes(photos, embeddings=other)) == ([8], [4, 4])


def test_a_week_away_is_one_trip_despite_a_quiet_day():
    events = split_events(timeline([day * 24 + hour for day in (0, 1, 2, 4, 5, 6, 40) for hour in (0, 1)]))
    assert [event.trip for event in events] == [1, 1, 1, 1, 1, 1, 2]


def test_a_dense_year_has_its_three_trips_and_no_more():
    for with_positions in (True, False):
        rows = made_up_year(seed=1)
        photos = [
            photo(f"{trip}/{n}", time, position=at if with_positions else None)
            for n, (time, at, trip) in enumerate(rows)
        ]
        events = split_events(set_clocks(photos, {}))
        found = [{e.trip for e in events for item in e.photos if item.file[0] == name} for name in "123"]
        assert [len(trips) for trips in found] == [1, 1, 1]
        assert {e.trip for e in events if sum(other.trip == e.trip for other in events) > 1} == set().union(*found)
        assert 50 < len(events) < 150


def test_sparse_snaps_without_positions_make_no_trips():
    rng = random.Random(0)
    events = split_events(
        timeline([24 * day + n for day in range(365) if rng.random() < 0.5 for n in range(rng.randint(1, 4))])
    )
    assert len({event.trip for event in events}) == len(events) < 60


def test_undated_photos_join_by_name_by_look_or_by_day_or_stand_alone():
    dated = [photo("IMG_1.jpg", 0), photo("IMG_3.jpg", 1), photo("IMG_90.jpg", 30)]
    sent = dated_by("IMG-WA1.jpg", START.replace(day=16, hour=0), Precision.DAY)
    photos = set_clocks([*dated, photo("IMG_2.jpg"), photo("copy.jpg"), photo("scan.jpg"), sent], {})
    embeddings = {
        item: look(noise=2, seed=0 if item.file in ("copy.jpg", "IMG_90.jpg") else n + 1)
        for n, item in enumerate(photos)
    }
    events = split_events(photos, embeddings=embeddings)
    assert [sorted(item.file for item in event.photos) for event in events] == [
        ["IMG_1.jpg", "IMG_2.jpg", "IMG_3.jpg"],
        ["IMG-WA1.jpg", "IMG_90.jpg", "copy.jpg"],
        ["scan.jpg"],
    ]
    assert (events[1].start, events[1].end, events[2].start) == (dated[2].taken, dated[2].taken, None)


pauses = st.sampled_from([0, 0.001, 0.2, 1, 3.5, 20, 200])
places = st.sampled_from([None, LISBON, PORTO, BERLIN])


def album_of(steps, start=0.0, name="p"):
    hours = start + np.cumsum([pause for pause, _ in steps])
    return [photo(f"{name}{n}.jpg", float(hours[n]), position=at) for n, (_, at) in enumerate(steps)]


@given(st.lists(st.tuples(pauses, places), max_size=40), st.integers(0, 4), st.sampled_from([None, HOUR]))
def test_every_photo_is_in_exactly_one_event(steps, undated, gap):
    photos = album_of(steps) + [photo(f"p{n * 7}.png") for n in range(undated)]
    events = split_events(set_clocks(photos, {}), gap)
    assert sorted(item.file for event in events for item in event.photos) == sorted(item.file for item in photos)
    assert len({event.id for event in events}) == len(events)


@given(st.lists(st.tuples(pauses, places), min_size=1, max_size=40), st.integers())
def test_order_and_names_change_nothing(steps, seed):
    photos, rng = album_of(steps), random.Random(seed)
    renamed = [replace(item, file=f"{rng.random()}.jpg") for item in rng.sample(photos, len(photos))]
    assert groups(split_events(set_clocks(renamed, {}))) == groups(split_events(set_clocks(photos, {})))


@given(*[st.lists(st.tuples(pauses, st.none()), min_size=1, max_size=30)] * 2)
def test_adding_another_trip_leaves_events_and_ids_alone(steps, more):
    photos = album_of(steps)
    before = {(name, tuple(files)) for name, _, files in groups(split_events(set_clocks(photos, {})))}
    after = groups(split_events(set_clocks(photos + album_of(more, -10_000, "q"), {})))
    assert before <= {(name, tuple(files)) for name, _, files in after}


def days_in(*places):
    hours = (0, 3, 6)
    return [photo(f"{day}/{hour}", 24 * day + hour, position=at) for day, at in enumerate(places) for hour in hours]


def test_the_days_that_a_tour_stays_in_one_place_are_one_event():
    assert sizes(days_in(LISBON, LISBON, LISBON, PORTO, PORTO)) == [9, 6]


def test_a_trip_to_one_place_keeps_its_days():
    assert sizes(days_in(LISBON, LISBON, LISBON)) == [3, 3, 3]


def test_a_search_by_cells_finds_the_copies_among_many_photos():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(3 * MOST_COMPARED, 32))
    copies = vectors[::2] + rng.normal(scale=0.1, size=vectors[::2].shape)
    rows, _ = nearest(*(some / np.linalg.norm(some, axis=1, keepdims=True) for some in (copies, vectors)))
    assert np.mean(rows == np.arange(0, len(vectors), 2)) > 0.99
