"""How well classes are learned. `python benchmarks/classes.py DATA WORK` prints Markdown tables.

The tuning half of albums/ is its first, third, fifth... album.
"""

import argparse
import random
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import photo_sets
import torch
from PIL import Image, ImageOps
from quality import HALVES, album_labels
from sklearn.model_selection import StratifiedKFold
from speed import OURS, built, measure
from table import header, row

import album_caption
from album_caption.captions.generation import plain_captions
from album_caption.classes import vote
from album_caption.classes.fusion import image_features, neutral_text, text_features
from album_caption.classes.weights import load_weights
from album_caption.learn.corpus.cleaning import clean_class
from album_caption.learn.corpus.gather import gather
from album_caption.learn.corpus.training import train
from album_caption.models.protocol import by_photo
from album_caption.models.specs import ENCODER
from album_caption.session import SHARED

DEFAULTS = load_weights(None, str(ENCODER))
MODELS = SHARED.models(album_caption.Options().machine)
FUSIONS = {
    "Image only": lambda image, text: image,
    "Text only": lambda image, text: text,
    "Concatenation": lambda image, text: torch.cat([image, text], 1),
    "Max-pool": torch.maximum,
}


def embed(folder):
    photos = list(album_caption.inspect(folder))
    return by_photo(photos, MODELS.embed_photos(photos))[0]


def fusion(data, work):
    """The text is the draft caption. A corrupted side is that of a random other photo."""
    samples, _ = gather(data / "corpus", 2, DEFAULTS, MODELS, SHARED.cache, SHARED.progress)
    images = image_features(np.concatenate([sample.vectors for sample in samples.values()]) - DEFAULTS.centre)
    drafts = [draft for sample in samples.values() for draft, _ in sample.texts]
    texts = text_features(drafts, DEFAULTS.vectors, neutral_text(DEFAULTS))
    labels = np.repeat(np.arange(len(samples)), [len(sample.texts) for sample in samples.values()])
    other = np.random.default_rng(0).permutation(len(labels))
    cases = {
        "Clean": (images, texts),
        "No text": (images, 0 * texts),
        "Text corrupted": (images, texts[other]),
        "No image": (0 * images, texts),
        "Image corrupted": (images[other], texts),
    }
    header(f"Accuracy, 5 folds of {len(labels)} photos", *cases)
    for name, fuse in FUSIONS.items():
        right = np.zeros(len(cases))
        for taught, tested in StratifiedKFold(5, shuffle=True, random_state=0).split(labels, labels):
            network = train(images[taught], texts[taught, None], labels[taught], len(samples), "cpu", fuse)
            for index, sides in enumerate(cases.values()):
                scores = network(*(torch.as_tensor(side[tested]).float() for side in sides))[0]
                right[index] += (scores.argmax(1).numpy() == labels[tested]).sum()
        row(name, *(f"{count / len(labels):.1%}" for count in right))


def album_votes(data, weights, *, with_drafts=False):
    """Each album's class, and the classes that are right for it."""
    for label in album_labels(data):
        embeddings = embed(data / "albums" / label["album"])
        some = list(embeddings)[:: 1 + len(embeddings) // 6] if with_drafts else []
        drafts, _ = by_photo(some, plain_captions(some, MODELS))
        ballots = vote.cast_ballots(list(embeddings), embeddings, weights, drafts)
        yield label["album"], vote.count_votes(list(embeddings), ballots, weights), label["event"].split("|")


def votes(data, work):
    header("Vote", *(f"Right, {half}" for half in HALVES), "Mean share of the right class, tuning", "Wrong")
    for name, way, with_drafts in (
        ("Zero-shot", "zero-shot", False),
        ("Trained", "trained", False),
        ("Both", "both", False),
        ("Trained, with drafts of five photos", "trained", True),
    ):
        results = list(album_votes(data, replace(DEFAULTS, vote=way), with_drafts=with_drafts))
        right = [found.name in truth for _, found, truth in results]
        share = np.mean([max(dict(found.shares).get(t, 0) for t in truth) for _, found, truth in results[::2]])
        wrong = ", ".join(f"{album}: {found.name}" for album, found, truth in results if found.name not in truth)
        row(name, *(f"{sum(right[half])} of {len(right[half])}" for half in HALVES.values()), f"{share:.2f}", wrong)


def own(data, work):
    """Some of the corpus's classes under meaningless names, and so without their prompts."""
    header("Classes, under meaningless names", "Their albums: right", "Other albums: unknown", "Titles", "Wrong")
    for names in (
        ("wedding", "zoo", "ski"),
        ("christmas", "concert", "beach", "city_trip", "hiking"),
        DEFAULTS.classes,
    ):
        shutil.rmtree(work / "own", ignore_errors=True)
        codes = {f"c{number:02}": name for number, name in enumerate(names)}
        for code, name in codes.items():
            shutil.copytree(data / "corpus" / name, work / "own" / code)
        album_caption.build_weights(work / "own", work / "own.json")
        weights = load_weights(work / "own.json", str(ENCODER))
        results = [
            (a, codes.get(found.name), set(truth) & set(names)) for a, found, truth in album_votes(data, weights)
        ]
        theirs = [found in truth for _, found, truth in results if truth]
        others = [found is None for _, found, truth in results if not truth]
        wrong = ", ".join(f"{album}: {found}" for album, found, truth in results if found not in (truth or [None]))
        titles = sum(weights.classes[code].title == DEFAULTS.classes[name].title for code, name in codes.items())
        row(
            len(names),
            *(f"{sum(part)} of {len(part)}" for part in (theirs, others)),
            f"{titles} of {len(names)}",
            wrong,
        )


def strays(data, work):
    """Each class gets five photos from other classes."""
    embeddings = embed(data / "corpus")
    rng, counts = random.Random(0), np.zeros(4, int)
    for name in DEFAULTS.classes:
        theirs = [photo for photo in embeddings if photo.path.parent.name == name]
        planted = rng.sample([photo for photo in embeddings if photo not in theirs], 5)
        kept = set(clean_class(theirs + planted, embeddings, DEFAULTS)[0])
        counts += [len(set(planted) - kept), len(planted), len(set(theirs) - kept), len(theirs)]
    header("Planted strays dropped", "Own photos dropped")
    row("{} of {}".format(*counts[:2]), "{} of {}".format(*counts[2:]))


def speed(data, work):
    header("Work", "Seconds", "`caption`'s seconds", "Peak GB")
    api = [sys.executable, "-c", "import sys, album_caption as a; a.build_weights(sys.argv[1], sys.argv[3])"]
    for classes, each in ((3, 20), (15, 40)):
        corpus = work / f"corpus {classes}"
        for folder in sorted(path for path in (data / "corpus").iterdir() if path.is_dir())[:classes]:
            (corpus / folder.name).mkdir(parents=True, exist_ok=True)
            for path in sorted(folder.iterdir())[:each]:
                ImageOps.mirror(Image.open(path)).save(corpus / folder.name / path.name)
        count, plain = len(list(corpus.glob("*/*"))), measure([*OURS, "caption", corpus])
        ways = {"`build-weights`": [*OURS, "build-weights"]} | ({"`build_weights()`": api} if classes == 3 else {})
        for name, command in ways.items():
            ours = measure([*command, corpus, "-o", work / "timed.json"])
            row(f"{name}, {count} photos", f"{ours.seconds:.0f}", f"{plain.seconds:.0f}", f"{ours.gigabytes:.2f}")


def interests(data, work):
    header("Camera photos", "`interests`, seconds", "`interests()`", "Again", "Peak GB")
    api = [sys.executable, "-c", "import sys, album_caption as a; a.interests(sys.argv[1])"]
    for count in (60, 600):
        folder = photo_sets.first(built(photo_sets.camera_set, data, work / "camera", count), work / f"{count}", count)
        with tempfile.TemporaryDirectory() as cache:
            first, again = (measure([*OURS, "interests", folder], cache) for _ in range(2))
        runs = (first, measure([*api, folder]), again)
        row(count, *(f"{run.seconds:.1f}" for run in runs), f"{first.gigabytes:.1f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (fusion, votes, own, strays, speed, interests)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    given = parser.parse_args()
    for name in given.only:
        parts[name](given.data, given.work)
