"""The tagger beside its baselines. `python benchmarks/tags.py DATA` prints Markdown tables.

The first run embeds 3,868 photos and captions about 340 into the usual cache, which takes several minutes.
`validation` holds out parts of the training files, and is all that defaults may be chosen on. For the speed,
see learning_speed.py.
"""

import argparse
from pathlib import Path

import torch
from sklearn.linear_model import RidgeCV
from table import header, row

from album_caption import Options, Session
from album_caption.learn.tags.learning import choose_posts
from album_caption.learn.tags.posts import read_posts
from album_caption.learn.tags.tagger import Tagger, embed_tags, labels_of, read_content

SETS = ("hashtags", "tags")
FEW, DRAWS, DRAFTED = 48, 5, 288
NETWORKS = {
    "image only": (0, ["image"]),
    "text only": (0, ["text"]),
    "concatenation": (0, ["image", "text"]),
    "co-attention": (1, ["image", "text"]),
    "co-attention, 2 layers": (2, ["image", "text"]),
}
IMAGE_ONLY = {"image only": NETWORKS["image only"]}
SESSION = Session()
MODELS = SESSION.models(Options().machine)


def tagged(path):
    return [post for post in read_posts(path, Options().album, SESSION.cache, SESSION.progress)[0] if post.tags]


def rankings(train, test, networks):
    """Each method's name and its five best tags for each test post."""
    needed = {side for _, sides in networks.values() for side in sides}
    train, seen, _ = read_content(choose_posts(train), MODELS, needed)
    _, unseen, _ = read_content(test, MODELS, needed)
    tags = sorted({tag for post in train for tag in post.tags})
    labels = labels_of(train, tags)
    scores = {
        "most frequent": labels.sum(0).expand(len(test), -1),
        "zero-shot": unseen.image.whole @ embed_tags(tags, MODELS).T,
        "ridge on the image": RidgeCV((0.1, 0.3, 1, 3, 10)).fit(seen.image.whole, labels).predict(unseen.image.whole),
    }
    for name, (layers, sides) in networks.items():
        tagger = Tagger.learn(train, seen, layers, 0, MODELS, SESSION.progress, sides)
        scores[name] = tagger.predict(unseen, MODELS.training_device())[0]
    for name, score in scores.items():
        yield name, [[tags[index] for index in best] for best in torch.as_tensor(score).topk(5).indices.tolist()]


def report(title, splits, networks):
    """Each figure is a mean over photos. A true tag that no training photo has counts as missed."""
    hits, truths = {}, torch.tensor([[len(post.tags)] for _, test in splits for post in test])
    for train, test in splits:
        for name, ranked in rankings(train, test, networks):
            found = ([tag in post.tags for tag in best] for post, best in zip(test, ranked, strict=True))
            hits.setdefault(name, []).extend(found)
    header(title, "Precision at 1 to 5", "Recall at 1 to 5", "F1 at 1 to 5")
    for name, found in hits.items():
        right, given = torch.tensor(found).cumsum(1), torch.arange(1, 6)
        figures = (right / given, right / truths, 2 * right / (given + truths))
        row(name, *(" ".join(f"{value:.3f}" for value in figure.mean(0)) for figure in figures))


def validation(data, name):
    """The `tags` set has no text, so the other networks need draft captions, and only some photos get them."""
    posts = tagged(data / name / "train.jsonl")[: DRAFTED if name == "tags" else None]
    folds = [([p for i, p in enumerate(posts) if i % 5 != fold], posts[fold::5]) for fold in range(5)]
    report(f"{name}, validation on {len(posts)} photos", folds, NETWORKS)


def test(data, name):
    splits = [(tagged(data / name / "train.jsonl"), tagged(data / name / "test.jsonl"))]
    report(f"{name}, test", splits, IMAGE_ONLY if name == "tags" else NETWORKS)


def few(data, name):
    train, held_out = tagged(data / name / "train.jsonl"), tagged(data / name / "test.jsonl")
    draws = [(train[draw * FEW : (draw + 1) * FEW], held_out) for draw in range(DRAWS)]
    report(f"{name}, test, {FEW} photos to learn from", draws, IMAGE_ONLY if name == "tags" else NETWORKS)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (validation, test, few)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    given = parser.parse_args()
    for part in given.only:
        for name in given.sets:
            parts[part](given.data, name)
