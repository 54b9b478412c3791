from dataclasses import replace

import pytest

from album_caption import Album, AlbumCaptionError, Event, Options, inspect, people
from album_caption.classes.vote import cast_ballots
from album_caption.identity.cast import Cast, Casting, Figure
from album_caption.identity.main_people import with_names_in_captions, with_people
from album_caption.key_photos.picker import Picker
from album_caption.language.english.relations import without_relations
from album_caption.models import faces
from album_caption.photo import Box
from album_caption.session import Session
from album_caption.story.mentions import unless_named
from tests.making import WEIGHTS, key, look, photo, regions

ANA, TOM, EVA = 1, 2, 3


@pytest.fixture
def wedding(tmp_path, shoot):
    """Three events. The couple, 8 and 9, are in most photos; Ana is often with Eva; the last event has neither."""
    casts = [(8, 9), (8,), (ANA,), (9,), (TOM,), (8, 9), (ANA, EVA), (8,), (TOM, 9), ()] * 2 + [
        (8,),
        (EVA,),
        (9,),
        (7,),
    ]
    for number, cast in enumerate(casts):
        shoot(f"wedding/{number:02}.jpg", *cast)
    shoot("known/Ana.jpg", ANA), shoot("known/Tom.jpg", TOM)
    return tmp_path / "wedding"


def summarise(folder, **options):
    photos = list(inspect(folder))
    # The guests are in the less typical photos.
    embeddings = {item: look("a party", noise=0.7 if n % 2 == 0 else 0.5, seed=n) for n, item in enumerate(photos)}
    events = [Event(str(start), 1, tuple(photos[start : start + 10])) for start in (0, 10, 20)]
    picker = Picker(events, embeddings, cast_ballots(photos, embeddings, WEIGHTS), WEIGHTS)
    casting = Casting(photos, Options(**options), Session().models(Options()))
    cast = casting.cast(photos, photos if "viewer" in options else picker.shortlist(5))
    return with_people(Album(folder, tuple(picker.pick(5, cast))), cast)


def test_each_viewer_gets_their_own_summary_of_every_event(wedding):
    people.name_from(wedding.parent / "known")
    neutral = summarise(wedding)
    for name in ("Ana", "Tom"):
        own = summarise(wedding, viewer=name.lower())
        theirs, before = (sum(name in key.people for key in album.key_photos) for album in (own, neutral))
        assert theirs >= max(4, 2 * before)
        assert all(event.key_photos for event in own.events)
        assert own.people[0] == name
    assert summarise(wedding, viewer="Ana").events[2].key_photos[0].file.endswith("21.jpg")


def test_a_photo_of_the_viewer_does_as_their_name_does_but_names_nobody(wedding):
    by_photo = summarise(wedding, viewer=wedding.parent / "known/Tom.jpg")
    assert [key.file[-6:-4] for key in by_photo.key_photos][:4] == ["04", "08", "14", "18"]
    assert by_photo.people == ()


def test_an_unknown_viewer_is_told_the_known_names(wedding):
    people.name_from(wedding.parent / "known")
    (wedding / "00.xmp").write_text(regions(("Zoë", 0.25, 0.5)))
    with pytest.raises(AlbumCaptionError, match="known names are Ana, Tom, Zoë"):
        summarise(wedding, viewer="Anna")
    with pytest.raises(AlbumCaptionError, match="2 faces"):
        summarise(wedding, viewer=wedding / "00.jpg")


def test_without_names_only_candidates_are_searched_and_none_is_encoded(wedding, shoot):
    summarise(wedding)
    assert [search for _, search in shoot.searched] == [faces.PROMINENT] * 10


def test_a_face_split_off_or_claimed_twice_gets_no_name(wedding, shoot):
    shoot("wedding/23.jpg", TOM, TOM)
    people.name_from(wedding.parent / "known")
    people.scan(wedding / "02.jpg")
    people.split("Ana", ["02.jpg"])
    photos = list(inspect(wedding))
    cast = Casting(photos, Options(), Session().models(Options())).cast(photos, photos)
    assert [[figure.name for figure in cast.figures[photos[n]]] for n in (2, 12, 23)] == [[None], ["Ana"], [None, None]]


def test_correcting_one_wrong_region_renames_nobody_else(wedding):
    for file in ("02", "21"):
        (wedding / f"{file}.xmp").write_text(regions(("Ana", 0.5, 0.5)))
    people.scan(wedding)
    people.name(people.split("Ana", ["21.jpg"])[1].id, "Eva")

    def names(*numbers):
        photos = list(inspect(wedding))
        cast = Casting(photos, Options(), Session().models(Options())).cast(photos, photos)
        return [[figure.name for figure in cast.figures[photos[number]]] for number in numbers]

    assert names(2, 21) == [["Ana"], ["Eva"]]
    people.forget("Ana")
    assert names(2, 21) == [[None], ["Eva"]]


NEAR, FAR = Box(0.5, 0.4, 0.2, 0.2), Box(0.1, 0.1, 0.04, 0.04)


@pytest.mark.parametrize(
    ("caption", "draft", "figures", "expected"),
    [
        ("A young woman is cutting a cake.", "", [Figure(NEAR, "Ana")], "Ana is cutting a cake."),
        ("A woman is cutting a cake.", "Two people at a table.", [Figure(NEAR, "Ana")], None),
        ("A woman is cutting a cake.", "", [Figure(NEAR, "Ana"), Figure(FAR)], None),
        ("A woman is cutting a cake.", "", [Figure(FAR, "Ana")], None),
        ("A woman is cutting a cake.", "", [Figure(None, "Ana")], None),
        ("A woman holds a baby.", "", [Figure(NEAR, "Ana")], None),
        ("A baby goat is being fed.", "", [Figure(NEAR, "Ana")], None),
        ("A man looks at a poster.", "", [Figure(NEAR, "Ana")], None),
        ("A boy blows out his candles.", "", [Figure(NEAR, "Ana")], None),
    ],
)
def test_a_name_enters_a_caption_only_where_it_fits_nobody_else(caption, draft, figures, expected):
    one = photo("a.jpg")
    album = Album(".", (Event("e", 1, (one,), key_photos=(replace(key(one, caption), draft=draft or caption),)),))
    assert with_names_in_captions(album, Cast({one: tuple(figures)})).key_photos[0].caption == (expected or caption)


def test_no_relationship_is_guessed():
    assert without_relations("A mother holds her son.") == "A woman holds a boy."
    assert without_relations("Two sisters and their parents at a party.") == "Two girls and adults at a party."
    assert without_relations("A mother duck swims.") == "A mother duck swims."


def test_text_with_any_part_of_a_name_can_be_left_out():
    named = ("Ana's party", "Tom-Ana day", "Anas Geburtstag", "Jose at 5", "田中さんの結婚式", "TomAna", "anawedding")
    plain = ["Banana farm", "Christmas"]
    assert [text for text in (*named, *plain) if unless_named(text, ["Ana Lima", "José", "田中", "Chris"])] == plain
    assert unless_named("田中 太郎の結婚式", ["田中太郎"]) is None
