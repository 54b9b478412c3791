"""Weights from a corpus: each class's words, wording and prototype, and the classifier."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np

from album_caption.classes.corpus.class_list import class_from_name
from album_caption.classes.corpus.gather import Sample
from album_caption.classes.fusion import image_features, neutral_text, text_features
from album_caption.classes.tables import MIN_PHOTOS, word_tables
from album_caption.classes.weights import (
    AlbumClass,
    Weights,
    appeal_prompts,
    default_classes,
    default_things,
    word_prompt,
)
from album_caption.language.english.lexicon import may_be_noun, telling_lemmas, upper_first
from album_caption.models.protocol import Models, text_vectors
from album_caption.progress import Progress
from album_caption.vectors import unit

VARIED_CLASSES = 15
"""With fewer classes, the corpus's mean photo is not that of photos in general, and the default is kept."""
MOST_WORDS = 3000
FEW_PHOTOS = 15
ALIKE = 0.75
"""The cosine of two prototypes from which their classes are hard to tell apart."""
KIN = 0.45
"""From this cosine, a default class that the corpus replaces is too near one of its own to stand for no class."""
FITTING_NAME = 0.025
"""How much more a class's photos must resemble its name than photos in general do, for the name to mean them."""
STAND_INS = 40
"""Made-up photos for each default class that the corpus lacks."""


def learn(
    samples: Mapping[str, Sample],
    listed: Mapping[str, AlbumClass],
    defaults: Weights,
    extends: bool,
    models: Models,
    progress: Progress,
) -> Weights:
    """`listed` is what the corpus's classes file says."""
    described, no_class = default_classes()
    is_varied = len(samples) >= VARIED_CLASSES and not extends
    means = {name: sample.vectors.mean(0, dtype=np.float32) for name, sample in samples.items()}
    centre = np.mean(list(means.values()), 0) if is_varied else defaults.centre
    prototypes = {name: mean - centre for name, mean in means.items()}
    others = {
        name: vector + defaults.centre - centre for name, vector in defaults.prototypes.items() if name not in samples
    }

    # Where there are few classes to compare, the default ones tell which words are commonplace.
    background = {} if is_varied else {name: known.shares for name, known in defaults.classes.items() if name in others}
    tables, shares = word_tables({name: sample.drafts for name, sample in samples.items()}, background)
    classes = dict(defaults.classes) if extends else {}
    for name, sample in samples.items():
        known = listed.get(name) or described.get(name) or class_from_name(sample.spelling)
        classes[name] = replace(known, photos=len(sample.drafts), table=tables[name], shares=shares[name])

    things = default_things()
    texts = [*no_class, *(prompt for known in classes.values() for prompt in known.prompts)]
    texts += map(word_prompt, [*_vocabulary(samples), *things])
    high, low = appeal_prompts()
    texts += high + low
    vectors = dict(defaults.vectors) if extends else {}
    vectors |= {text: defaults.vectors[text] for text in texts if text in defaults.vectors}
    new = [text for text in dict.fromkeys(texts) if text not in vectors]
    vectors |= dict(zip(new, text_vectors(new, models), strict=True))

    weights = Weights(classes, no_class, things, vectors, centre, defaults.encoder, "", "")
    for name in samples.keys() - described.keys():
        classes[name] = _own_class(classes[name], samples[name].spelling, prototypes[name], weights, defaults)
    classes |= {
        name: replace(known, includes=[n for n in known.includes if n in classes]) for name, known in classes.items()
    }
    prototypes |= others if extends else {}
    appeal = np.mean([vectors[text] for text in high], 0) - np.mean([vectors[text] for text in low], 0)
    return replace(
        weights,
        appeal=appeal,
        prototypes=prototypes,
        classifier=_classifier(samples, others, weights, models, progress),
    )


def _vocabulary(samples: Mapping[str, Sample]) -> list[str]:
    texts = (text for sample in samples.values() for text in (*sample.drafts, *(own for _, own in sample.texts)))
    uses = Counter(word for text in texts for word in telling_lemmas(text))
    return sorted(word for word, count in uses.most_common(MOST_WORDS) if count >= MIN_PHOTOS)


def _own_class(known: AlbumClass, name: str, prototype: np.ndarray, weights: Weights, defaults: Weights) -> AlbumClass:
    """A class of the user's is learned from its photos. If its name says nothing of them, they word it too."""
    known, plain = replace(known, is_learned=True), class_from_name(name)
    neutral = neutral_text(weights)
    fit = max(float(prototype @ (weights.vectors[prompt] - neutral)) for prompt in known.prompts)
    is_worded = known.title.lower() != plain.title.lower() or known.occasion.lower() != plain.occasion.lower()
    if fit >= FITTING_NAME or is_worded:
        return known
    likeness = {other: float(unit(prototype) @ unit(vector)) for other, vector in defaults.prototypes.items()}
    if max(likeness.values(), default=0) >= ALIKE:
        twin = defaults.classes[max(likeness, key=likeness.__getitem__)]
        return replace(known, title=twin.title, occasion=twin.occasion)
    nouns = [word for word in known.table if may_be_noun(word)][:2]
    return replace(known, title=upper_first(" and ".join(nouns)) or known.title, occasion="")


def _classifier(
    samples: Mapping[str, Sample],
    others: Mapping[str, np.ndarray],
    weights: Weights,
    models: Models,
    progress: Progress,
) -> dict[str, np.ndarray]:
    """The default classes that the corpus lacks are learned from stand-ins: as themselves, or else as no class."""
    from album_caption.classes.corpus.training import train

    names, neutral, rng = list(weights.classes), neutral_text(weights), np.random.default_rng(0)
    centred = {name: sample.vectors - weights.centre for name, sample in samples.items()}
    spread = np.concatenate([vectors - vectors.mean(0) for vectors in centred.values()])
    words = np.array(list(weights.vectors.values())) - neutral
    images, texts, labels = [], [], []
    for name, sample in samples.items():
        images.append(centred[name])
        versions = ([draft for draft, _ in sample.texts], [own or draft for draft, own in sample.texts])
        texts.append(
            np.stack([text_features(version, weights.vectors, neutral) for version in versions], 1).astype(np.float16)
        )
        labels += [names.index(name)] * len(sample.texts)
    for name, prototype in others.items():
        if name in names or all(unit(prototype) @ unit(vectors.mean(0)) < KIN for vectors in centred.values()):
            # Photos vary about their prototype as the corpus's do, and toward all that words can name.
            variety = rng.choice(spread, STAND_INS) + 0.5 * rng.choice(words, STAND_INS)
            images.append(prototype + variety * rng.choice([-1, 1], (STAND_INS, 1)))
            texts.append(np.zeros((STAND_INS, 2, len(neutral)), np.float16))
            labels += [names.index(name) if name in names else len(names)] * STAND_INS
    features = np.concatenate([image_features(part).astype(np.float16) for part in images])
    with progress.task("Training the classifier"):
        device = models.training_device()
        return train(features, np.concatenate(texts), np.array(labels), len(names) + 1, device).layers()


def doubts(weights: Weights, names: list[str]) -> Iterator[str]:
    """What the user should know about these classes of theirs."""
    for name in names:
        if (photos := weights.classes[name].photos) < FEW_PHOTOS:
            yield f"{name} has only {photos} usable photo(s); give it at least {FEW_PHOTOS}, and better 40"
    directions = {name: unit(prototype) for name, prototype in weights.prototypes.items()}
    for one, other in combinations(directions, 2):
        if (one in names or other in names) and directions[one] @ directions[other] >= ALIKE:
            yield f"{one} and {other} look alike and will be confused; merge them, or give them more telling photos"
