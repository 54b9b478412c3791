"""Captions as phrases for a paragraph, in which nothing is said twice."""

import re
from collections.abc import Sequence

from album_caption.album import KeyPhoto
from album_caption.english.lexicon import FILLER, content_lemmas, telling_lemmas
from album_caption.english.phrases import as_phrase

_CROWD = re.compile(r"^a (?:large |small )?group of (?=\w)")
_LAST_SETTING = re.compile(
    r",? (?:at|during|in|on|inside|for|in front of) (?:a|an|the|their|his|her) [\w' -]+?$"
)
_INNER_LINK = re.compile(r" (?:at|during|in|on|with|of|and|for) ")


class Scenes:
    """Remembers what a paragraph has told so far."""

    def __init__(self, known: str = "") -> None:
        self._told = set(content_lemmas(known))
        self._crowds = 0

    def know(self, text: str) -> None:
        self._told.update(content_lemmas(text))

    def tell(self, keys: Sequence[KeyPhoto], most: int) -> list[str]:
        """Phrases, in the photos' order, for those that add most. The first is told even if it adds little."""
        chosen: set[int] = set()
        told = set(self._told)
        while len(chosen) < min(most, len(keys)):
            news = {i: _news(key, told) for i, key in enumerate(keys) if i not in chosen}
            best = max(news, key=lambda index: news[index])
            if chosen and news[best] < 1:
                break
            chosen.add(best)
            told.update(content_lemmas(keys[best].caption))
        return [self._phrase(keys[index].caption) for index in sorted(chosen)]

    def _phrase(self, caption: str) -> str:
        phrase = _without_known_setting(as_phrase(caption), self._told)
        if _CROWD.match(phrase):
            self._crowds += 1
            phrase = phrase if self._crowds == 1 else _CROWD.sub("", phrase)
        self.know(caption)
        return phrase


def _news(key: KeyPhoto, told: set[str]) -> float:
    """One point for each new telling word, up to three, more for keywords, and less for words already used."""
    said = content_lemmas(key.caption)
    new = [word for word in telling_lemmas(key.caption) if word not in told]
    weight = sum(keyword.weight for keyword in key.keywords if keyword.word in new)
    repeated = sum(word in told and word not in FILLER for word in said)
    plain = sum(word not in told and word in FILLER for word in said)
    return min(3, len(new)) + weight + 0.2 * min(3, plain) - 0.4 * repeated


def _without_known_setting(phrase: str, told: set[str]) -> str:
    """ "a cake on a table at a birthday party", less the party if the reader already knows of it."""
    for start in reversed([match.start() for match in _INNER_LINK.finditer(phrase)]):
        rest, setting = phrase[:start].rstrip(","), phrase[start:]
        words = telling_lemmas(setting)
        # "sitting at a table" would be left as "sitting", which says nothing.
        is_whole = len(content_lemmas(rest)) >= 3 and len(telling_lemmas(rest)) >= 1
        needs_it = rest.endswith(("looking", "sitting", "standing", "placed", "parked", "front", "top"))
        if (
            _LAST_SETTING.fullmatch(setting)
            and words
            and told.issuperset(words)
            and is_whole
            and not needs_it
        ):
            return rest
        break
    return phrase
