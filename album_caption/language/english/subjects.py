"""Highlights as noun phrases."""

from collections.abc import Sequence

from album_caption.facts import Highlight
from album_caption.language.english.grammar import with_article, without_article
from album_caption.narrative import Item
from album_caption.subjects.vocabulary import lineage, load_vocabulary

PETS = ("dog", "cat")
"""Several photos of these are more often of one animal than of many."""
_BRITISH = {"gray": "grey", "colorful": "colourful", "colored": "coloured"}


def noun_phrase(highlight: Highlight) -> str:
    """ "Gondolas", "a black and white cat". The number and the colour are those that the captions agree on."""
    subject = load_vocabulary()[highlight.tag]
    is_single = lineage(highlight.tag)[-1] in PETS if highlight.is_single is None else highlight.is_single
    # One photo of one animal among several says little about the others.
    if len(highlight.basis.photos) > 2 and lineage(highlight.tag)[-1] not in PETS:
        is_single = False
    phrase = subject.one if subject.one and is_single else subject.phrase
    if not highlight.modifier or subject.kind not in ("animal", "vehicle", "plant"):
        return phrase
    colour = " ".join(_BRITISH.get(word, word) for word in highlight.modifier.split()).replace(" and ", "-and-")
    noun = without_article(phrase)
    return f"{colour} {noun}" if noun == phrase else with_article(f"{colour} {noun}")


def item_phrase(item: Item) -> str:
    """The highlight, with the setting that it is seen in: "gondolas on a canal"."""
    phrase = noun_phrase(item.highlight)
    return f"{phrase} {load_vocabulary()[item.setting].at}" if item.setting else phrase


def new_items(items: Sequence[Item], said: str) -> list[Item]:
    """The items whose noun has not been said: no "a campsite" after "a day at the campsite"."""
    nouns = {word.removesuffix("s") for word in said.casefold().replace(",", "").split()}
    new = []
    for item in items:
        noun = noun_phrase(item.highlight).casefold().split()[-1].removesuffix("s")
        if noun not in nouns:
            nouns.add(noun)
            new.append(item)
    return new
