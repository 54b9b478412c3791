"""What quality.py counts in a caption. These checks share no rule with the product's own."""

import re
import tomllib
from pathlib import Path

from lemminflect import getAllLemmas
from pycocoevalcap.cider.cider import Cider

HERE = Path(__file__).parent
CLASS_WORDS = {name: set(text.split()) for name, text in tomllib.loads((HERE / "class_words.toml").read_text()).items()}
OBJECT_NAMES = tomllib.loads((HERE / "object_names.toml").read_text())


def words(text):
    return re.findall(r"[a-z0-9]+", text.lower())


def lemmas(word):
    return {word, *(lemma for found in getAllLemmas(word).values() for lemma in found)}


def cider(references, captions):
    truth = {i: [" ".join(words(text)) for text in texts] for i, texts in enumerate(references)}
    return float(Cider().compute_score(truth, {i: [" ".join(words(text))] for i, text in enumerate(captions)})[0])


def objects_named(text):
    """The COCO classes that the text names. Two-word names go first, so that a hot dog is no dog."""
    tokens, found, index = words(text), set(), 0
    names = {name: kind for kind, listed in OBJECT_NAMES.items() for name in [kind, *listed]}
    while index < len(tokens):
        pair = [f"{tokens[index]} {second}" for word in tokens[index + 1 : index + 2] for second in lemmas(word)]
        name = next((name for name in [*sorted(pair), *sorted(lemmas(tokens[index]))] if name in names), "")
        found.add(names.get(name))
        index += 1 + (" " in name)
    return found - {None, "not an object"}


def invents_object(caption, record):
    """As in CHAIR (Rohrbach et al., 2018): an object neither annotated nor in any human caption."""
    present = set(record["objects"]).union(*map(objects_named, record["captions"]))
    return bool(objects_named(caption) - present)


def class_words(caption, classes):
    listed = set().union(*(CLASS_WORDS[name] for name in classes))
    return len({min(hits) for word in words(caption) if (hits := lemmas(word) & listed)})
