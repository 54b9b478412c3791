"""Scores the recognition of landmarks.

    python benchmarks/landmarks.py albums FOLDER EMBEDDINGS.npz tune|test    # its odd or its even albums
    python benchmarks/landmarks.py list EMBEDDINGS.npz ...      # what each folder's pixels name, to check by eye
    python benchmarks/landmarks.py random EMBEDDINGS.npz ...    # what random groups of unrelated photos name
    python benchmarks/landmarks.py speed EMBEDDINGS.npz

FOLDER has a folder for each album, and labels.jsonl with `album`, `country`, `places`, `recognisable` and `landmarks`.
EMBEDDINGS.npz has the photos' `paths` and their SigLIP2 `vectors`.
"""

import argparse
import json
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from album_caption import inspect
from album_caption.places.keys import key_of
from album_caption.places.landmarks import find_landmarks, place_from_landmarks

GROUPS = 200
GROUP_SIZE = 30


def read_folders(files):
    """For each folder, its photos' embeddings by path, in the order of their names."""
    folders = defaultdict(dict)
    for file in files:
        with np.load(file) as stored:
            for path, vector in sorted(zip(stored["paths"], stored["vectors"], strict=True), key=lambda row: row[0]):
                folders[Path(path).parent][Path(path)] = vector
    return folders


def without_gps(vectors):
    return find_landmarks(vectors, [None] * len(vectors))


def show(sightings):
    return ", ".join(f"{sighting.landmark.name} ({len(sighting.photos)})" for sighting in sightings) or "nothing"


def is_labelled(landmark, label):
    names = {key_of(name) for name in (landmark.name, *landmark.other_names)}
    labelled = list(label["places"])
    for entry in label["landmarks"]:
        labelled += [entry["name"], *entry["also"]]
    return any(key_of(name) in names for name in labelled)


def is_right(place, label):
    return place.country in (label["country"], None) and key_of(place.name) in map(key_of, label["places"])


def albums(folder, embeddings, half):
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()]
    folders = {path.name: photos for path, photos in read_folders([embeddings]).items()}
    counts = Counter()
    for label in labels[::2] if half == "tune" else labels[1::2]:
        photos = folders[label["album"]]
        vectors = np.array(list(photos.values()))
        sightings = without_gps(vectors)
        places = place_from_landmarks(sightings)
        right = [place for place in places if is_right(place, label)]
        counts["albums"] += 1
        counts["recognisable"] += label["recognisable"]
        counts["recognisable and named"] += label["recognisable"] and bool(right)
        counts["places"] += len(places)
        counts["places not in the labels"] += len(places) - len(right)
        counts["landmarks"] += len(sightings)
        counts["landmarks in the labels"] += sum(is_labelled(sighting.landmark, label) for sighting in sightings)
        print(label["album"], label["places"][:2], "recognisable" if label["recognisable"] else "")
        print("  pixels:", [place.name for place in places], show(sightings))
        if label["has_gps"]:
            files = [folder / label["album"] / path.name for path in photos]
            positions = {photo.path.name: photo.metadata.position for photo in inspect(files)}
            print("  with GPS:", show(find_landmarks(vectors, [positions[path.name] for path in photos])))
    print(dict(counts))


def list_places(embeddings):
    for folder, photos in read_folders(embeddings).items():
        sightings = without_gps(np.array(list(photos.values())))
        print(folder.name, [place.name for place in place_from_landmarks(sightings)], show(sightings))


def random_groups(embeddings):
    """Some such photos do show a landmark, so the paths are printed."""
    photos = {}
    for of_folder in read_folders(embeddings).values():
        photos.update(of_folder)
    paths, vectors = list(photos), np.array(list(photos.values()))
    random = np.random.default_rng(0)
    named = 0
    for _ in range(GROUPS):
        group = random.choice(len(paths), GROUP_SIZE, replace=False)
        places = place_from_landmarks(without_gps(vectors[group]))
        named += bool(places)
        for place in places:
            print(place.name, *(paths[group[photo]] for photo in place.photos))
    print(f"{named} of {GROUPS} groups of {GROUP_SIZE} photos were given a place")


def speed(embeddings):
    vectors = np.load(embeddings[0])["vectors"]
    for label, count in (("first call", 60), ("again", 60), ("again", 600), ("again", 6000)):
        album = np.resize(vectors, (count, vectors.shape[1]))
        start = time.process_time()
        without_gps(album)
        print(f"{label}, {count} photos: {time.process_time() - start:.3f} s of CPU time")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("albums")
    command.add_argument("folder", type=Path)
    command.add_argument("embeddings", type=Path)
    command.add_argument("half", choices=["tune", "test"])
    command.set_defaults(run=albums)
    for name, run in (("list", list_places), ("random", random_groups), ("speed", speed)):
        command = commands.add_parser(name)
        command.add_argument("embeddings", type=Path, nargs="+")
        command.set_defaults(run=run)
    arguments = vars(parser.parse_args())
    arguments.pop("run")(**arguments)


if __name__ == "__main__":
    main()
