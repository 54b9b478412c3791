"""`search` and `similar` beside their baselines. `python benchmarks/search.py DATA WORK` prints Markdown tables.

The quality parts keep their cache under WORK, so only their first run takes minutes. Queries are dealt in turn to
validation, on which settings are chosen, and held-out. The timed parts are in search_speed.py.
"""

import argparse
import csv
import json
import os
import random
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

import numpy as np
import search_speed
from PIL import Image
from sklearn.metrics import average_precision_score, ndcg_score
from table import header, row

from album_caption import Options
from album_caption.api import search as api
from album_caption.retrieval import details, meaning, objects
from album_caption.retrieval.index import Method
from album_caption.session import SHARED
from album_caption.vectors import unit

ORIGINALS = 100
ALL = 10**6


def plain(method, index, query):
    return meaning.dot_products(index.rows, unit(query.rows.astype(np.float32).mean(0)))


PLAIN = "Cosine of plain embeddings", "meaning", patch.object(meaning.Meaning, "reranked_scores", plain)
MEANING = "`--by meaning`", "meaning", patch.dict({})
OBJECTS = "`--by objects`", "objects", patch.dict({})
DETAILS = "`--by details`", "details", patch.dict({})
WORDS_ALONE = "`--by details`, without geometry", "details", patch.object(details, "SHORTLIST", 0)
PROMPTS = "{}", "a photo of {}", "this is a photo of {}."


def splits(values):
    return (f"{np.mean(part):.3f}" for part in (values[::2], values[1::2], values))


def ranked(queries, library, way, **given):
    """For each query, the matching paths, the best first."""
    with way[2]:
        results = api.similar(queries, library, by=way[1], top=ALL, **given)
        return [[Path(match.file) for match in result.matches] for result in results]


def precision(found, wanted):
    """Average precision. What was not found counts as 0."""
    places = [place for place, item in enumerate(found, 1) if item in wanted]
    return sum(count / place for count, place in enumerate(places, 1)) / len(wanted)


def scenes(data, work):
    folder, groups, queries = data / "retrieval", defaultdict(set), {}
    with (folder / "groups.csv").open() as file:
        for line in sorted(csv.DictReader(file), key=lambda line: int(line["group"])):
            groups[line["group"]].add(folder / line["file"])
            if line["is_query"] == "1":
                queries[folder / line["file"]] = groups[line["group"]]
    steps = (
        ("Centred", "meaning", patch.object(meaning.Meaning, "reranked_scores", meaning.Meaning.scores)),
        ("Centred and whitened", "meaning", patch.multiple(meaning, EXPANSION=0, HUB_PENALTY=0)),
        ("The same, with expansion", "meaning", patch.multiple(meaning, HUB_PENALTY=0)),
    )
    header(f"Same scene: mAP of {len(queries)} queries", "Validation", "Held-out", "All")
    for way in (PLAIN, *steps, MEANING, WORDS_ALONE, DETAILS, OBJECTS):
        results = zip(queries.items(), ranked(list(queries), folder, way), strict=True)
        row(way[0], *splits([precision(found, group - {query}) for (query, group), found in results]))


def crop(image, dice):
    """A quarter to three quarters of the area, anywhere."""
    width, height = (round(side * dice.uniform(0.5, 0.87)) for side in image.size)
    left, top = dice.randint(0, image.width - width), dice.randint(0, image.height - height)
    return image.crop((left, top, left + width, top + height))


def rescale(image, dice):
    factor = dice.choice([dice.uniform(0.35, 0.7), dice.uniform(1.4, 2.5)])
    return image.resize([round(side * factor) for side in image.size])


def rotate(image, dice):
    return image.rotate(dice.uniform(5, 355), Image.Resampling.BICUBIC, expand=True)


def all_three(image, dice):
    return rescale(rotate(crop(image, dice), dice), dice)


def copies(data, work):
    library, dice = work / "originals", random.Random(0)
    library.mkdir(exist_ok=True)
    for name in ("retrieval", "albums"):
        if not (library / name).exists():
            (library / name).symlink_to((data / name).resolve())
    photos = sorted(path for name in ("retrieval", "albums") for path in (library / name).glob("*/*.jpg"))
    originals, edited = dice.sample(photos, ORIGINALS), {}
    for edit in (crop, rescale, rotate, all_three):
        edited[edit] = [work / "copies" / f"{edit.__name__}-{number}.jpg" for number in range(ORIGINALS)]
        for original, path in zip(originals, edited[edit], strict=True):
            path.parent.mkdir(exist_ok=True)
            edit(Image.open(original).convert("RGB"), dice).save(path, quality=75)
    kinds = "Cropped", "Rescaled", "Rotated", "All three"
    header(f"Original first, among {len(photos)} photos", *kinds, "Validation", "Held-out", "All")
    for way in (DETAILS, WORDS_ALONE, PLAIN, MEANING):
        firsts = [[found[:1] for found in ranked(paths, library, way)] for paths in edited.values()]
        hits = np.array([[first == [one] for first, one in zip(some, originals, strict=True)] for some in firsts])
        row(way[0], *(f"{share:.2f}" for share in hits.mean(1)), *splits(hits.mean(0)))


def references(data):
    lines = map(json.loads, (data / "captions/references.jsonl").read_text().splitlines())
    return {data / "captions" / line["file"]: line for line in lines}


def things(data, work):
    """A match is worth the overlap of its annotated classes with the query's."""
    classes = {path: set(line["objects"]) for path, line in references(data).items() if line["objects"]}
    powers = [
        (f"`--by objects`, area to the power {p}", "objects", patch.object(objects, "AREA_POWER", p)) for p in (0.5, 1)
    ]
    header(f"Same objects: nDCG@10 of {len(classes)} queries", "Validation", "Held-out", "All")
    for way in (PLAIN, MEANING, OBJECTS, *powers):
        gains = []
        for query, found in zip(classes, ranked(list(classes), data / "captions", way), strict=True):
            others = [path for path in classes if path != query]
            worth = [len(classes[query] & classes[path]) / len(classes[query] | classes[path]) for path in others]
            gains.append(ndcg_score([worth], [[-found.index(p) if p in found else -ALL for p in others]], k=10))
        row(way[0], *splits(gains))


def searched(texts, library, **given):
    # In batches on torch, which is quicker for hundreds of texts. The searches then find them in the cache.
    list(SHARED.models(Options().machine).embed_texts([" ".join(text.split()) for text in texts]))
    return [{Path(m.file): m.score for m in api.search(text, library, top=ALL, **given).matches} for text in texts]


def texts(data, work):
    photos = references(data)
    names = sorted({name for line in photos.values() for name in line["objects"]})
    header("Text", "Prompt", "Validation", "Held-out", "All")
    for prompt in PROMPTS:
        by_caption = searched([prompt.format(line["captions"][0]) for line in photos.values()], data / "captions")
        by_name = searched(list(map(prompt.format, names)), data / "captions")
        hits = [next(iter(found)) == photo for photo, found in zip(photos, by_caption, strict=True)]
        row(f"Photo first for its caption, of {len(photos)}", f"`{prompt}`", *splits(hits))
        shown = (
            [name in photos[path]["objects"] for path in found] for name, found in zip(names, by_name, strict=True)
        )
        precisions = [average_precision_score(s, list(f.values())) for s, f in zip(shown, by_name, strict=True)]
        row(f"mAP of {len(names)} names of objects", f"`{prompt}`", *splits(precisions))


def albums(data, work):
    folder, kinds = data / "albums", defaultdict(set)
    with (folder / "labels.csv").open() as file:
        for line in csv.DictReader(file):
            for kind in line["event"].split("|"):
                kinds[kind.replace("_", " ")].add(folder / line["album"])
    # The earlier half of each album looks for its later half.
    for album in sorted(folder.glob("a*")):
        photos = sorted(album.glob("*.jpg"))
        for number, photo in enumerate(photos):
            link = work / ("earlier" if number < len(photos) / 2 else "later") / album.name / photo.name
            link.parent.mkdir(parents=True, exist_ok=True)
            if not link.exists():
                link.symlink_to(photo.resolve())
    halves = sorted((work / "earlier").iterdir())
    header("Albums", "Scored by", "Validation", "Held-out", "All")
    for label, power in (("the best √n photos", 0.5), ("the best photo", 0), ("all photos", 1)):
        with patch.object(Method, "album_power", power):
            by_kind = zip(searched(list(kinds), folder, find="albums"), kinds.values(), strict=True)
            row(f"mAP of {len(kinds)} kinds of event", label, *splits([precision(*pair) for pair in by_kind]))
            by_half = zip(halves, ranked(halves, work / "later", MEANING), strict=True)
            row(
                f"Other half first, of {len(halves)}",
                label,
                *splits([one.name == found[0].name for one, found in by_half]),
            )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (scenes, copies, things, texts, albums, *search_speed.PARTS)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    os.environ["ALBUM_CAPTION_CACHE"] = str(given.work / "cache")
    for name in given.only:
        parts[name](given.data, given.work)
