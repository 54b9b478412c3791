"""Titles, descriptions and tags."""

from dataclasses import replace
from pathlib import Path

import pytest
from album_caption.language.english.compose import compose

from album_caption import AlbumCaptionError
from album_caption.album import Album, Event, Vote
from album_caption.captions.keywords import Evidence
from album_caption.facts import Place
from album_caption.language.english.folder_name import hinted_classes, meaningful_name
from album_caption.language.english.scenes import sure_part
from album_caption.language.english.templates import Templates
from album_caption.story.tags import derive_tags
from tests.making import WEIGHTS, key, look, photo

CAPTIONS = [
    "A bride holds a bouquet at a wedding.",
    "A bride holds a bouquet.",
    "A group of people are dancing in a garden.",
    "Two wedding cakes sit on a table.",
    "A band plays on a stage in the background.",
]


def event(captions=CAPTIONS, hour=0, name="wedding", place="Lisbon"):
    photos = [photo(f"{hour}-{n}", None if hour is None else hour + n / 10) for n in range(len(captions))]
    keys = tuple(map(key, photos, captions))
    return Event(str(hour), 1, tuple(photos), None, place and Place(place), Vote(name), keys)


def album(*events):
    return Album(Path("x"), events, vote=events[0].vote, place=events[0].place)


def text(of, name=None, length="medium", templates=None):
    return compose(of, name, length, WEIGHTS, Templates(templates))


@pytest.mark.parametrize(
    ("folder", "title"),
    [
        ("DCIM", "Wedding in Lisbon, June 2019"),
        ("100CANON", "Wedding in Lisbon, June 2019"),
        ("New folder (2)", "Wedding in Lisbon, June 2019"),
        ("Photos from 2019", "Wedding in Lisbon, June 2019"),
        ("2019-06-15", "Wedding in Lisbon, June 2019"),
        ("June 2019", "Wedding in Lisbon, June 2019"),
        ("lisbon", "Wedding in Lisbon, June 2019"),
        ("2019-06-15 Ana's wedding", "Ana's wedding in Lisbon, June 2019"),
        ("Casamento_2019", "Casamento: wedding in Lisbon, June 2019"),
        ("{{ oops }}", "Oops: wedding in Lisbon, June 2019"),
    ],
)
def test_the_title_says_what_where_and_when(folder, title):
    assert text(album(event()), meaningful_name(Path("/albums") / folder)).title == title


@pytest.mark.parametrize("name", ["Mount Fuji", "Mother's Day", "Our New Home", "Route 66", "Ana's 30th", "東京"])
def test_a_meaningful_name_is_kept_whole(name):
    assert meaningful_name(Path(f"/albums/03 {name} photos")) == name


def test_the_text_is_never_empty_and_claims_nothing_unknown():
    described = text(album(event(["A dog runs."], None, "unknown", None)))
    assert (described.title, described.description) == ("Photos", "The photo shows a dog running.")


def test_a_folders_name_hints_at_classes():
    assert hinted_classes("Skiing and Xmas", WEIGHTS) == ["christmas", "ski"]


def test_the_description_opens_with_the_occasion_and_says_things_once_in_order():
    description = text(replace(album(event()), themes=("a bouquet", "balloons"))).description
    assert description.startswith("These photos are from a wedding in Lisbon on 15 June 2019. ")
    assert description.count("bouquet") == 1
    assert "at a wedding" not in description
    assert description.endswith(" There are also photos of balloons.")
    assert description.index("bouquet") < description.index("dancing") < description.index("band")


def test_a_doubtful_tail_is_left_out_of_the_description():
    one = event(["Penguins are walking on a beach."], name="zoo")
    (shown,) = one.key_photos
    doubted = replace(shown, candidates=(replace(shown.candidates[0], doubts=("beach",)),))
    assert text(album(replace(one, key_photos=(doubted,)))).description.endswith(" It shows penguins walking.")


def test_a_scene_does_not_repeat_its_occasion():
    one = event(["A concert in a large field with a crowd."], name="concert")
    assert text(album(one)).description.endswith(" It shows a large field with a crowd.")


def test_occasions_months_apart_are_not_told_as_one():
    described = text(album(event(), replace(event(["A dog runs."], 24 * 70), trip=2)))
    assert described.title == "Weddings in Lisbon, June to August 2019"
    assert described.description.startswith("These photos were taken in Lisbon from June to August 2019. First comes")


def test_a_stray_snap_does_not_stretch_the_occasion():
    many = event([f"A bride holds a {thing}." for thing in "rose glass fan cake kite drum lamp hat".split()])
    assert " on 15 June 2019. " in text(album(many, event(["A cup."], 50, "unknown"))).description


def test_a_theme_that_names_another_occasion_is_not_told():
    assert "protest" not in text(replace(album(event()), themes=("protest signs",))).description


def test_length_sets_how_much_is_told():
    many = album(event([f"A {thing} is here." for thing in "dog cat horse tent boat kite drum lamp sofa".split()]))
    short, medium, long = (len(text(many, length=n).description) for n in ("short", "medium", "long"))
    assert short < medium < long


def test_a_long_trip_gets_one_paragraph_and_each_event_a_line():
    kinds = [("beach", "Faro", "A boat sails."), ("museum", "Porto", "A statue."), ("hiking", "Sintra", "A trail.")]
    events = [event([kinds[n % 3][2]], 12 * n, *kinds[n % 3][:2]) for n in range(40)]
    described = text(replace(album(*events), vote=Vote(), place=Place("Portugal")))
    assert len(described.description.split()) < 110
    assert described.description.index("Faro") < described.description.index("Porto")
    assert described.description.count("boat") == 1
    assert described.events[2].description == "A hike in Sintra on 16 June 2019, with a trail."


def test_users_templates_replace_ours_and_stay_in_the_sandbox(tmp_path):
    path = tmp_path / "t.toml"
    path.write_text('title = "{{ when }} – {{ what }}"', encoding="utf-16")  # noqa: RUF001
    assert text(album(event()), templates=path).title == "June 2019 \N{EN DASH} Wedding"
    for bad in ('title = "{{ what.__class__.__mro__ }}"', 'title = "{{ wat }}"', 'titel = "x"', "title = "):
        path.write_text(bad)
        with pytest.raises(AlbumCaptionError, match=r"t\.toml"):
            text(album(event()), templates=path)


def test_tags_are_specific_ranked_and_without_twins():
    of = album(event())
    seen = look().vector - WEIGHTS.centre
    known = Evidence("", [], WEIGHTS.classes["wedding"], True, (), frozenset(), None, seen, WEIGHTS.vectors)
    evidence = dict.fromkeys(of.photos, known)
    tags = derive_tags(of, evidence, ["Weddings", "Ana"], WEIGHTS, 20)
    assert tags[:4] == ("Weddings", "Ana", "Lisbon", "bride")
    assert {"wedding cake", "bouquet", "band"} <= set(tags)
    assert not {"wedding", "cake", "group", "people", "background"} & set(tags)
    assert derive_tags(of, evidence, ["Weddings", "Ana"], WEIGHTS, 3) == tags[:3]


@pytest.mark.parametrize(
    ("caption", "doubt", "expected"),
    [("A tree with brown and green leaves.", "leaf", "A tree."), ("A cabin is sitting on a hill.", "hill", "A cabin.")],
)
def test_a_cut_caption_does_not_end_in_mid_phrase(caption, doubt, expected):
    whole = key(photo("a.jpg"), caption)
    assert sure_part(replace(whole, candidates=(replace(whole.candidates[0], doubts=(doubt,)),))) == expected
