"""Scores the naming of positions.

    python benchmarks/positions.py labelled tune|test    # positions.csv: its odd or its even rows
    python benchmarks/positions.py borders               # GeoNames' own places within 10 km of another country's
    python benchmarks/positions.py albums FOLDER tune|test
    python benchmarks/positions.py speed

FOLDER has a folder for each album, and labels.jsonl with `album`, `country`, `places` and `has_gps`.
"""

import argparse
import csv
import json
import time
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image
from scipy.spatial import cKDTree

from album_caption.places.lookup import find_places
from album_caption.places.naming import country_of, name_places
from album_caption.places.table import table
from album_caption.spelling import fold

BORDER_KM = 10


def half(rows, which):
    return rows[::2] if which == "tune" else rows[1::2]


def show(places):
    return ", ".join(f"{'near ' * place.is_near}{place.name} ({place.country})" for place in places) or "nothing"


def labelled(which):
    lines = Path(__file__).with_suffix(".csv").read_text(encoding="utf-8").splitlines()
    rows = half(list(csv.DictReader(line for line in lines if not line.startswith("#"))), which)
    right, total, wrong_countries = Counter(), Counter(), 0
    for row in rows:
        places = name_places([(float(row["latitude"]), float(row["longitude"]))])
        total[row["group"]] += 1
        wrong_countries += any(place.country != row["country"] for place in places)
        if places and fold(places[0].name) in map(fold, row["answers"].split(";")):
            right[row["group"]] += 1
        else:
            print(f"{row['answers']}: got {show(places)}")
    for group in total:
        print(f"{group}: {right[group]} of {total[group]}")
    print(f"All: {right.total()} of {total.total()}; wrong countries: {wrong_countries}")


def borders():
    towns = table()
    pairs = cKDTree(towns.points).query_pairs(BORDER_KM, output_type="ndarray")
    rows = np.unique(pairs[towns.country[pairs[:, 0]] != towns.country[pairs[:, 1]]])
    unnamed, differing = Counter(), Counter()
    for row in rows:
        country = country_of(towns.position_of(row))
        if country is None:
            unnamed[towns.country_of(row)] += 1
        elif country != towns.country_of(row):
            differing[f"{towns.country_of(row)} as {country}"] += 1
    print(f"{len(rows)} places; no country for {unnamed.total()}: {dict(unnamed)}")
    print(f"Another country than GeoNames gives for {differing.total()}: {dict(differing.most_common())}")


def read_positions(folder):
    timed = []
    for path in sorted(folder.glob("*.jpg")):
        with Image.open(path) as image:
            exif = image.getexif()
            gps, taken = exif.get_ifd(ExifTags.IFD.GPSInfo), exif.get_ifd(ExifTags.IFD.Exif)
        if ExifTags.GPS.GPSLatitude in gps:
            position = degrees(gps, ExifTags.GPS.GPSLatitude), degrees(gps, ExifTags.GPS.GPSLongitude)
            timed.append((taken.get(ExifTags.Base.DateTimeOriginal, ""), position))
    return [position for _, position in sorted(timed)]


def degrees(gps, tag):
    whole, minutes, seconds = map(float, gps[tag])
    sign = -1 if gps[tag - 1] in "SW" else 1
    return sign * (whole + minutes / 60 + seconds / 3600)


def albums(folder, which):
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()]
    right = total = wrong_countries = 0
    for label in half(sorted(labels, key=lambda label: label["album"]), which):
        if not label["has_gps"]:
            continue
        places = name_places(read_positions(folder / label["album"]))
        answers = {fold(name.removesuffix(" National Park")) for name in label["places"]}
        total += 1
        right += any(fold(place.name.removesuffix(" National Park")) in answers for place in places)
        wrong_countries += any(place.country not in (None, label["country"]) for place in places)
        print(f"{label['album']}: {show(places)}; labelled {', '.join(label['places'])}")
    print(f"A labelled place named for {right} of {total}; another country than the label's for {wrong_countries}")


def timed(what, job):
    start = time.process_time()
    job()
    print(f"{what}: {1000 * (time.process_time() - start):.0f} ms of CPU")


def speed():
    timed("First position, with loading", lambda: name_places([(48.86, 2.29)]))
    timed("First text, with loading", lambda: find_places("Lisboa 2019", [(48.86, 2.29)]))
    random = np.random.default_rng(0)
    centres = table().positions[random.choice(np.flatnonzero(table().population > 50_000), 2_500)]
    events = [list(map(tuple, (centre + random.normal(0, 0.01, (20, 2))).tolist())) for centre in centres]
    timed("50,000 photos in 2,500 events in as many towns", lambda: [name_places(event) for event in events])
    tour = [(45 + step / 50, 6 + step / 50) for step in range(300)]
    text = "Our long summer trip from Lyon to Berlin, with a nice day at the lake and dinner in the old town"
    timed("A text, near a tour of 300 positions", lambda: find_places(text, tour))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for command in (labelled, borders, albums, speed):
        subparser = commands.add_parser(command.__name__)
        subparser.set_defaults(command=command)
        if command is albums:
            subparser.add_argument("folder", type=Path)
        if command in (labelled, albums):
            subparser.add_argument("which", choices=["tune", "test"])
    arguments = vars(parser.parse_args())
    arguments.pop("command")(**arguments)


if __name__ == "__main__":
    main()
