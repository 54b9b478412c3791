"""The grammar of a caption: its verbs and its noun phrases."""

import re

from album_caption.language.english import lexicon
from album_caption.language.english.lexicon import ARTICLES, COPULAS, DETERMINERS, FUNCTION_WORDS, lemma, readings

# These are nouns too, but after a noun in a caption they are nearly always the verb.
_USUAL_VERBS = frozenset(
    [
        "stand",
        "hold",
        "pose",
        "walk",
        "look",
        "ride",
        "play",
        "wear",
        "smile",
        "lie",
        "rest",
        "take",
        "make",
        "run",
        "jump",
        "dance",
        "watch",
        "cut",
        "blow",
        "fly",
        "hang",
        "lead",
        "wait",
        "work",
        "talk",
        "hug",
        "kiss",
        "share",
        "gather",
        "lean",
        "pass",
        "flow",
        "float",
        "stretch",
        "rise",
        "show",
        "display",
        "march",
        "drink",
        "swim",
        "hike",
        "cross",
        "climb",
        "carry",
        "celebrate",
        "enjoy",
        "sit",
    ]
)
_COLLECTIVES = frozenset(("and", "couple", "group", "family", "crowd"))
_TOKEN = re.compile(r"[^\W_]+(?:['-][^\W_]+)*|\S")


def noun_phrases(caption: str) -> list[list[str]]:
    """Each noun with the modifiers before it, without determiners: [["birthday", "cake"], ["table"]]."""
    words = [token.lower().removesuffix("'s") for token in _TOKEN.findall(caption)]
    verbs = _verbs(words)
    runs: list[list[str]] = [[]]
    for index, word in enumerate(words):
        if index in verbs or not _is_content(word) or lexicon.is_adverb(word):
            runs.append([])
        else:
            runs[-1].append(word)
    return [run for run in runs if run and lexicon.may_be_noun(run[-1])]


def as_phrase(caption: str) -> str:
    """A caption as the object of another sentence: "A dog runs." gives "a dog running"."""
    tokens = _TOKEN.findall(caption.rstrip("."))
    words = [token.lower() for token in tokens]
    verbs, kept = _verbs(words), []
    in_main_clause = True
    for index, word in enumerate(words):
        # The verb of "a cake that has candles" is already right.
        in_main_clause &= word not in ("that", "which", "who", "whom", "where", "while", "as", "when")
        if in_main_clause and word in COPULAS:
            after = words[index + 1] if index + 1 < len(words) else ""
            is_quality = "ADJ" in readings(after) and "VERB" not in readings(after) and after != "full"
            kept += (
                ["that", word]
                if is_quality or after in ARTICLES or (index + 2 == len(words) and after.endswith("ed"))
                else []
            )
        elif in_main_clause and word in ("has", "have"):
            kept.append("with")
        elif in_main_clause and index in verbs and _is_finite(word) and words[index - 1] not in ("to", *COPULAS):
            kept.append(lexicon.participle(word))
        else:
            kept.append(tokens[index] if index else lexicon.spelled(word))
    return re.sub(r" (?=[,-])", "", " ".join(kept))


def _verbs(words: list[str]) -> set[int]:
    verbs: set[int] = set()
    has_finite = False
    for index, word in enumerate(words):
        has_finite |= word in (*COPULAS, "has", "have")
        has_finite &= word not in ("while", "as", "that", "who")
        if not index or not _is_content(word) or "VERB" not in readings(word) or word in lexicon.ING_NOUNS:
            continue
        before = words[index - 1]
        after = words[index + 1] if index + 1 < len(words) else "."
        after_noun = _is_content(before) and index - 1 not in verbs and lexicon.may_be_noun(before)
        if not _is_finite(word):
            is_verb = before not in DETERMINERS and (after_noun or before in COPULAS or not _is_content(after))
        elif before in ("to", *COPULAS):
            # "to kick a ball" and "are set up" are verbs, but not the sentence's finite one.
            verbs |= {index} if before != "to" or after in DETERMINERS else set()
            continue
        elif before in ("he", "she", "it", "they", "that", "who"):
            is_verb = True
        elif before == "and":
            is_verb = (
                has_finite
                and word.endswith("s")
                and (after in ARTICLES or (lemma(word) in _USUAL_VERBS and after[0].isalpha()))
            )
        elif before in DETERMINERS or before in lexicon.LINKS:
            is_verb = False
        else:
            is_verb = not has_finite and _is_main_verb(words, index, after_noun)
        if is_verb:
            verbs.add(index)
            has_finite |= _is_finite(word)
    return verbs


def _is_main_verb(words: list[str], index: int, after_noun: bool) -> bool:
    word, before = words[index], words[index - 1]
    if set(readings(word)) == {"VERB"}:
        return True
    if not after_noun and not (before in lexicon.COLOURS and words[index - 2] == "in"):
        return False
    takes_object = index + 1 < len(words) and words[index + 1] in ARTICLES
    usual = readings(word)["VERB"][0] in _USUAL_VERBS
    if word in readings(word)["VERB"]:
        after_plural = lemma(before) != before or before == "people"
        is_collective = not _COLLECTIVES.isdisjoint(words[:index])
        return takes_object or (usual and (after_plural or is_collective))
    # "a" cannot start a plural, so in "a wave crashes" the last word is the verb.
    start = max((i for i in range(index) if not _is_content(words[i])), default=0)
    ends_phrase = index + 1 == len(words) or not _is_content(words[index + 1])
    return takes_object or usual or (words[start] in ("a", "an") and ends_phrase)


def _is_finite(verb: str) -> bool:
    """Whether this form of a verb is the present tense, as opposed to a participle."""
    return verb in readings(verb)["VERB"] or verb.endswith("s")


def _is_content(word: str) -> bool:
    return word not in FUNCTION_WORDS and word[0].isalpha()


def repeats_itself(caption: str) -> bool:
    """Whether one thing is named twice, as in "a park with a car park" or "a hiker hiking"."""
    nouns = [lemma(word) for phrase in noun_phrases(caption) for word in phrase if lemma(word) not in lexicon.FILLER]
    is_tautology = any(f"{noun[:-2]}ing" in caption for noun in nouns if noun.endswith("er"))
    return len(set(nouns)) < len(nouns) or is_tautology
