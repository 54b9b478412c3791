"""Weights from a corpus: each class's words, wording and prototype, and the classifier."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np

from album_caption.cache import Cache
from album_caption.classes.class_list import CLASSES_FILE, class_from_name, read_classes
from album_caption.classes.fusion import neutral_text
from album_caption.classes.tables import MIN_PHOTOS, word_tables
from album_caption.classes.weights import (
    AlbumClass,
    Weights,
    appeal_prompts,
    default_classes,
    default_things,
    load_weights,
    word_prompt,
)
from album_caption.language.english.lexicon import may_be_noun, telling_lemmas, upper_first
from album_caption.learn.corpus.classifier import train_classifier
from album_caption.learn.corpus.gather import Sample, gather
from album_caption.learn.corpus.results import Learned
from album_caption.models.protocol import Models, text_vectors
from album_caption.models.specs import ENCODER
from album_caption.photo import Skipped
from album_caption.progress import Progress
from album_caption.vectors import unit

VARIED_CLASSES = 15
"""The number of classes from which the corpus's mean photo is that of photos in general, and replaces the default."""
MAX_WORDS = 3000
FEW_PHOTOS = 15
"""The number of photos under which a class is learned poorly."""
ALIKE = 0.75
"""The cosine of two prototypes from which their classes are hard to tell apart."""
FITTING_NAME = 0.025
"""How much more a class's photos must resemble its name than photos in general do, for the name to mean them."""

Samples = Mapping[str, Sample]


def learn_weights(
    corpus: Path, extends: bool, credit: str, models: Models, cache: Cache, progress: Progress
) -> tuple[Weights, list[str], list[Skipped]]:
    """Learn weights from a corpus. Also return the names of its classes, and the files that were skipped."""
    listed = {}
    if (corpus / CLASSES_FILE).is_file():
        listed = read_classes(corpus / CLASSES_FILE)
    defaults = load_weights(None, str(ENCODER))
    min_classes = 2
    if extends:
        min_classes = 1
        credit = f"{credit} The default classes: {defaults.credit}".strip()
    samples, skipped = gather(corpus, min_classes, defaults, models, cache, progress)
    weights = _learn(samples, listed, defaults, extends, models, progress)
    return replace(weights, credit=credit), list(samples), skipped


def report_classes(weights: Weights, names: Sequence[str], progress: Progress) -> list[Learned]:
    """Sum up the user's classes, and note those that will work poorly."""
    learned = []
    for name in names:
        known = weights.classes[name]
        learned.append(Learned(name, known.title, known.photos, tuple(known.table)))
        if known.photos < FEW_PHOTOS:
            advice = f"give it at least {FEW_PHOTOS}, and better 40"
            progress.note(f"{name} has only {known.photos} usable photo(s); {advice}")
    directions = {name: unit(prototype) for name, prototype in weights.prototypes.items()}
    for one, other in combinations(directions, 2):
        if directions[one] @ directions[other] >= ALIKE and (one in names or other in names):
            advice = "merge them, or give them more telling photos"
            progress.note(f"{one} and {other} look alike and will be confused; {advice}")
    return learned


def _learn(
    samples: Samples,
    listed: Mapping[str, AlbumClass],
    defaults: Weights,
    extends: bool,
    models: Models,
    progress: Progress,
) -> Weights:
    """`listed` is what the corpus's classes file says."""
    built_in, no_class = default_classes()
    is_varied = len(samples) >= VARIED_CLASSES and not extends

    # The prototypes of the corpus's classes, and of the default ones that it lacks.
    means = {name: sample.vectors.mean(0, dtype=np.float32) for name, sample in samples.items()}
    centre = np.mean(list(means.values()), 0) if is_varied else defaults.centre
    prototypes = {name: mean - centre for name, mean in means.items()}
    other_prototypes = {}
    for name, prototype in defaults.prototypes.items():
        if name not in samples:
            other_prototypes[name] = prototype + defaults.centre - centre

    # The telling words. Where there are few classes to compare, the default ones tell which words are commonplace.
    background = {}
    if not is_varied:
        background = {name: defaults.classes[name].shares for name in other_prototypes}
    tables, shares = word_tables({name: sample.drafts for name, sample in samples.items()}, background)

    classes: dict[str, AlbumClass] = {}
    vectors: dict[str, np.ndarray] = {}
    if extends:
        classes.update(defaults.classes)
        vectors.update(defaults.vectors)
        prototypes.update(other_prototypes)
    for name, sample in samples.items():
        known = listed.get(name) or built_in.get(name) or class_from_name(sample.spelling)
        classes[name] = replace(known, photos=len(sample.drafts), table=tables[name], shares=shares[name])
    vectors.update(_embed(_texts_to_embed(samples, classes, no_class), defaults, models))
    weights = Weights(classes, no_class, default_things(), vectors, centre, defaults.encoder, "", "", prototypes)

    for name, known in classes.items():
        if name in samples and name not in built_in:
            known = _own_class(known, samples[name].spelling, prototypes[name], weights, defaults)
        classes[name] = replace(known, includes=[other for other in known.includes if other in classes])

    with progress.task("Training the classifier"):
        classifier = train_classifier(samples, other_prototypes, weights, models.training_device())
    return replace(weights, appeal=_appeal(vectors), classifier=classifier)


def _texts_to_embed(samples: Samples, classes: Mapping[str, AlbumClass], no_class: Sequence[str]) -> list[str]:
    texts = list(no_class)
    for known in classes.values():
        texts += known.prompts
    texts += map(word_prompt, _vocabulary(samples))
    texts += map(word_prompt, default_things())
    for prompts in appeal_prompts():
        texts += prompts
    return texts


def _embed(texts: Sequence[str], defaults: Weights, models: Models) -> dict[str, np.ndarray]:
    """Embed the texts. The model gets only those that the default weights lack."""
    vectors = {text: defaults.vectors[text] for text in texts if text in defaults.vectors}
    new = [text for text in dict.fromkeys(texts) if text not in vectors]
    vectors.update(zip(new, text_vectors(new, models), strict=True))
    return vectors


def _appeal(vectors: Mapping[str, np.ndarray]) -> np.ndarray:
    high, low = appeal_prompts()
    return np.mean([vectors[text] for text in high], 0) - np.mean([vectors[text] for text in low], 0)


def _vocabulary(samples: Samples) -> list[str]:
    """List the commonest telling words of the corpus's drafts and own texts."""
    uses: Counter[str] = Counter()
    for sample in samples.values():
        for draft in sample.drafts:
            uses.update(telling_lemmas(draft))
        for _, own_text in sample.texts:
            uses.update(telling_lemmas(own_text))
    return sorted(word for word, count in uses.most_common(MAX_WORDS) if count >= MIN_PHOTOS)


def _own_class(known: AlbumClass, name: str, prototype: np.ndarray, weights: Weights, defaults: Weights) -> AlbumClass:
    """Mark a class of the user's as learned. If its name says nothing of its photos, word it from them."""
    known = replace(known, is_learned=True)
    plain = class_from_name(name)
    is_worded = known.title.lower() != plain.title.lower() or known.occasion.lower() != plain.occasion.lower()
    neutral = neutral_text(weights)
    fit = max(float(prototype @ (weights.vectors[prompt] - neutral)) for prompt in known.prompts)
    if is_worded or fit >= FITTING_NAME:
        return known

    similarity = {other: float(unit(prototype) @ unit(vector)) for other, vector in defaults.prototypes.items()}
    if max(similarity.values(), default=0) >= ALIKE:
        nearest = defaults.classes[max(similarity, key=similarity.__getitem__)]
        return replace(known, title=nearest.title, occasion=nearest.occasion)
    nouns = list(filter(may_be_noun, known.table))[:2]
    return replace(known, title=upper_first(" and ".join(nouns)) or known.title, occasion="")
