"""Captions as phrases for a paragraph, in which nothing is said twice."""

import re
from collections.abc import Sequence

from album_caption.album import KeyPhoto
from album_caption.english.lexicon import FILLER, content_lemmas, telling_lemmas
from album_caption.english.phrases import as_phrase

FEW_SCENES = 3
MIN_NEW_SHARE, MIN_AGREEMENT = 0.5, 0.5
"""Past the first few, a scene is left out if less of it is new, or if its caption's candidates agreed less."""

_FAR = ("in the background", "in the distance", "beyond")
_LEAD = re.compile(r"an? ([\w ]*?(?:scene|event|gathering|party|celebration|ceremony)) with ")
_CROWD = re.compile(r"^a (?:large |small )?group of (?=\w)")
_LAST_SETTING = re.compile(r",? (?:at|during|in|on|inside|for|in front of) [\w' -]+?$")
_ASIDE = re.compile(
    r" in the foreground$|a (?:close-up|close-up shot|long shot|view) of | (?:taking place|underway|being held)\b"
    r"|(?<=family) of (?:three|four|five|six|seven|eight)\b|(?<=group of )(?:two|three|four|five|six) "
)
"""Words that suit a caption but not a story."""
_MANY = re.compile(r"\b(?:four|five|six|seven|eight|nine|ten)\b(?!-)")
_SETTING_START = re.compile(r" (?:at|in|on|outside|inside|near|by|beside|under) ")
_INNER_LINK = re.compile(r" (?:at|during|in|on|with|of|and|for) ")


class Scenes:
    """Remembers what a paragraph has told so far."""

    def __init__(self, known: str = "") -> None:
        self._occasions = set(content_lemmas(known))
        self._told = set(self._occasions)
        self._crowds = self._backgrounds = 0

    def know(self, occasion: str) -> None:
        self._occasions.update(content_lemmas(occasion))
        self._told |= self._occasions

    def tell(self, keys: Sequence[KeyPhoto], most: int) -> list[str]:
        """Phrases, in the photos' order, for those that add most. The first is told even if it adds little."""
        chosen: set[int] = set()
        told = set(self._told)
        while len(chosen) < min(most, len(keys)):
            news = {i: _news(key, told, len(chosen) >= FEW_SCENES) for i, key in enumerate(keys) if i not in chosen}
            best = max(news, key=lambda index: (news[index], keys[index].merit.typical))
            if chosen and not news[best]:
                break
            chosen.add(best)
            told.update(content_lemmas(keys[best].caption))
        phrases: list[str] = []
        for index in sorted(chosen):
            phrase = self._phrase(keys[index].caption)
            joined = next(((i, both) for i, said in enumerate(phrases) if (both := _joined(said, phrase))), None)
            if joined:
                phrases[joined[0]] = joined[1]
            else:
                phrases.append(phrase)
        return phrases

    def _phrase(self, caption: str) -> str:
        phrase = _MANY.sub("several", _ASIDE.sub("", as_phrase(caption)))
        phrase = _without_known_setting(_without_known_lead(phrase, self._occasions), self._told)
        if " in the background" in phrase:
            phrase = phrase.replace("in the background", _FAR[self._backgrounds % len(_FAR)])
            self._backgrounds += 1
        if _CROWD.match(phrase):
            self._crowds += 1
            phrase = phrase if self._crowds == 1 else _CROWD.sub("", phrase)
        self._told.update(content_lemmas(caption))
        return phrase


def _news(key: KeyPhoto, told: set[str], is_strict: bool) -> float:
    """Above 0 for a scene worth telling: it has new words, stands for its event, and is surely what it says."""
    said = content_lemmas(key.caption)
    new = [word for word in telling_lemmas(key.caption) if word not in told]
    weight = sum(keyword.weight for keyword in key.keywords if keyword.word in new)
    plain = sum(word not in told and word in FILLER for word in said)
    fresh = min(2.5, len(new) + 0.25 * plain) + weight
    sure = key.candidates[0].agreement if len(key.candidates) > 1 else 1.0
    share = len(new) / max(1, len(telling_lemmas(key.caption)))
    if not new or sure < MIN_AGREEMENT / 2 or (is_strict and (share < MIN_NEW_SHARE or sure < MIN_AGREEMENT)):
        return 0.0
    return fresh * (0.3 + key.merit.typical + key.merit.telling) * share * sure**2


def _joined(first: str, second: str) -> str | None:
    """One subject in two settings: "a house standing on a table and in a garden"."""
    for match in _SETTING_START.finditer(second):
        subject = second[: match.start()]
        is_shared = first.startswith(f"{subject} ") and _SETTING_START.match(first, len(subject))
        if is_shared and len(telling_lemmas(subject)) >= 2 and " and " not in first[len(subject) :]:
            return f"{first} and{second[match.start() :]}"
    return None


def _without_known_lead(phrase: str, told: set[str]) -> str:
    """ "a party with friends at a table", less the party if the reader already knows of it."""
    lead = _LEAD.match(phrase)
    return phrase[lead.end() :] if lead and told.issuperset(telling_lemmas(lead[1])) else phrase


def _without_known_setting(phrase: str, told: set[str]) -> str:
    """ "a cake on a table at a birthday party", less the party if the reader already knows of it."""
    for start in reversed([match.start() for match in _INNER_LINK.finditer(phrase)]):
        rest, setting = phrase[:start].rstrip(","), phrase[start:]
        words = telling_lemmas(setting)
        # "sitting at a table" would be left as "sitting", which says nothing.
        is_whole = len(content_lemmas(rest)) >= 3 and len(telling_lemmas(rest)) >= 1
        needs_it = rest.endswith(("looking", "sitting", "standing", "placed", "parked", "front", "top"))
        if _LAST_SETTING.fullmatch(setting) and words and told.issuperset(words) and is_whole and not needs_it:
            return rest
        break
    return phrase
