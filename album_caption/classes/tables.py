"""The modified tf-idf: how much each word says about each class."""

from collections.abc import Mapping, Sequence

import numpy as np

from album_caption.language.english.lexicon import telling_lemmas

TABLE_WORDS = 40
MIN_PHOTOS = 2
"""A word in fewer of a class's captions is an accident of one photo."""
RIVALS = 3
FLOOR = 0.01
"""Added to both shares, so that a word seen in no other class is not infinitely telling."""
COMMON = 0.04
"""The least share at which a word's use is kept, for later comparison with other classes."""

Tables = dict[str, dict[str, float]]


def word_tables(
    captions: Mapping[str, Sequence[str]], background: Mapping[str, Mapping[str, float]]
) -> tuple[Tables, Tables]:
    """Each class's words, best first, with weights from 1 downwards; and the shares of its common words.

    Plain tf-idf would treat a class as one document, where a single photo can repeat a word and
    any use elsewhere counts in full. Here both sides are shares of photos. `background` has those of further classes.
    """
    from sklearn.feature_extraction.text import CountVectorizer

    every = [caption for of_class in captions.values() for caption in of_class]
    if not any(map(telling_lemmas, every)):
        return {name: {} for name in captions}, {name: {} for name in captions}
    counter = CountVectorizer(analyzer=telling_lemmas, binary=True).fit(every)
    words = counter.get_feature_names_out().tolist()
    counts = np.array([np.asarray(counter.transform(of_class).sum(0))[0] for of_class in captions.values()])
    here = counts / np.array([[len(of_class)] for of_class in captions.values()])
    everywhere = np.array([*here, *([shares.get(word, 0) for word in words] for shares in background.values())])
    # The mean alone would let "table" pass, which a handful of classes are full of and the rest lack.
    others = (np.sort(np.delete(everywhere, index, 0), 0) for index in range(len(here)))
    elsewhere = np.array([(shares.mean(0) + shares[-RIVALS:].mean(0)) / 2 for shares in others])
    scores = np.sqrt(here) * np.log((here + FLOOR) / (elsewhere + FLOOR)) * (counts >= MIN_PHOTOS)
    tables = {}
    for name, row in zip(captions, scores, strict=True):
        best = [index for index in np.argsort(-row, kind="stable")[:TABLE_WORDS] if row[index] > 0]
        tables[name] = {words[index]: round(float(row[index] / row.max()), 3) for index in best}
    common = ({words[i]: round(float(row[i]), 3) for i in np.flatnonzero(row >= COMMON)} for row in here)
    return tables, dict(zip(captions, common, strict=True))
