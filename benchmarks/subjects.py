"""Each album's topic and highlights, from the pixels alone. `python benchmarks/subjects.py ALBUM ...` prints Markdown.

--labels takes a CSV file of judged pairs, with the columns photo (its folder and file name), tag and is_true (1 or 0).
It adds the share of highlights that are true, and the weights that a regression on those pairs gives the detector.
"""

import argparse
import csv
import time
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from table import header, row

from album_caption import Photo, inspect
from album_caption.models.embeddings import vectors_of
from album_caption.models.protocol import by_photo
from album_caption.options import MachineOptions
from album_caption.session import SHARED
from album_caption.subjects.detection import detect_subjects, load_detector
from album_caption.subjects.highlights import find_highlights, find_topic

MOST_TOLD = 6


def embed_album(folder):
    """Return the names by which the labels know the album's photos, and their embeddings."""
    photos = [photo for photo in inspect(folder) if isinstance(photo, Photo)]
    embeddings, _ = by_photo(photos, SHARED.models(MachineOptions()).embed_photos(photos))
    return [f"{folder.name}/{photo.path.name}" for photo in embeddings], vectors_of(list(embeddings), embeddings)


def read_labels(path):
    with path.open(encoding="utf-8", newline="") as file:
        return {(line["photo"], line["tag"]): line["is_true"] == "1" for line in csv.DictReader(file)}


def judge(highlight, names, labels):
    """A highlight is true if one of its photos was judged to show it."""
    verdicts = [labels.get((names[photo], highlight.tag)) for photo in highlight.photos]
    if True in verdicts:
        return "true"
    return "false" if False in verdicts else "not judged"


def print_albums(albums, labels):
    verdicts = Counter()
    header("Album", "Photos", "CPU ms", "Topic", "Highlights")
    for album, (names, vectors) in albums.items():
        start = time.process_time()
        detections = detect_subjects(vectors)
        highlights = find_highlights(detections)[:MOST_TOLD]
        topics = find_topic(vectors, detections)
        milliseconds = round(1000 * (time.process_time() - start))
        verdicts.update(judge(highlight, names, labels) for highlight in highlights)
        row(album, len(names), milliseconds, list_tags(topics), list_tags(highlights))
    header("Albums", "Highlights", "True", "False", "Not judged")
    row(len(albums), verdicts.total(), verdicts["true"], verdicts["false"], verdicts["not judged"])


def list_tags(highlights):
    return ", ".join(f"{highlight.tag} ({highlight.confidence:.2f})" for highlight in highlights)


def print_fit(albums, labels):
    """Fit on one pair for each album and tag, so that an album of one subject does not outweigh the others."""
    detector = load_detector()
    examples = {}
    for album, (names, vectors) in albums.items():
        evidence = dict(zip(names, detector.evidence(vectors), strict=True))
        for (name, tag), is_true in labels.items():
            if name in evidence:
                examples[album, tag] = (evidence[name][detector.columns[tag]], is_true)
    signs, truths = zip(*examples.values(), strict=True)
    model = LogisticRegression(C=100, max_iter=1000).fit(np.array(signs), truths)
    header("Pairs", "Weights", "Bias")
    row(len(truths), model.coef_[0].round(2), model.intercept_[0].round(2))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("albums", nargs="+", type=Path)
    parser.add_argument("--labels", type=Path)
    arguments = parser.parse_args()
    albums = {folder.name: embed_album(folder) for folder in arguments.albums}
    labels = read_labels(arguments.labels) if arguments.labels else {}
    print_albums(albums, labels)
    if labels:
        print_fit(albums, labels)


if __name__ == "__main__":
    main()
