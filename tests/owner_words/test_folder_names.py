"""Folder names as people type them. A wrong place or occasion is far worse than none."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from album_caption.owner_words.folder_dates import date_in_path
from album_caption.owner_words.folder_name import meaningful_name
from album_caption.owner_words.reading import read_owners_words
from tests.fake_albums import names


def read(path, **known):
    return read_owners_words(Path("/photos") / path, [], is_whole=True, **known)


@pytest.mark.parametrize(
    ("folder", "subject", "places"),
    [
        ("Austria Funeral", "funeral", ["Austria"]),
        ("hochzeit_berlin", "wedding", ["Berlin"]),
        ("Свадьба Маши", "wedding", []),
        ("Urlaub Italien 2018", None, ["Italy"]),
        ("東京旅行", None, ["Tokyo"]),
        ("sao-paulo", None, ["São Paulo"]),
        ("Spain and Portugal", None, ["Spain", "Portugal"]),
        ("beach wedding", "wedding", []),
        ("wedding day", "wedding", []),
        ("Diwali lights", "Diwali", []),
        ("Birthday in Paris", "birthday", ["Paris"]),
        ("wedding paris", "wedding", ["Paris"]),
        ("2019/Italy/Day 3", None, ["Italy"]),
        ("Italy/Rome", None, ["Rome"]),
        ("Wedding/DCIM/100CANON", "wedding", []),
        # People, food and things.
        ("Paris's birthday", "birthday", []),
        ("Paris 5th birthday", "birthday", []),
        ("Paris/Birthday", "birthday", []),
        ("Sydney graduation", "graduation", []),
        ("Florence first steps", None, []),
        ("Austin and Madison wedding", "wedding", []),
        ("Turkey dinner", "dinner party", []),
        ("Tag 2", None, []),
        ("Nice day out", None, []),
        ("Brussels sprouts", None, []),
        # The name of an occasion within another name.
        ("Easter Island", None, ["Easter Island"]),
        ("Baby elephant", None, []),
        ("Engagement ring", None, []),
        ("Concert hall", None, []),
        # Too far up, or an account.
        ("Berlin/a/b/DCIM", None, []),
        ("/home/sydney/DCIM", None, []),
    ],
)
def test_the_occasion_and_the_places_of_a_name(folder, subject, places):
    words = read(folder)
    assert (words.subject and words.subject.tag, names(words.places)) == (subject, places)


def test_someone_whom_the_owner_has_named_is_no_place():
    assert names(read("Lisbon swimming").places) == ["Lisbon"]
    assert not read("Lisbon swimming", people=["Lisbon Jones"]).places
    assert names(read("Swimming in Lisbon", people=["Lisbon Jones"]).places) == ["Lisbon"]


@pytest.mark.parametrize(
    "folder",
    [
        *("DCIM", "100CANON", "New folder (2)", "Camera Roll", "WhatsApp Images", "iPhone backup", "To sort", "Day 3"),
        *("Photos from 2019", "Fotos von 2019", "Eigene Bilder", "Nouveau dossier", "Nova pasta", "Imágenes"),
        *("2019-06-15", "June 2019", "juillet 2018", "Juni", "tmpa8x_k2qz"),
    ],
)
def test_a_generic_name_says_nothing(folder):
    assert meaningful_name(Path("/photos") / folder) is None


@pytest.mark.parametrize("name", ["Mount Fuji", "Mother's Day", "Our New Home", "Route 66", "Ana's 30th", "東京"])
def test_a_meaningful_name_is_kept_whole(name):
    assert meaningful_name(Path(f"/photos/03 {name} photos")) == name


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("2019-06-15 Ana's wedding", "Ana's wedding"),
        ("anna-and-tom-wedding", "Anna and Tom wedding"),
        ("comic con saturday", "Comic Con Saturday"),
        ("bristol-zoo", "Bristol Zoo"),
        ("malmo_with_grandma", "Malmö with grandma"),
        ("diwali-party", "Diwali party"),
        ("SummerParty2019", "Summer Party"),
        ("Class of 2005 reunion", "Class of 2005 reunion"),
        ("Julio birthday", "Julio birthday"),
        ("Sommerurlaub Kroatien", "Sommerurlaub Kroatien"),
        ("noël chez mamie", "Noël chez mamie"),
        # The occasion, the place and the date say all that these do.
        ("Austria Funeral", None),
        ("Juni 2019 Berlin", None),
        ("lisbon trip", None),
    ],
)
def test_a_name_gets_its_capitals_and_accents_and_is_not_translated(folder, name):
    found = read(folder).name
    assert (found and found.text) == name


@pytest.mark.parametrize(
    ("path", "date"),
    [
        ("2025-03-19-walk", "2025-03-19"),
        ("20190615_lisbon", "2019-06-15"),
        ("2019-6-5", "2019-06-05"),
        ("15.06.2019 Porto", "2019-06-15"),
        ("05.06.2019", "2019-06-05"),
        ("06-15-2019", "2019-06-15"),
        ("05-06-2019", "2019"),
        ("June 5, 2019", "2019-06-05"),
        ("5th June 2019", "2019-06-05"),
        ("3 de mayo de 2019", "2019-05-03"),
        ("2019年6月", "2019-06"),
        ("März 2019", "2019-03"),
        ("2019_06 Rome", "2019-06"),
        ("Rome2019", "2019"),
        ("2019/06/15", "2019-06-15"),
        ("2019/June", "2019-06"),
        ("2019/3", "2019"),
        ("2019/Italy/Day 3", "2019"),
        ("2019/Grandma 1978", "1978"),
        ("Scans 2020/Wedding 1965", "1965"),
        *((path, None) for path in ("Backup 2021/Wedding", "2018-2019", "2018 and 2019", "15-06-19", "2019-02-30")),
        *((path, None) for path in ("Class of 2005", "Nikon D2000", "1920x1080", "1990s", "2099")),
    ],
)
def test_a_date_is_read_as_exactly_as_it_is_certain(path, date):
    stamp = date_in_path(path.split("/"))
    layouts = {"day": "%Y-%m-%d", "month": "%Y-%m", "year": "%Y"}
    assert (stamp and stamp.time.strftime(layouts[stamp.precision])) == date


PIECES = (
    "2019 06 15 0 99 June mai of de Paris Zoo wedding baby photos export tom ß İ 東京 ² ٣ 's & + , . - _ ( )".split()
)


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*PIECES, *" " * 8]), min_size=1, max_size=9).map("".join))
def test_any_name_is_read_and_leaves_a_tidy_name_or_none(folder):
    date_in_path(["2019", folder])
    if name := read(folder).name:
        assert name.text == " ".join(name.text.split()) != ""
