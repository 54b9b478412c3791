"""Tags in their English forms."""

from collections.abc import Iterator

from album_caption.language.english import lexicon
from album_caption.language.english.lexicon import FILLER, lemma, readings, spelled
from album_caption.language.english.phrases import noun_phrases
from album_caption.narrative import Story
from album_caption.spelling import fold

MIN_SCORE = 0.25
MOST_LEARNED = 5


def word_tags(story: Story) -> tuple[str, ...]:
    scores, most = dict(story.album.things), story.album.options.tags
    tags: dict[tuple[str, ...], str] = {}
    for given in story.tags:
        tags.setdefault(_identity(given.text), given.text)
    for tag in sorted((tag for tag in scores if scores[tag] >= MIN_SCORE), key=lambda tag: -scores[tag]):
        # "cake" adds nothing to "birthday cake", wherever the two rank.
        tag = max(
            (t for t in scores if tag in t.split() and 2 * scores[t] >= scores[tag]),
            default=tag,
            key=scores.__getitem__,
        )
        if not any(_identity(tag)[-1] in known for known in tags):
            tags[_identity(tag)] = spelled(tag)
    own = tuple(tags.values())[:most]
    present = set(map(fold, own))
    learned = [tag.text for tag in story.learned_tags if fold(tag.text) not in present][:MOST_LEARNED]
    return (*own[: max(most - len(learned), (most + 1) // 2)], *learned)[:most]


def caption_tags(caption: str) -> list[str]:
    """The things that one photo's caption names."""
    return list(dict.fromkeys(map(spelled, _things(caption))))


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


def _identity(tag: str) -> tuple[str, ...]:
    """The same for tags that differ only in case or inflection."""
    return tuple(map(lemma, tag.lower().split()))
