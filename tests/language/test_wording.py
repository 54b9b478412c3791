"""Whatever the facts, the text is well formed. The facts are drawn at random from the whole vocabulary."""

import random
import re
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

import pytest

from album_caption.album import Album, Event, KeyPhoto, Merit, Vote
from album_caption.facts import Basis, Highlight, Light, Name, Place, PlaceKind, Source
from album_caption.language.english.dates import WEEKDAYS
from album_caption.occasions.choice import occasion_of
from album_caption.options import AlbumOptions
from album_caption.photo import Metadata, Photo, Precision, Stamp
from album_caption.story.telling import tell
from album_caption.subjects.vocabulary import load_vocabulary
from tests.making import WEIGHTS, key

ALBUMS = 1500
MOST_WORDS = {"short": 50, "medium": 70, "long": 150}
PLACES = (
    Place("Lisbon", country="PT", position=(38.7, -9.1)),
    Place("Hobart", country="AU", position=(-42.9, 147.3), is_near=True),
    Place("Bornholm", PlaceKind.ISLAND, "DK", (55.1, 14.9), takes_on=True),
    Place("Lake District", PlaceKind.PARK, "GB", (54.5, -3.1), has_article=True),
    Place("Bosnia and Herzegovina", PlaceKind.COUNTRY, "BA"),
)
LANDMARKS = (
    Place("Rialto Bridge", PlaceKind.LANDMARK, "IT", has_article=True),
    Place("Stonehenge", PlaceKind.LANDMARK, "GB"),
    Place("Mount Fuji", PlaceKind.LANDMARK, "JP"),
)
SUBJECTS = [subject for subject in load_vocabulary().values() if subject.kind != "plain"]
VISIBLE = [subject for subject in SUBJECTS if not subject.is_named_only]
TOPICS = [subject for subject in SUBJECTS if subject.title]

FAULTS = {
    "an empty slot": r"[{}~]|\bNone\b|\s\s|^\s|\s$|\b(a|an|the|with|and|of|from|to|at|including)[,.:]",
    "stray punctuation": r"\s[,.:]|[,.:][,.:]|^[,.:]|[,:]$",
    "a doubled word": r"(?i)(?<![\w-])(?!bora|pow|tuk|dum)(\w+) \1(?![\w-])",
    "two articles": r"(?i)\b(a|an|the) (a|an|the) ",
    "a before a vowel": r"\b[Aa] (?!(?i:uni|use|uku|eu|one|ute|ewe))[aeiouAEIOU]",
    "an before a consonant": r"\b[Aa]n (?!hour|honest|heir|[A-Z]{2}|[FHLMNRSX]-)[^aeiouAEIOU\dé]",
    "a small first letter": r"(^|\. )[a-z]",
}


def some(draw, items, most):
    return tuple(draw.sample(items, draw.randint(0, min(most, len(items)))))


def random_facts(draw, photos):
    def basis():
        return Basis(Source.PIXELS, 0.9, tuple(p.file for p in draw.sample(photos, draw.randint(1, len(photos)))))

    def highlight(subject):
        colour = draw.choice(["", "", "orange", "black and white"])
        return Highlight(subject.tag, basis(), colour, draw.choice([None, True, False]))

    return {
        "vote": Vote(draw.choice([*WEIGHTS.classes, "unknown"])),
        "occasion": occasion_of(draw.choice(TOPICS), basis()) if draw.random() < 0.7 else None,
        "places": some(draw, PLACES, 2),
        "landmarks": tuple(replace(place, basis=basis()) for place in some(draw, LANDMARKS, draw.choice([0, 0, 3]))),
        "highlights": tuple(map(highlight, some(draw, VISIBLE, 9))),
    }


def random_event(draw, number, start, precision):
    photos = []
    for index in range(draw.choice([1, 3, 12])):
        time = start + timedelta(minutes=20 * index) if precision is Precision.TIME else start
        stamp = precision and Stamp(time, None, "exif", precision=precision)
        name = f"{number}-{index}-{draw.random()}.jpg"
        photos.append(Photo(Path(name), name, name, Metadata(stamp), taken=stamp and time))
    # Without candidates, a key photo is captioned from its subjects.
    unsure = KeyPhoto(photos[-1], Merit(), subjects=tuple(subject.tag for subject in some(draw, VISIBLE, 3)))
    keys = (key(photos[0], "A dog runs."), unsure)[: len(photos)]
    light = draw.choice(list(Light))
    return Event(str(number), 1, tuple(photos), light=light, key_photos=keys, **random_facts(draw, photos))


def random_album(seed):
    draw = random.Random(seed)
    precision = draw.choice([Precision.TIME] * 4 + [*Precision, None])
    start = datetime(2019, 1, 1) + timedelta(days=draw.randrange(365))
    step = timedelta(days=draw.choice([1, 1, 1, 70]))
    events = []
    for number in range(draw.choice([1, 1, 2, 3, 7])):
        time = start + number * step
        if precision is Precision.TIME:
            time += timedelta(hours=draw.choice([8, 13, 19]))
        elif precision is not Precision.DAY:
            time = time.replace(day=1, month=time.month if precision is Precision.MONTH else 1)
        events.append(replace(random_event(draw, number, time, precision), trip=1 + number * (step.days > 1)))
    people = some(draw, ["Ana", "Tom Lima", "Eva"], 3)
    return Album(
        Path("album"),
        tuple(events),
        options=AlbumOptions(length=draw.choice(list(MOST_WORDS))),
        name=draw.choice([None, None, Name("Summer"), Name("Oma's party", has_occasion=True)]),
        people=people,
        main_people=people[: draw.randint(0, 2)],
        **random_facts(draw, [photo for event in events for photo in event.photos]),
    )


@cache
def told():
    return [tell(random_album(seed)) for seed in range(ALBUMS)]


def titles():
    return [part.title for album in told() for part in (album, *album.events)]


def sentences():
    texts = [part.description for album in told() for part in (album, *album.events)]
    return [text for text in texts + [key.caption for album in told() for key in album.key_photos] if text]


@pytest.mark.parametrize("fault", FAULTS)
def test_no_text_has(fault):
    pattern = re.compile(FAULTS[fault])
    assert [text for text in titles() + sentences() if pattern.search(text)][:5] == []


def test_a_sentence_ends_with_a_full_stop_and_a_title_does_not():
    assert [text for text in sentences() if not text.endswith(".")][:5] == []
    assert [text for text in titles() if not text or text.endswith(".")][:5] == []


def test_every_album_has_a_description_of_fitting_length():
    assert [a.description for a in told() if not 0 < len(a.description.split()) <= MOST_WORDS[a.options.length]] == []
    assert [title for title in titles() if len(title.split()) > 25] == []


def test_a_vague_date_gives_no_day_and_a_year_no_month_or_season():
    lengths = r"\b([Aa]n?|[Tt]wo|[Tt]hree) ((winter|spring|summer|autumn) )?(day|weekend|morning|evening)s?\b"
    days = rf"\b({'|'.join(WEEKDAYS)})\b|\b\d\d? [A-Z]|{lengths}"
    months = r"January|\b([Aa]n? )(winter|spring|summer|autumn) (day|weekend)"
    wrong = []
    for album in told():
        pattern = {Precision.MONTH: days, Precision.YEAR: f"{days}|{months}"}.get(album.events[0].precision)
        texts = [text for part in (album, *album.events) for text in (part.title, part.description)]
        wrong += [text for text in texts if pattern and re.search(pattern, text)]
    assert wrong[:5] == []


def test_the_same_facts_give_the_same_text():
    assert [tell(random_album(seed)).text for seed in range(20)] == [album.text for album in told()[:20]]
