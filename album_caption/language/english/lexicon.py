"""Classes of words, and a word's lemma and inflections."""

import re
from functools import cache


def words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


ARTICLES = words("a an the")
NUMBERS = words("one two three four five six seven eight nine ten")
DETERMINERS = (
    ARTICLES
    + NUMBERS
    + words("his her its their some several many few various multiple other another each both all this these those no")
)
COPULAS = words("is are was were")
LINKS = words(
    "of with and or but at to from for into onto near next that which who whose where as by while during in on "
    "under between beside against among amidst toward towards atop such whom without when than if"
)
"""Prepositions and conjunctions that need something after them."""
PARTICLES = words(
    "up down out off over around about along across through behind above below beneath underneath inside "
    "outside alongside past away together there here it them him they he she be been being has have having "
    "can upside very also not just like"
)
FUNCTION_WORDS = frozenset(DETERMINERS + COPULAS + LINKS + PARTICLES)

CAPITALISED = words("Christmas Halloween Easter Santa Claus TV")
"""The only capitalised words allowed inside a caption; any other might be a guessed name."""

COLOURS = words(
    "black white red green blue yellow orange pink purple brown gray grey gold golden silver beige tan "
    "colorful colored dark light bright"
)
FILLER = frozenset(
    COLOURS
    + words(
        "group bunch couple pair lot number row line set collection variety piece part type kind array patch "
        "section bit stretch amount few front top side middle center corner edge end back left right bottom "
        "background foreground distance area space next view scene close closeup close-up shot photo picture "
        "photograph camera thing object item goods surface color detail structure setup size shape style design "
        "scheme person people man woman guy lady adult individual someone boy girl male female hand head face "
        "hair bang arm leg body mouth eye ear foot shirt t-shirt pant jacket clothes clothing outfit attire "
        "large small big little tall long wide thin huge round circular rectangular straight wooden young old older "
        "new full open empty different beautiful nice clear special visible indoor outdoor indoors outdoors underway "
        "day time sit stand look hold wear pose take get make go see show display feature fill surround cover place "
        "put use do lay lie smile gather watch engage arrange room living dining wall floor ground air way "
        "setting event occasion celebration"
    )
)
"""Lemmas that fit any photo, and so make neither a keyword nor a tag."""

PEOPLE = frozenset(
    "person people man woman boy girl child baby couple group crowd family friend visitor guest tourist bride "
    "groom graduate student band audience spectator attendee hiker skier snowboarder surfer swimmer skateboarder "
    "cyclist climber runner player singer musician dancer performer protester speaker pedestrian".split()
)

ING_NOUNS = frozenset(
    words(
        "wedding building painting ceiling clothing meeting gathering evening morning railing frosting icing "
        "topping stocking drawing carving awning clearing dumpling pudding earring lighting setting offering "
        "living dining parking"
    )
)
"""Words in -ing that captions nearly always use as nouns."""

_PROPER = {word.lower(): word for word in CAPITALISED}
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


def split_words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("'s", ""))


@cache
def readings(word: str) -> dict[str, tuple[str, ...]]:
    """The word's lemmas by part of speech (NOUN, VERB, ADJ, ADV); empty for an unknown word."""
    from lemminflect import getAllLemmas

    return dict(getAllLemmas(word))


@cache
def lemma(word: str) -> str:
    found = readings(word)
    if word in ING_NOUNS or word in _PROPER:
        return word
    if word.endswith("ing") and "VERB" in found:
        return found["VERB"][0]
    if not found:
        return word[:-1] if re.search(r"\w{2}[^aiosu]s$", word) else word
    lemmas = found.get("NOUN") or found.get("VERB") or next(iter(found.values()))
    # "leaves" lists "leave" before "leaf".
    return word if word in lemmas else lemmas[-1 if word.endswith("ves") else 0]


def may_be_noun(word: str) -> bool:
    if word in FUNCTION_WORDS or word in COLOURS or word in ("large", "small", "young", "old", "little", "long"):
        return False
    is_participle = word.endswith("ing") and word not in ING_NOUNS and "VERB" in readings(word)
    return not is_participle and ("NOUN" in readings(word) or not readings(word))


def ends_phrase(rest: str) -> bool:
    """Whether the noun before `rest` heads its phrase: "a baby is fed" and "a baby sleeps", but not "a baby goat"."""
    word = match[1] if (match := re.match(r" (\S+)", rest)) else ""
    is_verb = word.endswith(("ing", "s", "ed")) and "VERB" in readings(word) and word not in ING_NOUNS
    return is_verb or word.rstrip(".,") in FUNCTION_WORDS or rest[:1] in ("", ".", ",")


def is_adverb(word: str) -> bool:
    return set(readings(word)) == {"ADV"}


def content_lemmas(text: str) -> list[str]:
    """The distinct lemmas that carry the text's meaning, in order."""
    return list(dict.fromkeys(lemma(word) for word in split_words(text) if word not in FUNCTION_WORDS))


def telling_lemmas(text: str) -> list[str]:
    return [word for word in content_lemmas(text) if word not in FILLER and len(word) > 1 and not is_adverb(word)]


@cache
def inflections(word: str) -> tuple[str, ...]:
    """The spellings of a lemma or phrase that a caption might use, itself first."""
    from lemminflect import getAllInflections

    *before, last = word.split()
    known = getAllInflections(last)
    spellings = [last, *(form for tag in ("NNS", "VBG", "VBZ") for form in known.get(tag, ())[:1])]
    if not known and last not in _PROPER and not last.endswith("s"):
        spellings.append(f"{last}s")
    return tuple(dict.fromkeys(spelled(" ".join([*before, form])) for form in spellings))


def spelled(text: str) -> str:
    """Lower-case text with Christmas and the like given back their capitals."""
    return " ".join(_PROPER.get(word, word) for word in text.split())


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def thing_word(phrase: str) -> str:
    """The tag for a phrase: "koalas" gives "koala", and "a lake" gives "lake"."""
    *before, last = (word for word in phrase.lower().split() if word not in ARTICLES)
    return " ".join([*before, last if last.endswith("ing") else lemma(last)])
