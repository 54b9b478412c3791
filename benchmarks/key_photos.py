"""Our key photos against evenly spaced and random ones. `python benchmarks/key_photos.py DATA WORK` prints tables.

It also writes contact sheets for a blind judge into WORK/sheets, and the key apart from them.
`--score ANSWERS...` counts the judges' answers.
"""

import argparse
import csv
import json
import os
import random
import shutil
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from judge import sheet
from PIL import Image, ImageDraw, ImageFilter
from table import header, row

import album_caption
from album_caption.models.embeddings import vectors_of
from album_caption.models.protocol import by_photo
from album_caption.options import MachineOptions
from album_caption.session import SHARED

SYSTEMS = ("ours", "evenly spaced", "random")
COVERS, REPEATS = 0.8, 0.88
"""Cosines: from which a pick shows what another photo does, and from which two picks repeat each other."""
INSTRUCTIONS = """\
Each NAME-album.png is a contact sheet of one whole photo album. NAME-picks.png has three selections of key photos
from it, A, B and C. Rank them as the album's owner would, who wants to keep one as its summary: it should cover the
album's events, moments and main people with good photos, and not repeat itself. Give a strict order.

Answer in one JSON file: {"NAME": {"ranking": ["B", "A", "C"], "why": "one sentence"}}
"""


def folders(data):
    return sorted(path for path in (*data.glob("albums/*"), *data.glob("rolls/*")) if path.is_dir())


def selections(folder):
    album = album_caption.describe(folder, boost=0)
    photos, count = album.photos, len(album.key_photos)
    spaced = [photos[int((n + 0.5) * len(photos) / count)] for n in range(count)]
    drawn = sorted(random.Random(folder.name).sample(photos, count), key=photos.index)
    return photos, dict(zip(SYSTEMS, ([key.photo for key in album.key_photos], spaced, drawn), strict=True))


def compare(data, work):
    with (data / "rolls/labels.csv").open() as file:
        event_of = {(line["roll"], Path(line["file"]).name): line["event_id"] for line in csv.DictReader(file)}
    header("Roll", "Picks", "Photos", "Owner's events", *(f"Shown: {name}" for name in SYSTEMS))
    figures = defaultdict(list)
    for folder in folders(data):
        photos, picks = selections(folder)
        embeddings, _ = by_photo(photos, SHARED.models(MachineOptions()).embed_photos(photos))
        for name, picked in picks.items():
            vectors = vectors_of(picked, embeddings)
            covered = ((vectors_of(photos, embeddings) @ vectors.T).max(1) >= COVERS).mean()
            figures[name].append((covered, np.triu(vectors @ vectors.T >= REPEATS, 1).sum()))
        if folder.parent.name == "rolls":
            events = [len({event_of[folder.name, photo.file] for photo in some}) for some in (photos, *picks.values())]
            row(folder.name, len(picks["ours"]), len(photos), *events)
    header("Selection", "Photos that a pick covers", "Pairs of picks that repeat")
    for name, values in figures.items():
        row(name, f"{np.mean(values, 0)[0]:.0%}", int(np.sum(values, 0)[1]))


def planted(data, work):
    """Every key photo gets a blurred copy and a duplicate, under names that sort first and are no longer."""
    header("Planted copies", "Planted", "Chosen")
    ways = {
        "b": ("blurred a little", lambda image: image.filter(ImageFilter.GaussianBlur(1.5))),
        "c": ("blurred a lot", lambda image: image.filter(ImageFilter.GaussianBlur(6))),
        "d": ("shrunk", lambda image: image.resize((image.width * 3 // 4, image.height * 3 // 4))),
        "e": ("saved again", lambda image: image),
    }
    made, chosen = Counter(), Counter()
    for source in [folder for folder in folders(data) if folder.parent.name == "albums"][1::2]:
        folder = shutil.copytree(source, work / "planted" / source.name, dirs_exist_ok=True)
        for number, key in enumerate(album_caption.describe(source, boost=0).key_photos):
            for letter in ("bc"[number % 2], "de"[number // 2 % 2]):
                image = Image.open(key.photo.path)
                ways[letter][1](image).save(folder / f"{letter}{key.file[1:]}", quality=70, exif=image.getexif())
                made[letter] += 1
        chosen.update(key.file[0] for key in album_caption.describe(folder, boost=0).key_photos)
    for letter, (name, _) in ways.items():
        row(name, made[letter], chosen[letter])


def pack(data, work):
    (work / "sheets").mkdir(parents=True, exist_ok=True)
    (work / "sheets/INSTRUCTIONS.md").write_text(INSTRUCTIONS)
    key = {}
    for folder in folders(data):
        photos, picks = selections(folder)
        key[folder.name] = dict(zip("ABC", random.Random(f"key {folder.name}").sample(SYSTEMS, 3), strict=True))
        rows = {letter: sheet(picks[name], labelled=False) for letter, name in key[folder.name].items()}
        height = rows["A"].height + 40
        image = Image.new("RGB", (rows["A"].width, 3 * height), "white")
        for index, (letter, picture) in enumerate(rows.items()):
            ImageDraw.Draw(image).text((4, index * height + 6), letter, "red", font_size=30)
            image.paste(picture, (0, index * height + 40))
        image.save(work / f"sheets/{folder.name}-picks.png")
        sheet(photos).save(work / f"sheets/{folder.name}-album.png")
    (work / "key.json").write_text(json.dumps(key))


def score(work, answer_files):
    key = json.loads((work / "key.json").read_text())
    answers = [pair for file in answer_files for pair in json.loads(file.read_text()).items()]
    header("Half", "Verdicts", *(f"First: {name}" for name in SYSTEMS), *(f"Ours above {name}" for name in SYSTEMS[1:]))
    for half, names in {"tuning": list(key)[::2], "held out": list(key)[1::2], "all": list(key)}.items():
        first = Counter(key[name][answer["ranking"][0]] for name, answer in answers if name in names)
        orders = [[key[name][letter] for letter in answer["ranking"]] for name, answer in answers if name in names]
        above = (sum(order.index("ours") < order.index(other) for order in orders) for other in SYSTEMS[1:])
        row(half, first.total(), *(first[name] for name in SYSTEMS), *above)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (compare, planted, pack)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--score", nargs="+", type=Path, metavar="ANSWERS")
    given = parser.parse_args()
    os.environ["ALBUM_CAPTION_DATA"] = str(given.work / "no names")
    for name in () if given.score else given.only:
        parts[name](given.data, given.work)
    if given.score:
        score(given.work, given.score)
