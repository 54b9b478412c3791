"""Tags: the album's kind and place, then the things that its captions and keywords name."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from album_caption.album import Album, Photo
from album_caption.classes import Weights
from album_caption.english import lexicon
from album_caption.english.lexicon import FILLER, lemma, readings, spelled
from album_caption.english.phrases import noun_phrases
from album_caption.words.keywords import SUPPORTED, Evidence
from album_caption.words.mentions import unless_named
from album_caption.words.scenes import sure_part
from album_caption.words.things import thing_word

PHRASE_BONUS = 1.2
SUBJECT = 1.6
"""What the first thing that a caption names counts for."""
NEIGHBOUR, KEYWORD = 0.4, 0.5
"""What a mention counts for in a neighbour's draft and as a keyword, where a caption's counts for 1."""
MIN_SCORE = 0.25
THEME = 3.0
"""What the album's commonest theme counts for."""
OWNERS_SHARE = 0.5
"""A keyword that the owner gave to this share of the photos is one of the album's tags."""


def derive_tags(
    album: Album,
    evidence: Mapping[Photo, Evidence],
    asked: Sequence[str],
    weights: Weights,
    count: int,
    unsaid: Sequence[str] | None = None,
) -> tuple[str, ...]:
    """`asked` are the user's keywords, which come first and as typed.

    With `unsaid`, no tag may name a person. Any keyword in the photos' metadata might, so none of those is used.
    """
    asked = [keyword for keyword in asked if unless_named(keyword, unsaid)]
    given = Counter(keyword for photo in album.photos for keyword in photo.facts.keywords if unsaid is None)
    owners = [keyword for keyword, uses in given.most_common(3) if uses >= OWNERS_SHARE * len(album.photos)]
    votes = [
        album.vote,
        *(event.vote for event in sorted(album.events, key=lambda event: -len(event.photos))),
    ]
    kinds = dict.fromkeys(vote.tag for vote in votes if vote.name in weights.classes)
    places = album.place.name.removeprefix("the ").split(" and ") if album.place else []
    scores = _scores(album, evidence)

    tags: dict[tuple[str, ...], str] = {}
    for tag in [*asked, *list(kinds)[:3], *places, *album.people, *owners]:
        tags.setdefault(_identity(tag), tag)
    for tag in sorted((tag for tag in scores if scores[tag] >= MIN_SCORE), key=lambda tag: -scores[tag]):
        # "cake" adds nothing to "birthday cake", wherever the two rank.
        tag = max(
            (t for t in scores if tag in t.split() and 2 * scores[t] >= scores[tag]),
            default=tag,
            key=scores.__getitem__,
        )
        if not any(_identity(tag)[-1] in known for known in tags):
            tags[_identity(tag)] = spelled(tag)
    return tuple(tags.values())[:count]


def caption_tags(caption: str) -> list[str]:
    """The things that one photo's caption names."""
    return list(dict.fromkeys(map(spelled, _things(caption))))


def _scores(album: Album, evidence: Mapping[Photo, Evidence]) -> dict[str, float]:
    scores: dict[str, float] = defaultdict(float)
    for rank, theme in enumerate(album.themes):
        scores[thing_word(theme)] += THEME / (1 + rank) ** 0.5
    for key in album.key_photos:
        known, sure = evidence[key.photo], key.sureness**2
        mentions = [(thing, sure * (1.0 if index else SUBJECT)) for index, thing in enumerate(_things(sure_part(key)))]
        for draft in (key.draft, *(draft for draft, _ in known.neighbours)):
            things = (thing for thing in _things(draft) if _is_supported(thing, known))
            mentions += [(thing, NEIGHBOUR) for thing in things]
        said = lexicon.content_lemmas(" ".join(thing for thing, _ in mentions))
        mentions += [(k.word, KEYWORD * k.weight) for k in key.keywords if k.word in said and _is_thing(k.word)]
        for thing, amount in mentions:
            telling = max(known.table.get(lemma(word), 0.0) for word in thing.split())
            scores[thing] += amount * (0.5 + telling) * (PHRASE_BONUS if " " in thing else 1)
    return scores


def _things(caption: str) -> Iterator[str]:
    """The caption's nouns in the singular, each with the noun before it: "birthday cake" but not "white cake"."""
    for phrase in noun_phrases(caption):
        # "a beach scene" is about the beach.
        while phrase and not _is_thing(lemma(phrase[-1])):
            phrase = phrase[:-1]
        if phrase:
            is_compound = len(phrase) > 1 and _is_thing(phrase[-2]) and "ADJ" not in readings(phrase[-2])
            yield " ".join([*phrase[-1 - is_compound : -1], lemma(phrase[-1])])


def _is_thing(word: str) -> bool:
    is_quality = "ADJ" in readings(word) and "VERB" not in readings(word)
    return word not in FILLER and len(word) > 1 and lexicon.may_be_noun(word) and not is_quality and "-" not in word


def _is_supported(thing: str, evidence: Evidence) -> bool:
    return (evidence.support(thing.split()[-1]) or 0) >= SUPPORTED


def _identity(tag: str) -> tuple[str, ...]:
    """The same for tags that differ only in case or inflection."""
    return tuple(map(lemma, tag.lower().split()))
