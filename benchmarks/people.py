"""How well and how fast people are found. `python benchmarks/people.py DATA WORK` prints Markdown tables.

The tuning half of faces/ is the people with even numbers, and the even lines of its detection set.
"""

import argparse
import csv
import json
import os
import random
import shutil
import sys
import time
import tracemalloc
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import photo_sets
from PIL import Image
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score
from speed import OURS, built, measure
from table import header, row

import album_caption
from album_caption.identity.database import transaction
from album_caption.identity.gallery import Gallery
from album_caption.identity.grouping import group
from album_caption.identity.register import Register
from album_caption.models import faces
from album_caption.photo import Box

PEER = """import sys, pathlib, face_recognition as f
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()): f.face_encodings(f.load_image_file(path))"""


def use_register(folder, *, empty=False):
    if empty:
        shutil.rmtree(folder, ignore_errors=True)
    os.environ["ALBUM_CAPTION_DATA"] = str(folder)


def labels(data):
    with (data / "faces/people.csv").open() as file:
        return {(data / "faces" / line["file"]).resolve(): int(line["person"]) for line in csv.DictReader(file)}


def central_faces(data, work):
    """After a scan, the face at the centre of each labelled photo, or None."""
    use_register(work / "register")
    album_caption.people.scan(data / "faces/images")
    with transaction() as db:
        found = {face.path: face for face in Register(db).faces() if Box(0.5, 0.5, 0, 0).is_on(face.box)}
    return {path: found.get(path) for path in labels(data)}


def grouping(data, work):
    use_register(work / "register", empty=True)
    truth, found = labels(data), central_faces(data, work)
    header("Grouping", "Photos", "No face found", "Adjusted Rand index")
    for half, parities in {"tuning": [0], "held out": [1], "all": [0, 1]}.items():
        paths = [path for path in truth if truth[path] % 2 in parities]
        ours = [found[path].person if found[path] else -index for index, path in enumerate(paths)]
        score = adjusted_rand_score([truth[path] for path in paths], ours)
        row(half, len(paths), sum(not found[path] for path in paths), f"{score:.3f}")


def naming(data, work):
    """Half of the people are named from a few photos each; all other faces are then asked about."""
    truth, found = labels(data), {path: face for path, face in central_faces(data, work).items() if face}
    by_person = defaultdict(list)
    for path in found:
        by_person[truth[path]].append(path)
    header("Reference photos", "Faces of the named", "Named rightly", "Other faces", "Given a wrong name")
    for count in (1, 3):
        given = {path for person, paths in by_person.items() if person % 2 and paths[3:] for path in paths[:count]}
        gallery = Gallery([(str(truth[path]), found[path].encoding, True) for path in given])
        answers = [(str(truth[path]), gallery.name(found[path].encoding)) for path in found.keys() - given]
        known = sum(person in {str(truth[path]) for path in given} for person, _ in answers)
        wrong = sum(name not in (None, person) for person, name in answers)
        row(count, known, sum(person == name for person, name in answers), len(answers) - known, wrong)


def detection(data, work):
    folder = data / "faces/detection"
    records = [json.loads(line) for line in (folder / "boxes.jsonl").read_text().splitlines()]
    counts = []
    photos = [next(album_caption.inspect(folder / record["file"])) for record in records]
    for record, found in zip(records, faces.faces_of(photos, faces.THOROUGH), strict=True):
        width, height = Image.open(folder / record["file"]).size
        boxes = [
            Box((x + w / 2) / width, (y + h / 2) / height, w / width, h / height) for x, y, w, h in record["boxes"]
        ]
        pairs = np.array([[face.box.is_on(box) and box.is_on(face.box) for face in found] for box in boxes], dtype=int)
        hits = pairs[linear_sum_assignment(pairs, maximize=True)].sum()
        counts.append((len(boxes), hits, len(found) - hits))
    header("Detection", "Faces", "Recall", "Other finds")
    for half, part in {"tuning": counts[::2], "held out": counts[1::2], "all": counts}.items():
        total, hits, others = np.sum(part, 0)
        row(half, total, f"{hits / total:.2f}", others)

    header("A 13 MP photo with 40 faces pasted in, each this wide", "Found")
    portraits = random.Random(1).sample(sorted(labels(data)), 40)
    for side in (200, 140, 115):
        image, centres = Image.open(data / "camera/p005.jpg").convert("RGB"), []
        for number, path in enumerate(portraits):
            left, top = 900 + 230 * (number % 10), 1000 + 260 * (number // 10)
            image.paste(Image.open(path).resize((side, side), Image.Resampling.LANCZOS), (left, top))
            centres.append(Box((left + side / 2) / image.width, (top + side / 2) / image.height, 0, 0))
        found = faces.find_faces(image, faces.THOROUGH)
        row(f"{round(side * 0.42)} px", sum(any(centre.is_on(face.box) for face in found) for centre in centres))


def scale(data, work):
    """Made-up encodings, spread as the real ones are: a few people very often, and a third of the faces strangers."""
    truth, found = labels(data), {path: face.encoding for path, face in central_faces(data, work).items() if face}
    means = {person: np.mean([found[p] for p in found if truth[p] == person], 0) for person in map(truth.get, found)}
    within = np.cov([found[p] - means[truth[p]] for p in found if Counter(truth.values())[truth[p]] > 1], rowvar=False)
    between, rng = np.cov(list(means.values()), rowvar=False), np.random.default_rng(0)
    header("Made-up faces", "Seconds", "Peak MB", "Adjusted Rand index")
    for count in (5_000, 50_000):
        shares = 1 / np.arange(1, count // 100 + 1)
        people = rng.choice(len(shares), count, p=shares / shares.sum())
        people[: count // 3] = len(shares) + np.arange(count // 3)
        centres = rng.multivariate_normal(np.zeros(128), between, people.max() + 1)
        encodings = (centres[people] + rng.multivariate_normal(np.zeros(128), within, count)).astype(np.float32)
        tracemalloc.start()
        start = time.perf_counter()
        ours = group(encodings, np.arange(count), np.arange(count), set())
        seconds, peak = time.perf_counter() - start, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        row(f"{count:,}", f"{seconds:.1f}", round(peak / 1e6), f"{adjusted_rand_score(people, ours):.3f}")


def made_up_album(data, folder):
    """The portraits of eight people, shuffled over three days."""
    folder.mkdir(parents=True, exist_ok=True)
    truth = labels(data)
    most = [person for person, _ in Counter(truth.values()).most_common(8)]
    paths = [path for path in truth if truth[path] in most]
    for number, path in enumerate(random.Random(0).sample(paths, len(paths))):
        day, shot = divmod(number, 22)
        Image.open(path).save(
            folder / path.name, quality=95, exif=photo_sets.exif(day * photo_sets.PHOTOS_PER_DAY + shot)
        )
    return folder


def viewers(data, work):
    """Each album's two most photographed people, as its viewers."""
    header("Album", "Viewer's photos", "Key photos", "With the viewer: neutral", "Their own", "Events shown")
    for folder in (
        made_up_album(data, work / "made up"),
        *(data / "albums" / name for name in ("a04", "a08", "a12", "a13")),
    ):
        use_register(work / "viewers", empty=True)
        found = album_caption.people.scan(folder)[:2]
        neutral = album_caption.describe(folder)
        for person in found:
            album_caption.people.name(person.id, f"Viewer {person.id}")
        for person in found:
            own = album_caption.describe(folder, viewer=f"Viewer {person.id}")
            with_them = (sum(f"{folder}/{key.file}" in person.files for key in a.key_photos) for a in (neutral, own))
            shown = f"{sum(bool(event.key_photos) for event in own.events)} of {len(own.events)}"
            row(folder.name, f"{len(person.files)} of {len(own.photos)}", len(own.key_photos), *with_them, shown)


def speed(data, work):
    header("Work", "Seconds", "Against", "Its seconds", "Ratio", "Peak GB")
    camera = photo_sets.first(built(photo_sets.camera_set, data, work / "camera", 60), work / "60", 60)
    api = [sys.executable, "-c", "import sys, album_caption as a; a.people.scan(sys.argv[1])"]
    sets = {
        "25 small photos": photo_sets.first(data / "faces/images", work / "25", 25),
        "250 small photos": data / "faces/images",
        "12 camera photos": photo_sets.first(camera, work / "12", 12),
    }
    for label, folder in sets.items():
        peer = measure([sys.executable, "-c", PEER, folder])
        for how, command in {"`people scan`": [*OURS, "people", "scan"], "`people.scan()`": api}.items():
            use_register(work / "timed", empty=True)
            ours = measure([*command, folder])
            figures = (f"{peer.seconds:.1f}", f"{peer.seconds / ours.seconds:.1f}x", f"{ours.gigabytes:.2f}")
            row(f"{how}, {label}", f"{ours.seconds:.1f}", "a face-recognition loop", *figures)
    use_register(work / "timed", empty=True)
    plain, ours = (measure([*OURS, "describe", camera, option]) for option in ("--no-faces", "--faces"))
    more = f"{ours.seconds / plain.seconds - 1:+.0%}"
    row("`describe`, 60 camera photos", f"{ours.seconds:.1f}", "`--no-faces`", f"{plain.seconds:.1f}", more, "")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (grouping, naming, detection, scale, viewers, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    given = parser.parse_args()
    for name in given.only:
        parts[name](given.data, given.work)
