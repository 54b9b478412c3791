"""The things that an album's captions name, scored as tags."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from album_caption.album import Album
from album_caption.captions.keywords import SUPPORTED, Evidence
from album_caption.language.english import lexicon
from album_caption.language.english.lexicon import lemma, thing_word
from album_caption.language.english.scenes import sure_part
from album_caption.language.english.tags import _is_thing, _things
from album_caption.photo import Photo

PHRASE_BONUS = 1.2
SUBJECT = 1.6
"""What the first thing that a caption names counts for."""
NEIGHBOUR, KEYWORD = 0.4, 0.5
"""What a mention counts for in a neighbour's draft and as a keyword, where a caption's counts for 1."""
MIN_SCORE = 0.25
THEME = 3.0
"""What the album's commonest theme counts for."""


def score_things(album: Album, evidence: Mapping[Photo, Evidence]) -> tuple[tuple[str, float], ...]:
    scores: dict[str, float] = defaultdict(float)
    for rank, theme in enumerate(album.themes):
        scores[thing_word(theme)] += THEME / (1 + rank) ** 0.5
    for key in album.key_photos:
        known, sure = evidence[key.photo], key.sureness**2
        mentions = [
            (thing, sure * (1.0 if index else SUBJECT))
            for index, thing in enumerate(_things(sure_part(replace(key, caption=key.candidates[0].text))))
        ]
        for draft in (key.draft, *(draft for draft, _ in known.neighbours)):
            things = (thing for thing in _things(draft) if _is_supported(thing, known))
            mentions += [(thing, NEIGHBOUR) for thing in things]
        said = lexicon.content_lemmas(" ".join(thing for thing, _ in mentions))
        mentions += [(k.word, KEYWORD * k.weight) for k in key.keywords if k.word in said and _is_thing(k.word)]
        for thing, amount in mentions:
            telling = max(known.table.get(lemma(word), 0.0) for word in thing.split())
            scores[thing] += amount * (0.5 + telling) * (PHRASE_BONUS if " " in thing else 1)
    return tuple(scores.items())


def _is_supported(thing: str, evidence: Evidence) -> bool:
    return (evidence.support(thing.split()[-1]) or 0) >= SUPPORTED
