"""Telling tags that say what a photo shows from those that might say who, where or when."""

import calendar
import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations

import numpy as np
import torch
from torch import Tensor

from album_caption.album import Album
from album_caption.language.english.lexicon import FUNCTION_WORDS, readings, words
from album_caption.places.lookup import population_of
from album_caption.places.table import lines, table
from album_caption.spelling import fold

CITY = 100_000
"""The population from which a plain word like "nice" or "bath" is taken for the town."""
TOWN = 50_000
"""The same for a word with a capital."""
SHORTEST_WORD = 3
"""The fewest letters of a dictionary word inside a hashtag."""
RIDGE = 0.5
NAME_SCORE = 0.4
"""The regression's score from which a phrase is a name."""

_PERSONAL = frozenset(
    words(
        "mum mom mummy mommy mother mama dad daddy father papa grandma granny gran nan nana grandmother grandpa "
        "grandad granddad grandfather aunt auntie aunty uncle cousin sister sis brother bro son daughter niece nephew "
        "grandson granddaughter wife husband hubby girlfriend boyfriend me myself "
        "amber angel ash basil bill billy bob bobby brook bud buddy carol chase cherry chuck clay cliff daisy dale "
        "dawn dean dick don drew duke earl eve faith fern frank gene ginger glen grace grant guy harry hazel heather "
        "holly hope hunter iris ivy jack jade jasmine jay jean jenny jerry jimmy joe john josh joy ken kit lance lee "
        "lily mark martin mason matt max mike miles molly nick norm olive pat patty pearl peg penny peter poppy randy "
        "ray rich rick rob robin rod rose rosemary ruby sally sandy scarlet sue tim toby tom tony victor violet wade "
        "will willow"
    )
) | {name.lower() for name in (*calendar.month_name, *calendar.day_name)}
"""Relatives, given names that are words too, months and days."""
_SLANG = frozenset(words("my no go insta gram stagram instagram selfie selfies pic pics foodie porn bnw urbex doggo"))
"""Words that are common in hashtags, and mostly not in the dictionary."""
_NAME_EXAMPLES = (
    "central park,lake district,big sur,golden gate,hyde park,portland,blackpool,gold coast,centralpark,newyork,"
    "wall street,dead sea,crater lake,disneyland,peak district,great wall,silverstone,taylor swift,tower bridge,"
    "niagara falls"
).split(",")
_PLAIN_EXAMPLES = (
    "golden hour,birthday cake,streetphotography,foodporn,roadtrip,night sky,city park,beach,dog,hiking,waterfall,"
    "nofilter,happy,coffeetime,kitty,work,portrait,flowers,castle,national park,wedding,naturelovers,space,sunrise,"
    "sky,water,people,winter,art,street,field,church"
).split(",")


def find_names(tags: Sequence[str], embed: Callable[[Sequence[str]], Tensor]) -> frozenset[str]:
    """Find the tags that are not plainly something else. A name that is missed does more harm than a lost tag."""
    names = set()
    phrases = []
    for tag in tags:
        parts = _plain_words(tag)
        if not parts or _is_listed(tag, parts):
            names.add(tag)
        elif len(parts) > 1:
            phrases.append(tag)
    if phrases:
        # No list has every "grand canyon", but the encoder has read of them.
        scores = embed(phrases) @ _name_direction(embed)
        for phrase, score in zip(phrases, scores, strict=True):
            if score >= NAME_SCORE:
                names.add(phrase)
    return frozenset(names)


def is_supported(tag: str, album: Album) -> bool:
    """Whether the album's place, people, dates, folder name or own keywords say the tag, as whole words."""
    sources = {album.folder.resolve().name, *album.people}
    sources.update(place.name for place in album.all_places)
    for key in album.key_photos:
        sources.update(key.people)
    for photo in album.photos:
        sources.update(photo.metadata.keywords)
    for event in album.events:
        if event.start:
            sources.add(f"{event.start:%A %B %Y}")
    for text in sources:
        parts = [fold(part) for part in re.split(r"[\s_,-]", text) if fold(part)]
        if fold(tag) in _runs(parts):
            return True
    return False


def _name_direction(embed: Callable[[Sequence[str]], Tensor]) -> Tensor:
    """Fit a ridge regression that gives 1 for the examples of names and 0 for the others."""
    examples = embed([*_NAME_EXAMPLES, *_PLAIN_EXAMPLES])
    is_name = (torch.arange(len(examples)) < len(_NAME_EXAMPLES)).float()
    gram = examples @ examples.T + RIDGE * torch.eye(len(examples))
    return examples.T @ torch.linalg.solve(gram, is_name)


def _plain_words(tag: str) -> list[str]:
    """Split a tag into English words. If any part of it is none, the list is empty."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tag)
    parts: list[str] = []
    for typed in re.findall(r"[^\W_]+", spaced.lower()):
        if not _split(typed):
            return []
        parts += _split(typed)
    return parts


def _is_listed(tag: str, parts: list[str]) -> bool:
    """Whether the tag holds a known relative, given name, date or place."""
    if not _PERSONAL.isdisjoint(parts):
        return True
    least = CITY if tag.islower() else TOWN
    if any(_towns().get(run, 0) >= least for run in _runs(parts)):
        return True
    # Countries, regions and famous towns, in any language.
    return any(population_of(run) >= least for run in _runs(parts) | _runs(parts, " "))


def _runs(parts: list[str], separator: str = "") -> set[str]:
    """Join every run of neighbouring parts."""
    return {separator.join(parts[start:end]) for start, end in combinations(range(len(parts) + 1), 2)}


@cache
def _split(text: str) -> tuple[str, ...]:
    """Find the fewest words that spell the text: "catsofinstagram" has three, and "lisbon" none."""
    if _is_word(text):
        return (text,)
    ways = []
    for cut in range(2, len(text) - 1):
        first, rest = text[:cut], text[cut:]
        if _is_word(first) and _split(rest):
            ways.append((first, *_split(rest)))
    return min(ways, key=len, default=())


def _is_word(text: str) -> bool:
    return text in FUNCTION_WORDS or text in _SLANG or (len(text) >= SHORTEST_WORD and bool(readings(text)))


@cache
def _towns() -> dict[str, int]:
    """Map each town's folded name to its population. `population_of` lacks those that are little known abroad."""
    populations = table().population
    towns: dict[str, int] = {}
    for row in np.flatnonzero(populations >= TOWN).tolist():
        for name in lines("names")[row].split("|"):
            towns[fold(name)] = max(towns.get(fold(name), 0), int(populations[row]))
    return towns
