"""Highlights as noun phrases."""

import re
from collections.abc import Sequence

from album_caption.facts import Highlight
from album_caption.language.english.grammar import with_article, without_article
from album_caption.language.english.lexicon import COLOURS, lemma
from album_caption.narrative import Item, Role
from album_caption.subjects.vocabulary import PETS, lineage, load_vocabulary

_BRITISH = {"gray": "grey", "colorful": "colourful", "colored": "coloured"}


def noun_phrase(highlight: Highlight) -> str:
    """ "Gondolas", "a black and white cat". The number and the colour are those that the captions agree on."""
    subject = load_vocabulary()[highlight.tag]
    is_single = lineage(highlight.tag)[-1] in PETS if highlight.is_single is None else highlight.is_single
    # One photo of one animal among several says little about the others.
    if len(highlight.basis.photos) > 2 and lineage(highlight.tag)[-1] not in PETS:
        is_single = False
    phrase = subject.one if subject.one and is_single else subject.phrase
    has_colour = not set(COLOURS).isdisjoint(phrase.split())
    if not highlight.modifier or has_colour or subject.kind not in ("animal", "vehicle", "plant"):
        return phrase
    colour = " ".join(_BRITISH.get(word, word) for word in highlight.modifier.split()).replace(" and ", "-and-")
    noun = without_article(phrase)
    return f"{colour} {noun}" if noun == phrase else with_article(f"{colour} {noun}")


def item_phrase(item: Item) -> str:
    """The highlight, with the setting that it is seen in: "gondolas on a canal"."""
    phrase = noun_phrase(item.highlight)
    return f"{phrase} {load_vocabulary()[item.setting].at}" if item.setting else phrase


def is_action(item: Item) -> bool:
    """Whether its phrase is a verb with a complement, such as "decorating the tree", which cannot follow "with"."""
    first, _, rest = noun_phrase(item.highlight).partition(" ")
    return item.role is Role.DOING and first.endswith("ing") and bool(rest)


def is_plural(phrase: str) -> bool:
    """Whether one of our noun phrases takes "were": "views of a lake" does, and "cake with candles" does not."""
    head = re.split(r" (?:of|with|in|on|at|from|over|along|among|by) ", phrase)[0]
    if head.startswith(("a ", "an ")):
        return False
    noun = head.split()[-1]
    return " and " in head or (lemma(noun) != noun.lower() and noun.endswith(("s", "ren")))


def new_items(items: Sequence[Item], said: str) -> list[Item]:
    """The items whose noun has not been said: no "a campsite" after "a day at the campsite"."""
    nouns = {word.removesuffix("s") for word in said.casefold().replace(",", "").split()}
    new = []
    for item in items:
        words = [word.removesuffix("s") for word in noun_phrase(item.highlight).casefold().split()]
        if words[-1] not in nouns:
            nouns.update(words)
            new.append(item)
    return new
