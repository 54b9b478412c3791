"""Keeping corrections in album-caption.toml."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from album_caption import AlbumCaptionError, EventCorrection, correct, describe
from album_caption.corrections.store import change_corrections, read_corrections
from album_caption.settings import SETTINGS_FILE
from tests.corrections.albums import stored_text, type_in, wedding
from tests.making import START, save

pytestmark = pytest.mark.usefixtures("fake")

TYPED = """# Mine
length = "long"  # Always
Title = "Old"  # The name
drop-tag = [
  "table",  # Never
]

[captions]
# The best one
"a1.jpg" = "One"

[[events]]
from = "a0.jpg"  # The start
to = "a3.jpg"
"""


def test_a_change_keeps_comments_and_can_be_undone(tmp_path):
    type_in(wedding(tmp_path), TYPED)

    def change(old):
        events = (replace(old.events[0], title="Vows"), EventCorrection("a5.jpg", title="Cake"))
        captions = {**old.captions, "A2.JPG": 'Two "words"\nand \\ more'}
        return replace(old, title="New", place="Lund", drop_tags=("table", "chair"), captions=captions, events=events)

    before, after = change_corrections(tmp_path, change)
    assert before.title == "Old"
    assert read_corrections(tmp_path) == after
    assert after.captions == {"a1.jpg": "One", "a2.jpg": 'Two "words"\nand \\ more'}
    for comment in ("# Mine", "# Always", "# The name", "# Never", "# The best one", "# The start"):
        assert comment in stored_text(tmp_path)
    change_corrections(tmp_path, lambda _: before)
    assert read_corrections(tmp_path) == before


def test_parallel_changes_lose_nothing(tmp_path):
    wedding(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: correct(tmp_path, captions={f"a{n}.jpg": f"Photo {n}"}), range(4)))
    assert len(read_corrections(tmp_path).captions) == 4


def test_the_later_of_a_pin_and_a_hide_holds(tmp_path):
    correct(wedding(tmp_path), hide="a1.jpg", captions={"a2.jpg": "Two"})
    after = change_corrections(tmp_path, lambda old: replace(old, pin=("a1.jpg",)))[1]
    assert (after.pin, after.hide) == (("a1.jpg",), ())
    assert "a1.jpg" in describe(tmp_path).text.captions


def test_a_renamed_photo_keeps_its_caption_and_a_namesake_can_have_its_own(tmp_path):
    correct(wedding(tmp_path), captions={"a1.jpg": "One"})
    correct(tmp_path, hide="a5.jpg")
    (tmp_path / "a1.jpg").rename(tmp_path / "z.jpg")
    save(tmp_path / "a1.jpg", taken=START.replace(minute=5))
    assert read_corrections(tmp_path).captions == {"z.jpg": "One"}
    correct(tmp_path, captions={"a1.jpg": "Another"})
    captions = describe(tmp_path).text.captions
    assert (captions["z.jpg"], captions["a1.jpg"]) == ("One", "Another")


def test_an_empty_text_takes_a_correction_back(tmp_path):
    ours = describe(wedding(tmp_path))
    correct(tmp_path, title="Mine", cover="a1.jpg", captions={"a2.jpg": "Two"}, date="1978")
    assert describe(tmp_path, title="").title == ours.title
    correct(tmp_path, title="", cover="", captions={"a2.jpg": ""}, date="")
    assert describe(tmp_path) == ours
    assert not stored_text(tmp_path).strip()


def test_a_misspelt_file_in_a_call_stores_nothing(tmp_path):
    with pytest.raises(AlbumCaptionError, match=r"no photo a22\.jpg to correct; did you mean a2\.jpg\?"):
        correct(wedding(tmp_path), title="Mine", captions={"a22.jpg": "Two"})
    assert not (tmp_path / SETTINGS_FILE).exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('# titel = 1\ntags = 3\ntitel = "x"', r"line 3: titel is not an option .* did you mean title\?"),
        ('\ndate = "July"', "line 2: date must be like 1978"),
        ('title = "x"\n[[events]]\nfrom = "a1.jpg"\ntilte = "x"', r"line 4: tilte is not .* did you mean title\?"),
        ('[[events]]\ntitle = "x"', "line 1: each .* needs a line like from ="),
        ('[captions]\n"a1.jpg" = "x"\nhide = ["a2.jpg"]', "line 3: hide stands under .* move it above"),
        ('[[events]]\nfrom = "a1.jpg"\nhide = ["a2.jpg"]', "line 3: .* move it above"),
        ('[caption]\n"a1.jpg" = "x"', r"line 1: .* did you mean captions\?"),
        ("approved = true", "line 1: .* --approve"),
        ('home = "Lund"', "line 1: .* --home TOWN --remember"),
    ],
)
def test_a_mistake_is_told_with_its_line_and_the_file_is_left_alone(tmp_path, text, message):
    type_in(tmp_path, text)
    with pytest.raises(AlbumCaptionError, match=message):
        correct(tmp_path, title="Mine")
    assert stored_text(tmp_path) == text


def test_values_without_quotes_are_read_as_they_were_meant(tmp_path):
    type_in(wedding(tmp_path), 'date = 1978-07-14\n[captions]\na1.jpg = "One"')
    correct(tmp_path, captions={"a2.jpg": "Two"})
    stored = read_corrections(tmp_path)
    assert (stored.date, stored.captions) == ("1978-07-14", {"a1.jpg": "One", "a2.jpg": "Two"})
