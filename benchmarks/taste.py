"""The recommender beside its baselines. `python benchmarks/taste.py DATA WORK` prints Markdown tables.

Each film becomes a one-photo album under WORK, named by its title. The test is the latest fifth of each user's
likes, at most 10; validation holds out as much again from the rest, and is all that defaults may be chosen on.
The first run embeds 1,500 posters into the usual cache. For the speed, see learning_speed.py.
"""

import argparse
import csv
import shutil
from pathlib import Path

import numpy as np
from table import header, row

MIN_LIKES, MOST_HELD_OUT, TOP = 5, 10, 20
DESIGNS = {
    "all": {"layers": 1},
    "text only": {"layers": 0, "pairings": ((0, 0), (0, 0.5)), "embeddings": False},
    "image only": {"layers": 0, "pairings": ((0.5, 0), (0, 0)), "embeddings": False},
    "all but co-attention": {"layers": 0},
    "all but album embeddings": {"layers": 1, "embeddings": False},
}


def build_library(data, work, count=None):
    """The library and its likes file, of the first `count` films."""
    library, likes, names = work / f"films-{count or 'all'}", work / f"likes-{count or 'all'}.csv", {}
    for item in list(csv.DictReader((data / "taste/items.csv").read_text().splitlines()))[:count]:
        names[item["item"]] = name = item["title"].replace("/", "-").lstrip(".")
        (library / name).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(data / "taste" / item["file"], library / name / "poster.jpg")
    given = csv.DictReader((data / "taste/likes.csv").read_text().splitlines())
    with likes.open("w", newline="") as file:
        rows = ((like["user"], names[like["item"]], like["time"]) for like in given if like["item"] in names)
        csv.writer(file).writerows([("user", "album", "time"), *rows])
    return library, likes


def hold_out(histories):
    cuts = [len(h) - (min(MOST_HELD_OUT, round(len(h) / 5)) if len(h) >= MIN_LIKES else 0) for h in histories]
    return [(history[:cut], history[cut:]) for history, cut in zip(histories, cuts, strict=True)]


def figures(score, users):
    """Means over users of AUC, MRR and nDCG at 5 and 10 among all albums not liked before, and the sum of hits."""
    rows = []
    for earlier, later in users:
        order = np.argsort(-np.asarray(score(earlier)), kind="stable")
        ranks = np.flatnonzero(np.isin(order[~np.isin(order, earlier)], later))
        others = len(order) - len(earlier) - len(later)
        auc = 1 - (ranks - np.arange(len(ranks))).mean() / others
        gains = [
            (1 / np.log2(2 + ranks[ranks < k])).sum() / (1 / np.log2(2 + np.arange(k)))[: len(later)].sum()
            for k in (5, 10)
        ]
        rows.append([auc, 1 / (1 + ranks[0]), *gains, (ranks < TOP).sum()])
    return np.mean(rows, 0)[:4], int(np.sum(rows, 0)[4])


def methods(names, content, histories, progress):
    from album_caption.learn.taste.network import Design
    from album_caption.learn.taste.recommender import Taste

    def ranker(taste):
        albums = taste.encode(names, content)
        return lambda liked: taste.network.rank(*albums, liked)[0]

    counts = np.bincount(np.concatenate(histories), minlength=len(names))
    vectors = np.hstack([content.image.whole, content.text.whole])
    yield "popularity", lambda liked: counts
    yield "mean embedding", lambda liked: vectors @ vectors[liked].mean(0)
    yield "untrained", ranker(Taste.untrained())
    named = [[names[album] for album in history] for history in histories]
    for name, design in DESIGNS.items():
        yield name, ranker(Taste.learn(names, content, named, 0, progress, Design(**design)))


def main(data, work, parts):
    from album_caption import Options, Session
    from album_caption.learn.taste.albums import list_albums, read_albums
    from album_caption.learn.taste.likes import read_likes

    library, likes = build_library(data, work)
    session = Session()
    listing = list_albums(library, Options().album, session.cache, session.progress)
    models = session.models(Options(device="cpu").machine)
    names, content = read_albums(library, listing, models, session.cache, session.progress)
    places = {name: place for place, name in enumerate(names)}
    test = hold_out([[places[name] for name in history] for history in read_likes(likes, names, session.progress)])
    splits = {"test": test, "validation": hold_out([earlier for earlier, _ in test])}
    for part in parts:
        users, popular = [user for user in splits[part] if user[1]], None
        title = f"{part}: {len(users)} users, {sum(len(later) for _, later in users)} likes"
        header(title, "AUC", "MRR", "nDCG@5", "nDCG@10", f"Hits in {TOP}", "Against popularity", "Hits from one like")
        for name, score in methods(names, content, [earlier for earlier, _ in splits[part]], session.progress):
            means, hits = figures(score, users)
            popular, from_one = popular or hits, figures(lambda liked, score=score: score(liked[-1:]), users)[1]
            row(name, *(f"{mean:.3f}" for mean in means), hits, f"{hits / popular:.2f}", from_one)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", choices=("validation", "test"), default=("validation", "test"))
    given = parser.parse_args()
    main(given.data, given.work, given.only)
