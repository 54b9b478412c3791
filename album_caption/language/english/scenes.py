"""Captions as phrases for a paragraph, in which nothing is said twice."""

import re
from collections.abc import Sequence
from dataclasses import replace

from album_caption.album import KeyPhoto
from album_caption.language.english.lexicon import (
    COLOURS,
    COPULAS,
    FILLER,
    LINKS,
    PEOPLE,
    content_lemmas,
    lemma,
    telling_lemmas,
    thing_word,
)
from album_caption.language.english.phrases import as_phrase

MIN_NEW_SHARE, MIN_AGREEMENT = 0.4, 0.5
"""A scene is left out if less of it is new than this, or if its caption's candidates agreed less."""
FEW_SCENES, LENIENCE = 3, 0.7
"""Past this many, so is a scene that only one photo shows."""
CLOSE = 0.2
"""How far below the winner's score a candidate may still word a scene."""
PEOPLE_BONUS = 1.5
"""What a paragraph's first scene with people counts for: owners miss them most."""
KEPT_KEYWORD = 0.3
LONGEST_SCENE = 10
"""Words. The tail of a longer caption is mostly trivia, and holds most mistakes; a strong keyword saves it."""

_TAIL = re.compile(r",? (?:with|that|which|while|as) |, (?=\w+(?:ing|ed) )")
_NO_ENDINGS = (*LINKS, *COPULAS, *COLOURS, "next")
_FAR = ("in the background", "in the distance", "beyond")
_LEAD = re.compile(r"an? ([\w ]+?)(?: being played| held)? (?:with|in|at|on) (?!which|it\b)")
_EMPTY = ("scene", "event", "celebration", "gathering")
_CROWD = re.compile(r"^a (?:large |small )?group of (?=\w)")
_LAST_SETTING = re.compile(r",? (?:at|during|in|on|inside|for|in front of) [\w' -]+?$")
_ASIDE = re.compile(
    r" in the foreground$|a (?:close-up|close-up shot|long shot|view) of | (?:taking place|underway|being held)\b"
    r"|(?<=family) of (?:three|four|five|six|seven|eight)\b|(?<=group of )(?:two|three|four|five|six) "
)
"""Words that suit a caption but not a story."""
_MIXED = re.compile(r"\b(?:three|four|five|six|several) (?:other )?(?:wo)?men\b")
_MANY = re.compile(r"\b(?:four|five|six|seven|eight|nine|ten)\b(?!-)")
_SETTING_START = re.compile(r" (?:at|in|on|outside|inside|near|by|beside|under|with) ")
_INNER_LINK = re.compile(r" (?:at|during|in|on|with|of|and|for) ")


class Scenes:
    """Remembers what a paragraph has told so far."""

    def __init__(self, known: str = "") -> None:
        self._occasions = set(content_lemmas(known))
        self._told = set(self._occasions)
        self._sighted: set[str] = set()
        self._crowds = self._backgrounds = 0

    def know(self, occasion: str) -> None:
        self._occasions.update(content_lemmas(occasion))
        self._told |= self._occasions

    def untold(self, themes: Sequence[str], most: int) -> list[str]:
        fresh: list[str] = []
        for theme in themes:
            stems = tuple(telling_lemmas(theme) or content_lemmas(theme))
            # The thing in a lone photo that was told is the same one, whatever the caption called it.
            if theme.startswith("a ") and thing_word(theme) in self._sighted:
                continue
            if len(fresh) < most and not any(word.startswith(stems) for word in self._told):
                fresh.append(theme)
                self._told.update(content_lemmas(theme))
        return fresh

    def tell(self, keys: Sequence[KeyPhoto], most: int) -> list[str]:
        """Phrases, in the photos' order, for those that add most. The first is told even if it adds little."""
        chosen: dict[int, KeyPhoto] = {}
        told = set(self._told)
        while len(chosen) < min(most, len(keys)):
            options = [(i, wording) for i, key in enumerate(keys) if i not in chosen for wording in _wordings(key)]
            news = [(_news(wording, told, len(chosen) >= FEW_SCENES), wording.merit.typical) for _, wording in options]
            if chosen and not max(news)[0]:
                break
            index, chosen[index] = options[news.index(max(news))]
            told.update(content_lemmas(sure_part(chosen[index])))
        phrases: list[str] = []
        for index in sorted(chosen):
            phrase = self._phrase(chosen[index])
            self._sighted.update(keyword.word for keyword in chosen[index].keywords if chosen[index].stands_for == 1)
            joined = next(((i, both) for i, said in enumerate(phrases) if (both := _joined(said, phrase))), None)
            if joined:
                phrases[joined[0]] = joined[1]
            elif not any(_lead(phrase) == _lead(said) for said in phrases):
                phrases.append(phrase)
        return phrases

    def _phrase(self, key: KeyPhoto) -> str:
        phrase = _MANY.sub(
            "several", _MIXED.sub("several people", _ASIDE.sub("", as_phrase(sure_part(key) or key.caption)))
        )
        phrase = _without_known_setting(_without_known_lead(phrase, self._occasions), self._told)
        phrase = _shortened(phrase, {k.word for k in key.keywords if k.weight >= KEPT_KEYWORD})
        if " in the background" in phrase:
            phrase = phrase.replace("in the background", _FAR[self._backgrounds % len(_FAR)])
            self._backgrounds += 1
        if _CROWD.match(phrase):
            self._crowds += 1
            phrase = phrase if self._crowds == 1 else _CROWD.sub("", phrase)
        self._told.update(content_lemmas(phrase))
        return phrase


def _wordings(key: KeyPhoto) -> list[KeyPhoto]:
    """The photo under its caption, and under each sound candidate that came close, which may have more news."""
    close = [c for c in key.candidates[1:] if not c.fault and c.score >= key.candidates[0].score - CLOSE]
    return [key, *(replace(key, caption=c.text, candidates=(c, key.candidates[0])) for c in close)]


def sure_part(key: KeyPhoto) -> str:
    """The caption up to the phrase with its first doubtful noun; nothing if that leaves too little."""
    doubts = key.candidates[0].doubts if key.candidates else ()
    words = key.caption.rstrip(".").split()
    first = next((index for index, word in enumerate(words) if set(doubts) & set(content_lemmas(word))), None)
    if first is None:
        return key.caption
    joints = [i for i in range(1, first) if words[i] in LINKS or words[i - 1].endswith(",")]
    # "a lot of greenery" cannot end at "a lot", nor "in front of a house" at "in front".
    while joints and (words[joints[-1]] == "of" or words[joints[-1] - 1].rstrip(",") in _NO_ENDINGS):
        joints.pop()
    rest = " ".join(words[: joints[-1]]).rstrip(",") if joints else ""
    rest = re.sub(r"(?: is| are)? (?:sitting|placed|located|situated)$", "", rest)
    if joints and words[joints[-1]] == "and" and words[joints[-1] - 1].endswith(","):
        rest = " and ".join(rest.rsplit(", ", 1))
    return f"{rest}." if telling_lemmas(rest) else ""


def _news(key: KeyPhoto, told: set[str], is_strict: bool) -> float:
    """Above 0 for a scene worth telling: it has new words, stands for its event, and is surely what it says."""
    caption = sure_part(key)
    said = content_lemmas(caption)
    new = [word for word in telling_lemmas(caption) if word not in told]
    weight = sum(keyword.weight for keyword in key.keywords if keyword.word in new)
    plain = sum(word not in told and word in FILLER for word in said)
    fresh = min(2.0, len(new) + 0.25 * plain) + weight
    sure = key.sureness
    share = len(new) / max(1, len(telling_lemmas(caption)))
    # The first few scenes get the benefit of the doubt, or a uniform album would have but one.
    bar = 1.0 if is_strict else LENIENCE
    if not new or share < bar * MIN_NEW_SHARE or sure < bar * MIN_AGREEMENT or (is_strict and key.stands_for < 2):
        return 0.0
    fresh *= PEOPLE_BONUS if PEOPLE.intersection(said) and PEOPLE.isdisjoint(told) else 1
    return fresh * key.stands_for * share * sure**2


def _lead(phrase: str) -> list[str]:
    return phrase.split()[:4]


def _shortened(phrase: str, keywords: set[str]) -> str:
    tail = max((match.start() for match in _TAIL.finditer(phrase)), default=0)
    rest, is_long = phrase[:tail], len(phrase.split()) > LONGEST_SCENE
    is_trivia = keywords.isdisjoint(content_lemmas(phrase[tail:])) and len(rest.split()) >= LONGEST_SCENE // 2
    return rest if is_long and is_trivia and len(telling_lemmas(rest)) >= 2 else phrase


def _joined(first: str, second: str) -> str | None:
    """One subject in two settings: "a house standing on a table and in a garden"."""
    for match in _SETTING_START.finditer(second):
        subject = second[: match.start()]
        other = _SETTING_START.match(first, len(subject)) if first.startswith(subject) else None
        is_parallel = other is not None and (match[0] == " with ") == (other[0] == " with ")
        if (
            is_parallel
            and telling_lemmas(subject)
            and len(subject.split()) > 2
            and " and " not in first[len(subject) :]
        ):
            return f"{first} and{second[match.start() :].removeprefix(' with')}"
    return None


def _without_known_lead(phrase: str, told: set[str]) -> str:
    """ "a party with friends at a table", less the party if the reader already knows of it."""
    lead = _LEAD.match(phrase)
    if not lead:
        return phrase
    subject, rest = telling_lemmas(lead[1]), phrase[lead.end() :]
    is_occasion = subject and told.issuperset(subject) and lemma(lead[1].split()[-1]) in (*subject, *_EMPTY)
    return rest if is_occasion and telling_lemmas(rest) and not rest.startswith(("front", "top")) else phrase


def _without_known_setting(phrase: str, told: set[str]) -> str:
    """ "a cake on a table at a birthday party", less the party if the reader already knows of it."""
    start = max((match.start() for match in _INNER_LINK.finditer(phrase)), default=len(phrase))
    rest, setting = phrase[:start].rstrip(","), phrase[start:]
    words = telling_lemmas(setting)
    is_known = _LAST_SETTING.fullmatch(setting) and words and told.issuperset(words)
    # "sitting at a table" would be left as "sitting", which says nothing.
    is_whole = len(content_lemmas(rest)) >= 3 and len(telling_lemmas(rest)) >= 1
    needs_it = rest.endswith(("looking", "sitting", "standing", "placed", "parked", "front", "top"))
    return rest if is_known and is_whole and not needs_it else phrase
