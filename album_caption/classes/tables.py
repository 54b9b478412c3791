"""The modified tf-idf: how much each word says about each class."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from album_caption.language.english.lexicon import telling_lemmas

TABLE_WORDS = 40
MIN_PHOTOS = 2
"""The fewest captions of a class that a word must be in. With fewer, it is an accident of one photo."""
RIVALS = 3
"""The number of other classes, those that use a word most, that count extra against it."""
FLOOR = 0.01
"""What is added to both shares, so that a word seen in no other class is not infinitely telling."""
COMMON = 0.04
"""The least share at which a word's use is kept, for later comparison with other classes."""

Tables = dict[str, dict[str, float]]


def word_tables(
    captions: Mapping[str, Sequence[str]], background: Mapping[str, Mapping[str, float]]
) -> tuple[Tables, Tables]:
    """Compute each class's words, best first, with weights from 1 downwards; and the shares of its common words.

    Plain tf-idf would treat a class as one document, where a single photo can repeat a word and
    any use elsewhere counts in full. Here both sides are shares of photos. `background` has those of further classes.
    """
    from sklearn.feature_extraction.text import CountVectorizer

    tables: Tables = {name: {} for name in captions}
    common: Tables = {name: {} for name in captions}
    all_captions = list(chain.from_iterable(captions.values()))
    if not any(map(telling_lemmas, all_captions)):
        return tables, common
    counter = CountVectorizer(analyzer=telling_lemmas, binary=True).fit(all_captions)
    words = counter.get_feature_names_out().tolist()

    counts, shares = [], []
    for of_class in captions.values():
        counts.append(np.asarray(counter.transform(of_class).sum(0))[0])
        shares.append(counts[-1] / len(of_class))
    for known in background.values():
        shares.append([known.get(word, 0) for word in words])
    all_shares = np.array(shares)

    for index, name in enumerate(captions):
        here = all_shares[index]
        scores = _scores(here, np.delete(all_shares, index, 0))
        scores[counts[index] < MIN_PHOTOS] = 0
        for column in np.argsort(-scores, kind="stable")[:TABLE_WORDS]:
            if scores[column] > 0:
                tables[name][words[column]] = round(float(scores[column] / scores.max()), 3)
        for column in np.flatnonzero(here >= COMMON):
            common[name][words[column]] = round(float(here[column]), 3)
    return tables, common


def _scores(here: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Score each word by its share in one class against its shares in the others."""
    ranked = np.sort(others, 0)
    # The mean alone would let "table" pass, which a handful of classes are full of and the rest lack.
    elsewhere = (ranked.mean(0) + ranked[-RIVALS:].mean(0)) / 2
    return np.sqrt(here) * np.log((here + FLOOR) / (elsewhere + FLOOR))
