"""Finding the query's words in the captions and titles that the owner has corrected."""

import re
from collections.abc import Iterable

import numpy as np

from album_caption.hiding.ids import file_id
from album_caption.retrieval.index import Index
from album_caption.spelling import fold

OWN_WORDS = 0.5
"""How far toward 1 they lift a score. No cosine of a text and a photo comes near that."""


def with_own_words(scores: np.ndarray, query: str, index: Index, *, for_albums: bool) -> np.ndarray:
    """Lift each photo whose caption has all the query's words, and for albums all photos of one whose text has."""
    wanted = _words([query])
    ids, folders = set[str](), set()
    for folder, settings in index.settings.items() if wanted else ():
        stored = settings.corrections
        for name, caption in stored.captions.items():
            if wanted <= _words([caption]):
                ids |= settings.ref(name).ids
        texts = [stored.title, stored.description, stored.context, stored.place]
        texts += [text for event in stored.events for text in (event.title, event.description, event.place)]
        if for_albums and wanted <= _words(texts):
            folders.add(folder)
    if not (ids or folders):
        return scores

    is_named = np.array([file_id(fingerprint) in ids for fingerprint in index.fingerprints])
    for number, album in enumerate(index.albums if for_albums else ()):
        own = slice(index.bounds[number], index.bounds[number + 1])
        is_named[own] = is_named[own].any() or (index.library / album).resolve() in folders
    return np.where(is_named, OWN_WORDS + (1 - OWN_WORDS) * scores, scores)


def _words(texts: Iterable[str | None]) -> set[str]:
    words = (fold(word) for text in filter(None, texts) for word in re.split(r"[\s'\u2019/-]", text))
    return {word.removesuffix("s") for word in words} - {""}
