import pytest

from album_caption import Album, AlbumCaptionError, Event, Options, inspect, people
from album_caption.classes.vote import cast_ballots
from album_caption.identity.cast import Casting
from album_caption.identity.main_people import with_people
from album_caption.key_photos.picker import Picker
from album_caption.models.cached import ENCODED_FACES
from album_caption.session import Session
from tests.making import WEIGHTS, look, regions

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


def casting_of(photos, **options):
    chosen, session = Options(**options), Session()
    return Casting(photos, chosen.album, session.models(chosen.machine), session.progress)


def summarise(folder, **options):
    photos = list(inspect(folder))
    # The guests are in the less typical photos.
    embeddings = {item: look("a party", noise=0.7 if n % 2 == 0 else 0.5, seed=n) for n, item in enumerate(photos)}
    events = [Event(str(start), 1, tuple(photos[start : start + 10])) for start in (0, 10, 20)]
    ballots, upright = cast_ballots(photos, embeddings, WEIGHTS), dict.fromkeys(photos, 1.0)
    picker = Picker(Album(folder, tuple(events)), embeddings, ballots, WEIGHTS, upright)
    casting = casting_of(photos, **options)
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
    picked = {key.file[-6:-4] for key in by_photo.key_photos}
    of_tom, of_the_couple = {"04", "08", "14", "18"}, {"00", "05", "10", "15"}
    assert len(picked & of_tom) >= 3 and picked & of_the_couple
    assert by_photo.people == ()


def test_an_unknown_viewer_is_told_the_known_names(wedding):
    people.name_from(wedding.parent / "known")
    (wedding / "00.xmp").write_text(regions(("Zoë", 0.25, 0.5)))
    with pytest.raises(AlbumCaptionError, match="known names are Ana, Tom, Zoë"):
        summarise(wedding, viewer="Anna")
    with pytest.raises(AlbumCaptionError, match="2 faces"):
        summarise(wedding, viewer=wedding / "00.jpg")


def test_without_names_only_candidates_are_searched_and_none_is_encoded(wedding, fake):
    summarise(wedding)
    assert fake.computed["find_faces"] == 10
    assert ENCODED_FACES.name not in Session().cache.counts()


def test_a_face_split_off_or_claimed_twice_gets_no_name(wedding, shoot):
    shoot("wedding/23.jpg", TOM, TOM)
    people.name_from(wedding.parent / "known")
    people.scan(wedding / "02.jpg")
    people.split("Ana", ["02.jpg"])
    photos = list(inspect(wedding))
    cast = casting_of(photos).cast(photos, photos)
    assert [[figure.name for figure in cast.figures[photos[n]]] for n in (2, 12, 23)] == [[None], ["Ana"], [None, None]]


def test_correcting_one_wrong_region_renames_nobody_else(wedding):
    for file in ("02", "21"):
        (wedding / f"{file}.xmp").write_text(regions(("Ana", 0.5, 0.5)))
    people.scan(wedding)
    people.name(people.split("Ana", ["21.jpg"])[1].id, "Eva")

    def names(*numbers):
        photos = list(inspect(wedding))
        cast = casting_of(photos).cast(photos, photos)
        return [[figure.name for figure in cast.figures[photos[number]]] for number in numbers]

    assert names(2, 21) == [["Ana"], ["Eva"]]
    people.forget("Ana")
    assert names(2, 21) == [[None], ["Eva"]]
