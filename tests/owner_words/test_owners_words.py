"""What the owner has already said beats what the pixels suggest."""

import json
from datetime import datetime

from album_caption import describe, describe_trips, find_events
from album_caption.facts import Source
from tests.fake_albums import add_sidecars, names, occasion, prose, shoot
from tests.making import LISBON, START

CHURCH = ["church"] * 3 + ["cemetery"] * 3
LATE_OCTOBER = datetime(2019, 10, 27, 18)


def test_austria_funeral_is_a_funeral_in_austria(albums):
    album = describe(shoot(albums / "Austria Funeral", *CHURCH))
    assert (occasion(album), names(album.places)) == ("funeral", ["Austria"])
    assert album.occasion.basis.source == album.places[0].basis.source == Source.OWNER
    assert all(word in album.title for word in ("Funeral", "Austria", "June 2019"))
    assert album.tags[:2] == ("funeral", "Austria")


def test_a_diwali_album_that_looks_like_halloween_is_diwali(albums):
    shown = ["Halloween", "Halloween decorations", "Halloween costumes"] * 2
    assert occasion(describe(shoot(albums / "DCIM", *shown, start=LATE_OCTOBER))) == "Halloween"
    album = describe(shoot(albums / "diwali", *shown, start=LATE_OCTOBER))
    assert "Diwali" in album.title
    assert album.vote.name != "halloween"
    assert "halloween" not in " ".join([prose(album), *album.tags]).lower()


def test_the_pixels_may_narrow_what_the_owner_says(albums):
    folder = shoot(albums / "xmas", *["Christmas baking"] * 6, start=datetime(2002, 12, 14, 18))
    assert occasion(describe(folder)) == "Christmas baking"


def test_the_names_of_the_files_count_if_they_recur(albums):
    album = describe(shoot(albums / "DCIM", *CHURCH, prefix="christening_vienna_trip"))
    assert occasion(album) == "christening"
    shoot(albums / "100CANON", "church", prefix="christening_salzburg")
    album = describe(shoot(albums / "100CANON", *CHURCH * 2))
    assert (occasion(album) != "christening", album.places) == (True, ())


def test_the_owners_captions_give_the_occasion_and_the_place(albums):
    caption = '<dc:description><rdf:Alt><rdf:li xml:lang="x-default">The funeral, in Salzburg</rdf:li></rdf:Alt>'
    album = describe(add_sidecars(shoot(albums / "DCIM", *CHURCH), caption + "</dc:description>"))
    assert (occasion(album), names(album.places)) == ("funeral", ["Salzburg"])


def test_takeouts_title_and_description_are_used_as_typed(albums):
    folder = shoot(albums / "Untitled(3)", *CHURCH)
    notes = {"title": "oma's funeral / salzburg", "description": "Everyone came", "access": "protected"}
    (folder / "metadata.json").write_text(json.dumps(notes))
    album = describe(folder)
    assert (album.title, occasion(album), names(album.places)) == (notes["title"], "funeral", ["Salzburg"])
    assert album.description.startswith("Everyone came")


def test_the_context_outranks_the_folders_name(albums):
    album = describe(shoot(albums / "Berlin party", *CHURCH), context="A christening in Salzburg")
    assert (occasion(album), names(album.places)) == ("christening", ["Salzburg"])


def test_the_name_of_a_folder_of_trips_is_not_the_name_of_each(albums):
    shoot(albums / "Weddings/Funeral", *CHURCH, position=LISBON)
    shoot(albums / "Weddings", *["waterfall"] * 4, start=START.replace(month=9))
    first, second = describe_trips(albums / "Weddings")
    assert (occasion(first), "edding" in first.title + second.title) == ("funeral", False)


def test_a_folders_date_dates_photos_that_have_none(albums):
    album = describe(shoot(albums / "2025-03-19-walk", *["forest"] * 4, start=None))
    assert (album.events[0].start, album.events[0].precision) == (datetime(2025, 3, 19), "day")
    assert "March 2025" in album.title


def test_a_folders_date_is_not_mixed_with_the_photos_own(albums):
    folder = shoot(albums / "2020-11-01-western", *["horse"] * 4)
    shoot(folder, "horse", start=None)
    shoot(folder / "more", "horse", "horse", start=None)
    title = describe(folder).title
    assert ("2019" in title, "2020" in title) == (True, False)


def test_a_subfolder_of_scans_has_its_own_date_beside_dated_photos(albums):
    shoot(albums / "Now", "cat")
    shoot(albums / "Summer 1978", "cat", start=None)
    assert [(event.start.year, event.precision) for event in find_events(albums).events] == [
        (1978, "year"),
        (2019, "time"),
    ]


def test_a_name_loses_its_brackets(albums):
    assert describe(shoot(albums / "{{ oops }}", *CHURCH)).title.startswith("Oops")
