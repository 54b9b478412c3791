"""What each kind of cached result holds for a few fixed inputs. tests/goldens.json records it beside the version.

After changing what a kind holds, raise its version and record the results again:

    python -m tests.goldens

It refuses if results have changed and their version has not, since users' caches would go on giving the old ones.
For a version that no release has had yet, add --unreleased.
"""

import argparse
import json
import math
import os
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest

import album_caption
from album_caption.cache import Cache
from album_caption.captions.generation import DRAFT, RULES
from album_caption.hiding.ids import pixel_ids
from album_caption.models import cached, faces
from album_caption.models.requests import Boost, CaptionJob, DecodeSettings, Request
from album_caption.options import MachineOptions
from album_caption.photos.kinds import PIXELS_VERSION
from album_caption.photos.read import READING
from tests.fake_models import FakeModels
from tests.making import FILES, LISBON, PARIS, START, exif, regions, xmp

GOLDENS = Path(__file__).with_name("goldens.json")
VARIES = "(varies)"
"""Stands for a value that differs between two runs in different folders, such as a digest of files' times."""
TOLERANCE = 0.004
"""How far a number may move, or what share of a large one. Results are float16, and processors round differently."""
ROUGH_TOLERANCE = 0.1
ROUGH_KINDS = ("visual words", "details", "faces", "encodings")
"""A corner or a face at the edge of being found is found by one processor's instructions and not by another's."""
NEED_FACES = ("faces", "encodings")
ALBUM_INGREDIENTS = (
    READING,
    cached.EMBEDDING,
    cached.REGIONS,
    cached.TEXT,
    cached.CAPTION,
    cached.FACES,
    cached.ENCODED_FACES,
)
SAMPLES = 8
"""How many numbers are recorded for an array."""


def run_the_networks(folder):
    from tests.tiny_models import tiny_models

    models = album_caption.Session(models=tiny_models()).models(MachineOptions())
    _, astronaut, *_, heic = album_caption.inspect([_album(folder), FILES / "rotated.heic"])
    photos = [astronaut, heic]
    requests = [DRAFT, Request("A photo:", (Boost(("cake", "cakes"), 3.0),))]
    jobs = [CaptionJob(photo, request) for photo in photos for request in requests]
    for is_rough in (False, True):
        list(models.caption(jobs, DecodeSettings(RULES, is_rough)))
    for method in (models.embed_photos, models.embed_regions, models.detect_objects):
        list(method(photos))
    list(models.embed_texts(["A dog at a party"]))
    list(models.embed_queries(["The garden"]))
    if faces.is_installed():
        for search in (faces.PROMINENT, faces.RECOGNISABLE):
            list(models.find_faces(photos[:1], search))


def describe_an_album(folder):
    album_caption.describe(_album(folder), faces=False, session=album_caption.Session(models=FakeModels()))


def search_a_library(folder):
    album_caption.search("a beach", _album(folder), session=album_caption.Session(models=FakeModels()))


def compare_details(folder):
    from album_caption.progress import Progress
    from album_caption.retrieval.details import Details

    Details(FakeModels(), Cache(), Progress()).rows(list(album_caption.inspect(FILES / "astronaut.jpg")))


def identify_pixels(folder):
    pixel_ids(list(album_caption.inspect(FILES / "astronaut.jpg")), Cache())


def compare_whole_files(folder):
    data = (FILES / "cat.jpg").read_bytes() + bytes(100_000)
    for name in ("a.jpg", "b.jpg"):
        (folder / name).write_bytes(data)
    list(album_caption.inspect(folder))


SCENARIOS = (
    run_the_networks,
    describe_an_album,
    search_a_library,
    compare_details,
    identify_pixels,
    compare_whole_files,
)
"""Between them they use every kind. A kind's results are those of the first that uses it."""


def _album(folder):
    """Two events. The files are put together from fixed bytes, so that no encoder has a say in their fingerprints."""
    album = folder / "Summer"
    album.mkdir(parents=True)
    scenes = [("a wedding", 0, LISBON), ("a bouquet", 1, LISBON), ("a beach", 72, PARIS), ("a lake", 73, PARIS)]
    for name, (shows, hours, position) in zip(("admiral", "astronaut", "cat", "coffee"), scenes, strict=True):
        block = exif(START + timedelta(hours=hours), "+01:00", position, "Camera", shows=shows)
        jpeg = (FILES / f"{name}.jpg").read_bytes()
        (album / f"{name}.jpg").write_bytes(jpeg[:2] + b"\xff\xe1" + (len(block) + 2).to_bytes(2) + block + jpeg[2:])
    (album / "astronaut.xmp").write_text(regions(("Maria", 0.4, 0.3)))
    keywords = "<dc:subject><rdf:Bag><rdf:li>picnic</rdf:li></rdf:Bag></dc:subject>"
    (album / "cat.xmp").write_text(xmp(keywords, 'xmp:Rating="4"'))
    return album


def observe():
    """Run the scenarios on an empty cache, and return each kind's version and results by its name."""
    observed = {}
    for scenario in SCENARIOS:
        observed = _observe(scenario) | observed
    # An album's key does not hold the versions of what it is made from, so its own must rise with theirs.
    versions = {kind.name: kind.version for kind in ALBUM_INGREDIENTS}
    observed["album"]["results"].append({"made from": versions | {"pixels": PIXELS_VERSION}})
    return observed


def _observe(scenario):
    observed, get_or_compute = {}, Cache.get_or_compute

    def recording(cache, kind, *arguments, **options):
        for result in get_or_compute(cache, kind, *arguments, **options):
            if isinstance(result, Exception):
                raise result
            entry = observed.setdefault(kind.name, {"version": kind.version, "results": []})
            summary = _summary(kind.unpack(kind.pack(result)), is_rough=kind.name in ROUGH_KINDS)
            if summary not in entry["results"]:
                entry["results"].append(summary)
            yield result

    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("ALBUM_CAPTION_")]:
            patch.delenv(name)
        patch.setenv("ALBUM_CAPTION_CACHE", f"{folder}/cache")
        patch.setenv("ALBUM_CAPTION_DATA", f"{folder}/data")
        patch.setattr(Cache, "get_or_compute", recording)
        scenario(Path(folder))
    return observed


def _summary(value, *, is_rough):
    """The value as JSON, with a few numbers for each array."""
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, np.ndarray):
        if not value.dtype.names:
            return _array_summary(value, is_rough)
        value = {name: value[name] for name in value.dtype.names}
    if isinstance(value, Mapping):
        return {str(name): _summary(item, is_rough=is_rough) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_summary(item, is_rough=is_rough) for item in value]
    if isinstance(value, float):
        return round(float(value), 4) if math.isfinite(value) else str(value)
    return value if value is None or type(value) in (bool, int) else str(value)


def _array_summary(array, is_rough):
    numbers = array.astype(float).ravel()
    if is_rough:
        return {"size": numbers.size, "mean": round(float(numbers.mean()), 4), "spread": round(float(numbers.std()), 4)}
    # Random projections, so that a change of any element shows.
    directions = np.random.default_rng(0).choice([-1, 1], (SAMPLES, numbers.size))
    return {"shape": str(array.shape), "projections": (directions @ numbers).round(4).tolist()}


def difference(name, golden, observed):
    """Where a kind's results first differ from the recorded ones, or None."""
    tolerance = ROUGH_TOLERANCE if name in ROUGH_KINDS else TOLERANCE
    return next(_differences(golden["results"], observed["results"], tolerance, name), None)


def _differences(old, new, tolerance, where):
    if old == VARIES:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        if list(old) != list(new):
            yield f"{where} had the fields {list(old)} and has {list(new)}"
        else:
            for field in old:
                yield from _differences(old[field], new[field], tolerance, f"{where}.{field}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences(*pair, tolerance, f"{where}[{index}]")
    elif old != new and not _are_close(old, new, tolerance):
        yield f"{where} was {old!r:.200} and is {new!r:.200}"


def _are_close(old, new, tolerance):
    if type(old) not in (int, float) or type(new) not in (int, float):
        return False
    if type(old) is int and tolerance != ROUGH_TOLERANCE:  # A count, a size or a version.
        return False
    return math.isclose(old, new, rel_tol=tolerance, abs_tol=TOLERANCE)


def _common(one, other):
    """What two runs agree on."""
    if isinstance(one, dict) and isinstance(other, dict):
        return {field: _common(one[field], other[field]) for field in one}
    if isinstance(one, list) and isinstance(other, list):
        return [_common(*pair) for pair in zip(one, other, strict=True)]
    return one if one == other else VARIES


def updated(goldens, observed, *, unreleased):
    """The goldens with every changed kind replaced. Exits if one has changed without a higher version."""
    goldens, refusals = dict(goldens), []
    for name, entry in observed.items():
        if name in goldens:
            change, old_version = difference(name, goldens[name], entry), goldens[name]["version"]
            if not change and entry["version"] == old_version:
                continue
            if entry["version"] <= old_version and not unreleased:
                refusals.append(f"{change or name}: raise its version above {old_version}, or add --unreleased")
        goldens[name] = entry
    if refusals:
        sys.exit("\n".join(refusals))
    return goldens


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--unreleased", action="store_true", help="record changed results under the same version")
    unreleased = parser.parse_args().unreleased
    old, observed = json.loads(GOLDENS.read_text()), _common(observe(), observe())
    still_used = {name: entry for name, entry in old.items() if name in observed or name in NEED_FACES}
    new = updated(still_used, observed, unreleased=unreleased)
    # One line for each kind, so that a diff shows which have changed.
    lines = [f"{json.dumps(name)}: {json.dumps(new[name])}" for name in sorted(new)]
    GOLDENS.write_text("{\n" + ",\n\n".join(lines) + "\n}\n")
    print("recorded:", ", ".join(name for name in new if new[name] != old.get(name)) or "nothing new")


if __name__ == "__main__":
    main()
