"""Reading and splitting against known answers. `python benchmarks/reading.py DATA` prints Markdown tables.

DATA holds formats/, timelines/ and rolls/. The splitter's settings are chosen on the earlier half of each
grouping's boundaries; the later half is held out.
"""

import argparse
import csv
import shutil
import tempfile
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from statistics import mean

from made_up_year import made_up_year
from table import header, row

import album_caption
from album_caption.events.split import split_events
from album_caption.export.json_format import photo_json
from album_caption.photo import Metadata, Photo, Stamp
from album_caption.photos.clocks import set_clocks

MIN_BOUNDARIES, FIXED_GAP = 5, 36 * 3600


def records(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def formats(data):
    def comparable(taken, offset, lat, lon, width, height):
        place = [round(float(degrees), 4) for degrees in (lat, lon) if degrees]
        return (
            datetime.fromisoformat(taken) if taken else None,
            offset or None,
            place,
            str(width or ""),
            str(height or ""),
        )

    expected, wrong = records(data / "formats/expected.csv"), []
    for line in expected:
        with tempfile.TemporaryDirectory() as folder:
            (read,) = album_caption.inspect(
                shutil.copyfile(data / "formats/files" / line["file"], f"{folder}/{line['file']}")
            )
        names = ("taken", "utc_offset", "lat", "lon")
        truth = comparable(*(line[name] for name in (*names, "upright_width", "upright_height")))
        if not isinstance(read, Photo) or truth != comparable(*map(photo_json(read).get, (*names, "width", "height"))):
            wrong.append(line["file"])
    header("Formats", "Rows that agree", "Wrong")
    row("expected.csv", f"{len(expected) - len(wrong)} of {len(expected)}", ", ".join(wrong))


def f1(truth, found, part=slice(None)):
    """Over the pairs of successive photos that the owner grouped both of."""
    pairs = zip(pairwise(truth[part]), pairwise(found[part]), strict=True)
    cuts = [(a != b, c != d) for (a, b), (c, d) in pairs if a and b]
    return 2 * sum(real and ours for real, ours in cuts) / max(1, sum(real + ours for real, ours in cuts))


def levels(events, files):
    event_of = {photo.file: event for event in events for photo in event.photos}
    return {"event": [event_of[file].id for file in files], "trip": [event_of[file].trip for file in files]}


def split(rows, gap=None):
    """Each row's event and trip, from its time and position."""
    names = [f"{number:06}" for number in range(len(rows))]
    photos = [
        Photo(Path(n), n, n, Metadata(Stamp(row[0], None, "exif"), row[1])) for n, row in zip(names, rows, strict=True)
    ]
    return levels(split_events(set_clocks(photos, {}), gap), names)


def timelines(data):
    header("Timeline", "Grouping", "Boundaries", "Our level", "F1, tuning", "F1, held out", "F1, all", "36-hour gap")
    scores = []
    for path in sorted(data.glob("timelines/*.csv")):
        lines = records(path)
        rows = [
            (datetime.fromisoformat(x["taken"]), (float(x["lat"]), float(x["lon"])) if x["lat"] else None)
            for x in lines
        ]
        ours, fixed = split(rows), split(rows, FIXED_GAP)["event"]
        for grouping in ("trip", "event"):
            truth = [line[grouping] for line in lines]
            boundaries = [index for index, (a, b) in enumerate(pairwise(truth)) if a and b and a != b]
            if len(boundaries) >= MIN_BOUNDARIES:
                middle, level = boundaries[len(boundaries) // 2], max(ours, key=lambda name: f1(truth, ours[name]))
                parts = (slice(middle + 1), slice(middle, None), slice(None))
                scores.append([*(f1(truth, ours[level], part) for part in parts), f1(truth, fixed)])
                row(path.stem, grouping, len(boundaries), level, *(f"{score:.2f}" for score in scores[-1]))
    row("mean", "", "", "", *(f"{mean(column):.3f}" for column in zip(*scores, strict=True)))


def rolls(data):
    header("Roll", "Owner's events", "Our events", "Our trips", "F1 of events", "F1 of trips")
    labels = records(data / "rolls/labels.csv")
    for name in sorted({label["roll"] for label in labels}):
        truth = {label["file"]: label["event_id"] for label in labels if label["roll"] == name}
        ours = levels(album_caption.find_events(data / "rolls" / name).events, truth)
        counts = (len(set(ids)) for ids in (truth.values(), *ours.values()))
        row(name, *counts, *(f"{f1(list(truth.values()), ids):.2f}" for ids in ours.values()))


def year():
    header(
        "Made-up year",
        "Photos",
        "Events",
        "Trips of several events",
        "Trips' photos in one trip each",
        "Home photos in them",
    )
    rows = made_up_year(seed=2027)
    for name, given in (("with positions", rows), ("without", [(time, None) for time, *_ in rows])):
        ours = split(given)
        long_trips = {
            trip for (a, trip), (b, same) in pairwise(zip(*ours.values(), strict=True)) if a != b and trip == same
        }
        away = [{trip for trip, line in zip(ours["trip"], rows, strict=True) if line[2] == real} for real in (1, 2, 3)]
        strays = sum(trip in long_trips and not line[2] for trip, line in zip(ours["trip"], rows, strict=True))
        row(name, len(rows), len(set(ours["event"])), len(long_trips), all(len(trips) == 1 for trips in away), strays)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    for measure in (formats, timelines, rolls):
        measure(parser.parse_args().data)
    year()
