"""A key photo's caption, from a captioner that guesses."""

from itertools import count

import pytest

from album_caption import describe
from album_caption.captions.generation import DRAFT
from album_caption.captions.subject_words import misnamed
from album_caption.language.english.relations import without_relations
from album_caption.models import faces as face_models
from album_caption.models.faces import Face
from album_caption.photo import Box
from tests.fake_albums import shoot
from tests.making import regions


def key_photo(folder, **options):
    return describe(folder, key_photos=1, **options).key_photos[0]


def drafts_and_boosts(draft, boosted):
    return lambda job: draft if job.request == DRAFT else boosted


def test_a_photos_own_subject_is_boosted(albums, fake):
    asked = []
    fake.says = lambda job: asked.append(job.request) or "A boat on the water."
    key = key_photo(shoot(albums, *["gondola"] * 3))
    assert "gondola" in [keyword.word for keyword in key.keywords]
    assert any("gondola" in boost.forms and boost.strength > 0 for request in asked for boost in request.boosts)


def test_boost_zero_gives_the_drafts(albums, fake):
    fake.says = drafts_and_boosts("A boat on the water.", "A gondola on the water.")
    folder = shoot(albums, *["gondola"] * 3)
    assert (key_photo(folder, boost=0).caption, key_photo(folder).caption) == (
        "A boat on the water.",
        "A gondola on the water.",
    )


def test_a_pair_at_a_wedding_is_not_made_a_bride_and_groom(albums, fake):
    fake.says = drafts_and_boosts("Two people stand by a fountain.", "A bride and groom stand by a fountain.")
    folder = shoot(albums, *["wedding"] * 5, "fountain", prefix="p")
    assert "bride" not in key_photo(folder, pin="p-05.jpg").caption


def test_a_given_class_brings_no_cake(albums, fake):
    def suggestible(job):
        boosted = [boost.forms[0] for boost in job.request.boosts if boost.strength > 0]
        is_led = "cake" in boosted or "birthday" in (*boosted, *job.request.prompt.strip(".").split())
        return "A birthday cake by a waterfall." if is_led else "A waterfall over rocks."

    fake.says = suggestible
    assert "cake" not in key_photo(shoot(albums, *["waterfall"] * 3), class_name="birthday").caption


def test_where_no_candidate_is_sound_the_caption_comes_from_the_facts(albums, fake):
    guesses, turn = "sandwich tractor pizza laptop kite".split(), count()
    fake.says = lambda job: f"A {guesses[next(turn) % 5]} is standing."
    caption = key_photo(shoot(albums, "gondola, canal")).caption.lower()
    assert ("gondola" in caption, "canal" in caption, "standing" in caption) == (True, True, False)


def test_a_draft_misnames_a_subject_only_if_it_lacks_the_right_word():
    assert misnamed("A ferret sits by a tree.", ["wombat"]) == {"ferret"}
    assert misnamed("A wombat and a dog sit by a tree.", ["wombat"]) == set()
    assert misnamed("A dog sits by a tree.", ["Labrador"]) == set()


@pytest.mark.parametrize(
    ("said", "faces", "named"),
    [
        ("A woman sits by a waterfall.", ["Ana"], True),
        ("A group of people sit by a waterfall.", ["Ana", "Tom"], True),
        # Either of the two might be the one whose face is known.
        ("A woman and a child sit by a waterfall.", ["Ana"], False),
        ("A woman sits by a waterfall.", ["Ana", "Tom"], False),
        ("A baby goat sits by a waterfall.", ["Ana"], False),
    ],
)
def test_a_caption_names_people_only_where_it_plainly_speaks_of_them(albums, fake, monkeypatch, said, faces, named):
    monkeypatch.setattr(face_models, "is_installed", lambda: True)
    fake.says = lambda job: said
    folder = shoot(albums, "waterfall", prefix="p")
    (folder / "p-00.xmp").write_text(regions(*((name, 0.3 + 0.4 * n, 0.5) for n, name in enumerate(faces))))
    fake.faces["p-00.jpg"] = tuple(Face(Box(0.3 + 0.4 * n, 0.5, 0.2, 0.2), 100) for n in range(len(faces)))
    key = key_photo(folder, boost=0)
    assert key.people == tuple(faces)
    assert [name in key.caption for name in faces] == [named] * len(faces)
    assert "Ana" not in key_photo(folder, boost=0, names=False).caption


def test_no_kinship_is_claimed():
    assert without_relations("A mother holds her son on a bench.") == "A woman holds a boy on a bench."
