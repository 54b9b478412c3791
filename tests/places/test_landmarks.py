"""The shipped landmarks, and recognising them. A made-up photo is a blend of shipped text embeddings and noise."""

import math
from collections import defaultdict

import numpy as np
import pytest

from album_caption.models.specs import ENCODER
from album_caption.places.countries import country_of
from album_caption.places.keys import key_of
from album_caption.places.landmark_list import load_generic_scenes, load_landmarks, read_landmarks
from album_caption.places.landmarks import (
    EMBEDDINGS,
    find_landmarks,
    landmark_prompt,
    place_from_landmarks,
    scene_prompt,
)
from album_caption.places.table import table, to_point
from album_caption.vectors import unit

TOWN_KM = 40
AREA_KM = 350
PARIS, LAS_VEGAS = (48.86, 2.30), (36.11, -115.17)


def km_between(one, other):
    return math.dist(to_point(one), to_point(other))


def is_called(row, name):
    return key_of(name) in map(key_of, [table().names[row], *table().other_names(row)])


def test_every_landmark_lies_in_its_country():
    for landmark in load_landmarks():
        if not landmark.is_on_border:
            assert country_of(landmark.position) == landmark.country, landmark


def test_every_landmark_is_near_its_town_or_the_rest_of_its_area():
    by_place = defaultdict(list)
    for landmark in load_landmarks():
        by_place[landmark.country, landmark.place].append(landmark)
    towns = table()
    for (_, place), landmarks in by_place.items():
        first = landmarks[0]
        if first.town_is_area or any(not landmark.town for landmark in landmarks):
            assert all(km_between(first.position, other.position) <= AREA_KM for other in landmarks), place
            continue
        rows, _ = towns.within(first.position, TOWN_KM)
        largest_first = sorted(rows, key=lambda row: -int(towns.population[row]))
        town = next((row for row in largest_first if is_called(row, place)), None)
        assert town is not None, place
        assert all(km_between(towns.position_of(town), other.position) <= TOWN_KM for other in landmarks), place


def test_every_entry_has_its_own_up_to_date_embedding():
    prompts = [*map(landmark_prompt, load_landmarks()), *map(scene_prompt, load_generic_scenes())]
    assert len(set(prompts)) == len(prompts)
    with np.load(EMBEDDINGS) as stored:
        assert stored["prompts"].tolist() == prompts, "run scripts/build_landmarks.py"
        assert stored["encoder"] == str(ENCODER)
        assert len(stored["vectors"]) == len(prompts)
        assert len(stored["hubness"]) == len(load_landmarks())


def test_headings_apply_to_the_indented_entries_below_them(tmp_path):
    file = tmp_path / "europe.txt"
    file.write_text("[PT]\nthe Algarve (area):\n  the Cave / Algar | sight | 37.1 -8.4\nMadeira | island | 32.7 -17\n")
    cave, madeira = read_landmarks(file)
    assert (cave.name, cave.has_article, cave.other_names, cave.position) == ("Cave", True, ("Algar",), (37.1, -8.4))
    assert (cave.place, cave.place_has_article, cave.town_is_area) == ("Algarve", True, True)
    assert (madeira.town, madeira.place, madeira.country) == ("", "Madeira", "PT")


@pytest.mark.parametrize("entry", ["Madeira | isle | 32.7 -17", "Madeira | island", "Madeira | island | 32.7 -17 | x"])
def test_a_mistyped_entry_is_told_with_its_line(tmp_path, entry):
    file = tmp_path / "europe.txt"
    file.write_text(f"[PT]\n{entry}\n")
    with pytest.raises(ValueError, match=r"europe\.txt, line 2"):
        read_landmarks(file)


@pytest.fixture(scope="module")
def album():
    """Makes different views of the named landmarks or scenes."""
    all_names = [landmark.name for landmark in load_landmarks()] + load_generic_scenes()
    with np.load(EMBEDDINGS) as stored:
        texts = unit(stored["vectors"].astype(np.float32))
    # Noise in the directions that the texts use least makes the views differ, and leaves their scores alone.
    unused = np.linalg.eigh(texts.T @ texts).eigenvectors.T[:50]

    def make(*names):
        shown = texts[[all_names.index(name) for name in names]]
        noise = unit(np.random.default_rng(0).normal(size=(len(names), len(unused))) @ unused)
        return unit(shown + 1.5 * noise)

    return make


def names(sightings):
    return [sighting.landmark.name for sighting in sightings]


def pixels_alone(vectors):
    return find_landmarks(vectors, [None] * len(vectors))


def test_landmarks_of_one_town_establish_it(album):
    sightings = pixels_alone(album("Rialto Bridge", "food", "Doge's Palace", "Doge's Palace"))
    assert names(sightings) == ["Doge's Palace", "Rialto Bridge"]
    assert [sighting.photos for sighting in sightings] == [(2, 3), (0,)]
    [place] = place_from_landmarks(sightings)
    assert (place.name, place.kind, place.country, place.photos) == ("Venice", "town", "IT", (0, 2, 3))
    assert 0.5 <= place.confidence < 1


def test_a_tour_has_several_places_and_a_stray_match_is_none_of_them(album):
    vectors = album("Colosseum", "Trevi Fountain", "Pantheon", "Taj Mahal", "Pompeii", "Pompeii")
    places = place_from_landmarks(pixels_alone(vectors))
    assert [(place.name, place.kind) for place in places] == [("Rome", "town"), ("Pompeii", "sight")]


def test_one_view_is_not_enough_however_often_it_is_shot(album):
    assert pixels_alone(album("Eiffel Tower").repeat(20, axis=0)) == []
    assert names(pixels_alone(album("Eiffel Tower", "Eiffel Tower"))) == ["Eiffel Tower"]


def test_generic_scenes_name_nothing(album):
    assert pixels_alone(album(*load_generic_scenes() * 2)) == []


def test_an_empty_album_names_nothing():
    assert find_landmarks(np.zeros((0, 768)), []) == []


def test_a_landmark_on_a_border_does_not_tell_the_country(album):
    [place] = place_from_landmarks(pixels_alone(album("Iguazu Falls", "Iguazu Falls")))
    assert (place.name, place.country) == ("Iguazu Falls", None)


def test_with_gps_one_photo_is_enough_and_gives_no_place_of_its_own(album):
    sightings = find_landmarks(album("Eiffel Tower"), [PARIS])
    assert names(sightings) == ["Eiffel Tower"]
    assert sightings[0].has_position
    assert place_from_landmarks(sightings) == []


def test_a_beach_is_named_only_with_gps(album):
    vectors = album("Bondi Beach", "Bondi Beach", "Manly Beach")
    assert pixels_alone(vectors) == []
    assert names(find_landmarks(vectors[:1], [(-33.89, 151.27)])) == ["Bondi Beach"]


def test_with_gps_a_far_landmark_is_never_named(album):
    vectors = album("Eiffel Tower", "Eiffel Tower", "Louvre")
    assert find_landmarks(vectors, [(0.0, 0.0)] * 3) == []
    assert "Eiffel Tower" not in names(find_landmarks(vectors, [LAS_VEGAS] * 3))


def test_a_photo_borrows_the_position_that_its_neighbours_share(album):
    vectors = album("food", "Eiffel Tower", "food")
    assert names(find_landmarks(vectors, [PARIS, None, PARIS])) == ["Eiffel Tower"]
    assert find_landmarks(vectors, [PARIS, None, LAS_VEGAS]) == []


def test_the_order_of_the_photos_does_not_change_the_landmarks(album):
    vectors = album("Big Ben", "Tower Bridge", "a dog", "Uluru", "Uluru", "Alhambra")
    expected = set(names(pixels_alone(vectors)))
    assert expected == {"Big Ben", "Tower Bridge", "Uluru"}
    random = np.random.default_rng(1)
    for _ in range(5):
        assert set(names(pixels_alone(random.permutation(vectors)))) == expected
