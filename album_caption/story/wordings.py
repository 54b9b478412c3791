"""Other ways to say the same facts, for the owner to choose from. None needs a model."""

from collections.abc import Iterable
from dataclasses import replace
from typing import get_args

from album_caption.album import UNKNOWN, Album, KeyPhoto, Text
from album_caption.language.english import wording
from album_caption.language.english.captions import caption
from album_caption.narrative import OwnText, Story
from album_caption.options import Length
from album_caption.story.plan import plan_story
from album_caption.subjects.vocabulary import load_vocabulary

MOST_WORDINGS = 6
SEEDS = 4
"""How many seeds are tried."""


def other_titles(album: Album) -> list[str]:
    """The title with one of its parts left out, which lets another come forward."""
    story = plan_story(album, OwnText())
    unnamed = replace(story, name=None)
    stories = [story, unnamed, replace(story, main_people=()), replace(story, whole=replace(story.whole, span=None))]
    passages = [
        replace(story.whole, main_landmark=None),
        replace(story.whole, occasion=None),
        replace(story.whole, places=()),
    ]
    stories += [replace(unnamed, whole=passage) for passage in passages]
    return _others((_worded(each).title for each in stories), album.title)


def other_descriptions(album: Album) -> list[str]:
    """The description at each length, with other turns of phrase, and with a part left out."""
    story = plan_story(album, OwnText())
    stories = []
    for length in get_args(Length):
        stories.append(plan_story(replace(album, options=replace(album.options, length=length)), OwnText()))
    whole = story.whole
    passages = [replace(whole, seed=whole.seed + step) for step in range(1, SEEDS)]
    passages += [replace(whole, span=None), replace(whole, setting=None), replace(whole, items=whole.items[:1])]
    stories += [replace(story, whole=passage) for passage in passages]
    return _others((_worded(each).description for each in stories), album.description)


def other_captions(key: KeyPhoto) -> list[str]:
    """The captioner's sentences in which no fault was found, and the plain one from the facts."""
    sound = [candidate for candidate in key.candidates if not (candidate.fault or candidate.doubts)]
    captions = [caption(replace(key, candidates=(candidate,))) for candidate in sound]
    return _others([*captions, caption(replace(key, candidates=()))], key.caption)


def other_occasions(album: Album) -> list[str]:
    """What else it may be about: the occasions and activities that it shows, and the classes that came close."""
    vocabulary = load_vocabulary()
    shown = [each.tag for each in album.highlights if vocabulary[each.tag].kind in ("occasion", "activity")]
    classes = [name.replace("_", " ") for name, _ in album.vote.shares if name != UNKNOWN]
    return _others([*shown, *classes], album.occasion.tag if album.occasion else "")


def _worded(story: Story) -> Text:
    return wording.render(story, tags=())


def _others(texts: Iterable[str], present: str) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text and text != present][:MOST_WORDINGS]
