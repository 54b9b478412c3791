"""The modified tf-idf: how much each word says about each class."""

from collections.abc import Mapping, Sequence

import numpy as np

from album_caption.english.lexicon import telling_lemmas

TABLE_WORDS = 40
MIN_PHOTOS = 2
"""A word in fewer of a class's captions is an accident of one photo."""
RIVALS = 3
FLOOR = 0.01
"""Added to both shares, so that a word seen in no other class is not infinitely telling."""


def word_tables(captions: Mapping[str, Sequence[str]]) -> dict[str, dict[str, float]]:
    """Each class's words, best first, with weights from 1 downwards.

    Plain tf-idf would treat a class as one document, where a single photo can repeat a word and
    any use elsewhere counts in full. Here both sides are shares of photos.
    """
    from sklearn.feature_extraction.text import CountVectorizer

    every = [caption for of_class in captions.values() for caption in of_class]
    if not any(map(telling_lemmas, every)):
        return {name: {} for name in captions}
    counter = CountVectorizer(analyzer=telling_lemmas, binary=True).fit(every)
    words = counter.get_feature_names_out()
    counts = np.array([np.asarray(counter.transform(of_class).sum(0))[0] for of_class in captions.values()])
    here = counts / np.array([[len(of_class)] for of_class in captions.values()])
    # The mean alone would let "table" pass, which a handful of classes are full of and the rest lack.
    others = [np.sort(np.delete(here, index, 0), 0) for index in range(len(here))]
    elsewhere = np.array([(shares.mean(0) + shares[-RIVALS:].mean(0)) / 2 for shares in others])
    scores = np.sqrt(here) * np.log((here + FLOOR) / (elsewhere + FLOOR)) * (counts >= MIN_PHOTOS)
    tables = {}
    for name, row in zip(captions, scores, strict=True):
        best = [index for index in np.argsort(-row, kind="stable")[:TABLE_WORDS] if row[index] > 0]
        tables[name] = {str(words[index]): round(float(row[index] / row.max()), 3) for index in best}
    return tables
