import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.numpy import save_file

from album_caption import Album, AlbumCaptionError, Event, Options, Skipped, inspect
from album_caption.api.tags import learn_tags, suggest_tags
from album_caption.facts import Place, Tag, TagKind
from album_caption.learn.tags import learning
from album_caption.learn.tags.album import learned_tags
from album_caption.learn.tags.learning import choose_posts
from album_caption.learn.tags.names import find_names
from album_caption.learn.tags.posts import Post, _text_and_tags, read_posts
from album_caption.learn.tags.tagger import TAGGER, Tagger, embed_tags
from album_caption.learn.taste.recommender import Taste
from album_caption.sheets import Row
from album_caption.story.hashtags import as_hashtags
from tests.learn.learning import WordModels, fake_session, posts_file, shoot
from tests.making import key, photo, xmp

OWN = {"dog": ["walkies"], "cake": ["treat", "Ana"], "beach": ["Lisbon", "treat"]}
POSTS = [(f"{thing}_{index}.jpg", tags) for thing, tags in OWN.items() for index in range(12)]


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    source = posts_file(tmp_path_factory.mktemp("posts") / "posts.jsonl", POSTS)
    learn_tags(source, source.with_name("tagger"), not_names=["#Walkies"], session=fake_session())
    return source.with_name("tagger")


def album_of(tmp_path, *things, **fields):
    photos = tuple(inspect([shoot(tmp_path / f"{thing}_new{index}.jpg") for index, thing in enumerate(things)]))
    keys = tuple(key(one, thing) for one, thing in zip(photos, things, strict=True))
    return Album(tmp_path, (Event("1", 1, photos, key_photos=keys),), **fields)


def posts_in(path):
    session = fake_session()
    posts, skipped = read_posts(path, Options().album, session.cache, session.progress)
    return [(post.photo.path.name, post.text, post.tags) for post in posts], skipped


def test_private_tags_are_learned_from_three_dozen_photos(tagger, tmp_path):
    for thing in ("dog", "cake", "train"):
        shoot(tmp_path / f"{thing}_new.jpg")
    cake, dog, train = suggest_tags(tmp_path, tagger, top=2, session=fake_session())
    assert {scored.tag for scored in cake.tags} == {"treat", "Ana"}
    assert dog.tags[0].tag == "walkies"
    assert dog.tags[0].score > 0.5 > dog.tags[1].score
    assert train.tags[0].score < cake.tags[1].score


def test_new_default_weights_do_not_change_a_saved_tagger(tagger, tmp_path, monkeypatch):
    shoot(tmp_path / "dog_new.jpg")
    before = list(suggest_tags(tmp_path, tagger, session=fake_session()))
    for module in ("attention.content", "tags.network"):
        monkeypatch.setattr(f"album_caption.learn.{module}.usual_centres", lambda: torch.ones(2, 768))
    assert list(suggest_tags(tmp_path, tagger, session=fake_session())) == before


@pytest.mark.parametrize("layers", [0, 1, 2])
def test_the_text_decides_where_the_photos_are_alike(tmp_path, layers):
    kinds = {"work": "meeting with clients", "play": "lazy weekend"}
    posts = [(f"dog_{tag}{i}.jpg", [tag], f"{text} {i}") for tag, text in kinds.items() for i in range(10)]
    learn_tags(posts_file(tmp_path / "old.jsonl", posts), tmp_path / "tagger", layers=layers, session=fake_session())
    new = posts_file(tmp_path / "new.jsonl", [("dog_new.jpg", [], text) for text in ("weekend", "clients")])
    assert [s.tags[0].tag for s in suggest_tags(new, tmp_path / "tagger", session=fake_session())] == ["play", "work"]


def test_photos_without_any_text_are_captioned_only_for_attention(tagger, tmp_path, fake):
    learn_tags(tagger.with_name("posts.jsonl"), tmp_path / "tagger")
    assert len(list(suggest_tags(tagger.parent, tmp_path / "tagger"))) == len(POSTS)
    assert not fake.computed["caption"]
    learn_tags(tagger.with_name("posts.jsonl"), tmp_path / "tagger", layers=1)
    assert fake.computed["caption"] == len(POSTS)


def test_the_same_photos_in_another_order_give_the_same_file(tagger, tmp_path):
    lines = tagger.with_name("posts.jsonl").read_text().splitlines()
    tagger.with_name("reversed.jsonl").write_text("\n".join(reversed(lines)))
    learn_tags(tagger.with_name("reversed.jsonl"), tmp_path / "again", not_names=["walkies"], session=fake_session())
    assert (tmp_path / "again").read_bytes() == tagger.read_bytes()


def test_an_album_gets_only_the_tags_that_are_sure(tagger, tmp_path):
    def tags(*things):
        return learned_tags(album_of(tmp_path, *things), Tagger.load(tagger), WordModels())

    assert tags("dog", "dog", "train") == (Tag("walkies"),)
    assert tags("train", "train") == tags("dog", *["train"] * 7) == ()


def test_a_name_or_place_is_added_only_where_the_metadata_says_it(tagger, tmp_path):
    album, learned = album_of(tmp_path, "cake", "beach"), Tagger.load(tagger)
    assert learned_tags(replace(album, people=("Diana",)), learned, WordModels()) == (Tag("treat"),)
    known = replace(album, places=(Place("Lisbon"),), people=("Ana Silva",))
    names = {Tag(name, TagKind.POSSIBLE_NAME) for name in ("Ana", "Lisbon")}
    assert set(learned_tags(known, learned, WordModels())) == {Tag("treat"), *names}


def test_an_unknown_word_counts_as_a_name_and_the_user_can_add_others(tagger, tmp_path):
    source = tagger.with_name("posts.jsonl")
    learned = learn_tags(source, tmp_path / "tagger", names=["treat"], session=fake_session())
    assert set(learned.names) == {"walkies", "treat", "Ana", "Lisbon"}
    with pytest.raises(AlbumCaptionError, match="has the tag 'typo'"):
        learn_tags(source, tmp_path / "tagger", names=["typo"], session=fake_session())


def test_a_town_that_is_a_plain_word_counts_as_a_name():
    places = ["Reading", "Hastings", "cape town", "capetown", "turkey"]
    found = find_names([*places, "hiking", "Sunset"], lambda tags: embed_tags(tags, WordModels()))
    assert found == set(places)


def test_a_folder_teaches_its_embedded_and_sidecar_keywords(tmp_path):
    def keywords(*words):
        return xmp(f"<dc:subject><rdf:Bag>{''.join(f'<rdf:li>{w}</rdf:li>' for w in words)}</rdf:Bag></dc:subject>")

    for name, words in (("dog_1", ["#walkies"]), ("dog_2", ["Walkies", "park"]), ("dog_3", ["walkies"])):
        shoot(tmp_path / f"{name}.jpg").with_suffix(".xmp").write_text(keywords(*words))
    shoot(tmp_path / "cake_1.jpg")
    learned = learn_tags(tmp_path, tmp_path / "tagger", session=fake_session())
    assert (learned.photos, learned.tags) == (3, {"walkies": 3, "park": 1})


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.jsonl", '{"file": "in/a.jpg", "text": "Café", "tags": ["sun", "blue sky"]}', "utf-8"),
        ("a.jsonl", '{"File": "in\\\\a.jpg", "Text": "Café #sun @bo", "Tags": "#sun #blue sky"}\r\n', "utf-16"),
        ("a.csv", "Posts\r\nfile;text;tags\r\nin\\a.jpg;Café https://t.co/x;sun, blue sky, sun\r\n;;\r\n", "cp1252"),
        ("a.csv", "file,text,tags\nin/a.jpg,Café,\"['sun', 'blue sky']\"", "utf-8-sig"),
    ],
)
def test_labels_are_read_as_people_save_them(tmp_path, name, text, encoding):
    shoot(tmp_path / "in/a.jpg")
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert posts_in(tmp_path / name) == ([("a.jpg", "Café", ("sun", "blue sky"))], [])


def test_a_post_without_tags_has_its_hashtags_and_a_missing_photo_is_skipped(tmp_path):
    source = posts_file(tmp_path / "a.jsonl", [("a.jpg", None, "So #calm, at last"), ("b.jpg", ["x"])])
    (tmp_path / "b.jpg").unlink()
    assert posts_in(source) == ([("a.jpg", "So , at last", ("calm",))], [Skipped(f"{tmp_path}/b.jpg", "no such file")])


def test_a_sample_of_a_large_source_keeps_the_rare_tags(monkeypatch):
    monkeypatch.setattr(learning, "MAX_PHOTOS", 5)
    posts = [Post(photo(f"{index:02}.jpg"), "", ("rare" if index == 49 else "usual",)) for index in range(50)]
    assert sorted(post.tags for post in choose_posts(posts)) == [("rare",), *[("usual",)] * 4]


@pytest.mark.parametrize(
    ("posts", "message"),
    [([("dog_1.jpg", [])], "has tags"), ([("dog_1.jpg", ["a"])], "a few dozen"), ([("dog_1.jpg", {"a": 1})], "line 1")],
)
def test_too_little_to_learn_from_is_an_error(tmp_path, posts, message):
    with pytest.raises(AlbumCaptionError, match=message):
        learn_tags(posts_file(tmp_path / "a.jsonl", posts), tmp_path / "tagger", session=fake_session())
    assert not (tmp_path / "tagger").exists()


def test_another_file_is_never_replaced(tagger):
    source = tagger.with_name("posts.jsonl")
    with pytest.raises(AlbumCaptionError, match="is kept"):
        learn_tags(source, source, session=fake_session())
    assert json.loads(source.read_text().splitlines()[0])["file"] == "dog_0.jpg"


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path, good: None, "no such file"),
        (lambda path, good: path.write_bytes(good[:-9]), "damaged"),
        (lambda path, good: save_file({"weight": np.ones(2)}, path), "not a tagger"),
        (lambda path, good: TAGGER.write(path, {}, {"tags": ["a"]}), "damaged"),
        (lambda path, good: replace(TAGGER, version=2).write(path, {}, {}), "upgrade"),
        (lambda path, good: replace(TAGGER, encoder="other").write(path, {}, {}), "learned with other"),
        (lambda path, good: Taste.untrained().save(path), "is a taste, not a tagger"),
    ],
)
def test_a_wrong_file_gets_a_message(tagger, tmp_path, write, message):
    write(tmp_path / "file", tagger.read_bytes())
    with pytest.raises(AlbumCaptionError, match=message):
        Tagger.load(tmp_path / "file")


def test_hashtags_are_ready_to_paste():
    tags = ["birthday cake", "#sunset", "Sunset", "New Year's Eve", "2019", "f-16", "São Paulo", "हिंदी", "!"]
    assert as_hashtags(tags) == "#BirthdayCake #sunset #NewYearsEve #F16 #SãoPaulo #हिंदी"


def test_hashtags_may_touch_each_other_and_symbols():
    row = Row("", {"text": "Swim #sun#beach #sunset\N{SUNRISE} C#"})
    assert _text_and_tags(row) == ("Swim C#", ("sun", "beach", "sunset"))


@pytest.mark.parametrize("pattern", ["Private", "2019/private/", "*b.jpg"])
def test_a_list_leaves_out_what_is_excluded(tmp_path, pattern):
    for file in ("2019/a.jpg", "2019/Private/b.jpg"):
        shoot(tmp_path / file)
    (tmp_path / "t.csv").write_text("file,tags,tags\n2019/a.jpg,sea,sun\n2019/Private/b.jpg,bed\n")
    posts, _ = read_posts(
        tmp_path / "t.csv", Options(exclude=pattern).album, fake_session().cache, fake_session().progress
    )
    assert [post.tags for post in posts] == [("sea", "sun")]
