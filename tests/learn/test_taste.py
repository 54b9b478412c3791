from datetime import UTC, datetime
from pathlib import Path

import pytest

from album_caption import AlbumCaptionError, Session
from album_caption.api.recommend import learn_taste, recommend
from album_caption.learn.taste.albums import SAMPLE
from album_caption.learn.taste.likes import read_likes
from album_caption.learn.taste.times import read_times
from album_caption.progress import NoteKeeper, Progress
from tests.learn.learning import fake_session, shoot

ALBUMS = {
    "2019/Walk": "dog",
    "2020/Puppy": "dog",
    "Party": "cake",
    "100CANON": "cake",
    "Railway": "train",
    "Coast": "beach",
}
MOMENT = datetime(2015, 10, 24, 19, 30, tzinfo=UTC).timestamp()


@pytest.fixture
def library(tmp_path):
    for index, (name, thing) in enumerate(ALBUMS.items()):
        shoot(tmp_path / "library" / name / f"{thing}_{index}.jpg")
    return tmp_path / "library"


def ranked(library, liked, taste=None):
    results = recommend(library, liked, taste, session=fake_session())
    return [tuple(Path(path).relative_to(library).as_posix() for path in (r.album, r.because)) for r in results]


def likes_file(path, *histories):
    rows = (f"u{user},{album},{time}" for user, albums in enumerate(histories) for time, album in enumerate(albums, 1))
    path.write_text("\n".join(["user,album,time", *rows]))
    return path


def test_untrained_it_finds_the_like_of_each_liked_album_and_says_which(library):
    assert ranked(library, "2019/Walk")[0] == ("2020/Puppy", "2019/Walk")
    both = ranked(library, ["Party", "2019/Walk"])
    assert set(both[:2]) == {("2020/Puppy", "2019/Walk"), ("100CANON", "Party")}
    assert len(both) == len(ALBUMS) - 2


def test_a_liked_album_is_never_returned_however_it_is_named(library, monkeypatch):
    expected = ranked(library, "2019/Walk")
    monkeypatch.chdir(library / "2019")
    for spelling in ("Walk", "2019\\walk", "./2019/Walk/", library / "2019/Walk"):
        assert ranked(library, [spelling, spelling]) == expected
    assert ranked(library, list(ALBUMS)) == []
    with pytest.raises(AlbumCaptionError, match="did you mean Party"):
        ranked(library, "Prty")


def test_likes_teach_what_content_cannot_and_new_albums_still_rank(library, tmp_path):
    likes = likes_file(tmp_path / "likes.csv", *[["2019/Walk", "Railway"], ["Party", "Coast"]] * 40)
    for name in ("taste", "again"):
        learned = learn_taste(likes, library, tmp_path / name, session=fake_session())
    assert (learned.users, learned.likes, learned.albums) == (80, 160, 4)
    assert (tmp_path / "taste").read_bytes() == (tmp_path / "again").read_bytes()
    shoot(library / "Added/train_9.jpg")
    assert ranked(library, "2019/Walk", tmp_path / "taste")[0][0] == "Railway"
    assert ranked(library, "Party", tmp_path / "taste")[0][0] == "Coast"
    assert ranked(library, "Added", tmp_path / "taste")[0][0] == "Railway"


def test_a_large_album_is_sampled_and_a_broken_one_left_out(library, fake):
    for index in range(40):
        shoot(library / f"Large/{'dog' if index < 30 else 'boat'}_{index}.jpg")
    (library / "Broken").mkdir()
    (library / "Broken/dog_0.jpg").write_text("no photo")
    session = Session(NoteKeeper(Progress()))
    results = recommend(library, "Large", session=session)
    assert {Path(result.album).name for result in results[:2]} == {"Walk", "Puppy"}
    assert (fake.computed["embed_photos"], len(results)) == (SAMPLE, len(ALBUMS))
    assert "Broken/dog_0.jpg" in session.progress.notes[0]
    with pytest.raises(AlbumCaptionError, match="no readable photos"):
        ranked(library, "Broken")


def test_likes_are_read_as_a_spreadsheet_saves_them(tmp_path):
    rows = ["Time;User;Album", "25.10.2015 08:00;Zoë;trips\\café\\", "24.10.2015 9:00;zoë;7", "1.11.2015;Bo;Gone"]
    (tmp_path / "likes.csv").write_bytes("\r\n".join([*rows, rows[1]]).encode("cp1252"))
    progress = fake_session().progress
    assert read_likes(tmp_path / "likes.csv", ["007", "Trips/Cafe\u0301"], progress) == [["007", "Trips/Cafe\u0301"]]
    assert "line 4: the library has no album 'Gone'" in progress.notes[0]


@pytest.mark.parametrize(
    ("histories", "message"), [([], "no likes"), ([["Gone"]], "nor any other"), ([["Party"], ["Coast"]], "liked two")]
)
def test_likes_that_teach_nothing_are_an_error(library, tmp_path, histories, message):
    with pytest.raises(AlbumCaptionError, match=message):
        learn_taste(likes_file(tmp_path / "likes.csv", *histories), library, tmp_path / "taste", session=fake_session())


@pytest.mark.parametrize(
    "text",
    (
        "1445715000|1445715000.0|1445715000,00|1,445,715,000|1.445.715.000|1\u202f445\u202f715\u202f000|1445715000000|"
        "1.445715000E+09|42301.8125|42301,8125|2015-10-24T19:30:00Z|2015-10-24 21:30+02:00|2015/10/24 19:30|"
        "24.10.2015 19:30|10/24/15 7:30 PM|24-Oct-15 19:30|October 24th, 2015 at 7:30 p.m.|"
        "Sat, 24 Oct 2015 15:30:00 -0400|2015-10-24 19:30:00 UTC"
    ).split("|"),
)
def test_every_spelling_of_a_time_gives_the_same(text):
    assert read_times({text: "here"})[text] == pytest.approx(MOMENT, abs=0.01)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["01/02/2024", "02/01/2024"], "day from the month"),
        (["13/02/2024", "02/13/2024"], "day from the month"),
        (["1.44571E+09"], "rounded"),
        (["yesterday"], "not a time"),
        (["########"], "not a time"),
    ],
)
def test_a_time_is_never_guessed(texts, message):
    with pytest.raises(AlbumCaptionError, match=message):
        read_times(dict.fromkeys(texts, "here"))


def test_one_clear_date_settles_the_column():
    times = read_times(dict.fromkeys(["01/02/2024", "02/01/2024", "02/13/2024"], "here"))
    assert times["01/02/2024"] < times["02/01/2024"] < times["02/13/2024"]


@pytest.mark.parametrize("text", ["20240901", "1 Sept 2024"])
def test_a_compact_or_abbreviated_date_is_a_date(text):
    assert len(set(read_times({text: "here", "2024-09-01": "there"}).values())) == 1


def test_users_that_a_spreadsheet_has_rounded_are_not_merged(tmp_path):
    (tmp_path / "likes.csv").write_text("user,album,time\n1.23457E+17,a,2024-01-01\n")
    with pytest.raises(AlbumCaptionError, match="line 2: a spreadsheet has rounded the user"):
        read_likes(tmp_path / "likes.csv", ["a"], fake_session().progress)
